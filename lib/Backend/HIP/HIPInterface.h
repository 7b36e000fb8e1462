//===- HIPInterface.h - What we use of HIP's binary interface ---*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Stands in for ROCm's headers, so that any build can use the runtime and
/// hiprtc of HIP 5, 6 or 7. The functions are bound at run time, never linked.
/// test/hip/interface.test compares the runtime's part with the real headers.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_BACKEND_HIP_HIPINTERFACE_H
#define GPUBENCH_LIB_BACKEND_HIP_HIPINTERFACE_H

#include <cstddef>

// NOLINTBEGIN(readability-identifier-naming)

using hipEvent_t = struct ihipEvent_t *;
using hipFunction_t = struct ihipModuleSymbol_t *;
using hipModule_t = struct ihipModule_t *;
using hipStream_t = struct ihipStream_t *;
using hiprtcProgram = struct _hiprtcProgram *;

enum hipError_t : unsigned {
  hipSuccess = 0,
  hipErrorInvalidValue = 1,
  hipErrorOutOfMemory = 2,
  hipErrorNoDevice = 100,
  hipErrorLaunchTimeOut = 702,
};
enum hipFunction_attribute : unsigned {
  HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK = 0,
  HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES = 1,
  HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES = 3,
  HIP_FUNC_ATTRIBUTE_NUM_REGS = 4,
};
enum hipDeviceAttribute_t : unsigned {
  /// Early runtimes refuse it.
  hipDeviceAttributeWallClockRate = 10017,
};
enum hipMemcpyKind : unsigned { hipMemcpyDefault = 4 };
enum hiprtcResult : unsigned { HIPRTC_SUCCESS = 0 };

inline constexpr unsigned hipStreamNonBlocking = 1;
inline constexpr unsigned hipHostMallocMapped = 2;
inline constexpr unsigned hipHostMallocCoherent = 1 << 30;

using hipUUID = struct hipUUID_t {
  char bytes[16];
};
using hipIpcMemHandle_t = struct hipIpcMemHandle_st {
  char reserved[64];
};

/// As in HIP 5. Later versions keep this layout for the symbol
/// hipGetDeviceProperties, and have another symbol for their own.
struct hipDeviceProp_t {
  char name[256];
  size_t totalGlobalMem, sharedMemPerBlock;
  char Unused0[36];
  int clockRate, memoryClockRate, memoryBusWidth;
  char Unused1[16];
  int multiProcessorCount, l2CacheSize, maxThreadsPerMultiProcessor;
  char Unused2[16];
  int pciDomainID, pciBusID, pciDeviceID;
  char Unused3[20];
  char gcnArchName[256];
  char Unused4[140];
};

extern "C" {
hipError_t hipRuntimeGetVersion(int *Version);
hipError_t hipGetLastError();
const char *hipGetErrorName(hipError_t);
const char *hipGetErrorString(hipError_t);

hipError_t hipGetDeviceCount(int *Count);
hipError_t hipGetDevice(int *Ordinal);
hipError_t hipSetDevice(int Ordinal);
hipError_t hipGetDeviceProperties(hipDeviceProp_t *, int Ordinal);
hipError_t hipDeviceGetAttribute(int *Value, hipDeviceAttribute_t, int Ordinal);
hipError_t hipDeviceGetUuid(hipUUID *, int Ordinal);
hipError_t hipDeviceSynchronize();

hipError_t hipStreamCreateWithFlags(hipStream_t *, unsigned Flags);
hipError_t hipStreamSynchronize(hipStream_t);
hipError_t hipStreamDestroy(hipStream_t);
hipError_t hipEventCreate(hipEvent_t *);
hipError_t hipEventRecord(hipEvent_t, hipStream_t);
hipError_t hipEventElapsedTime(float *Ms, hipEvent_t Start, hipEvent_t End);
hipError_t hipEventDestroy(hipEvent_t);

hipError_t hipMalloc(void **Data, size_t Bytes);
hipError_t hipFree(void *Data);
hipError_t hipHostMalloc(void **Data, size_t Bytes, unsigned Flags);
hipError_t hipHostFree(void *Data);
hipError_t hipMemcpyAsync(void *To, const void *From, size_t Bytes,
                          hipMemcpyKind, hipStream_t);
hipError_t hipIpcGetMemHandle(hipIpcMemHandle_t *, void *Data);
hipError_t hipIpcOpenMemHandle(void **Data, hipIpcMemHandle_t, unsigned Flags);
hipError_t hipIpcCloseMemHandle(void *Data);

hipError_t hipModuleLoadData(hipModule_t *, const void *Image);
hipError_t hipModuleUnload(hipModule_t);
hipError_t hipModuleGetFunction(hipFunction_t *, hipModule_t, const char *Name);
hipError_t hipFuncGetAttribute(int *Value, hipFunction_attribute,
                               hipFunction_t);
hipError_t hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(
    int *Blocks, hipFunction_t, int Threads, size_t SharedBytes);
hipError_t hipModuleLaunchKernel(hipFunction_t, unsigned GridX, unsigned GridY,
                                 unsigned GridZ, unsigned BlockX,
                                 unsigned BlockY, unsigned BlockZ,
                                 unsigned SharedBytes, hipStream_t, void **Args,
                                 void **Extra);

const char *hiprtcGetErrorString(hiprtcResult);
hiprtcResult hiprtcCreateProgram(hiprtcProgram *, const char *Text,
                                 const char *Name, int NumHeaders,
                                 const char **Headers,
                                 const char **HeaderNames);
hiprtcResult hiprtcCompileProgram(hiprtcProgram, int NumOptions,
                                  const char **Options);
hiprtcResult hiprtcGetProgramLogSize(hiprtcProgram, size_t *Bytes);
hiprtcResult hiprtcGetProgramLog(hiprtcProgram, char *Log);
hiprtcResult hiprtcGetCodeSize(hiprtcProgram, size_t *Bytes);
hiprtcResult hiprtcGetCode(hiprtcProgram, char *Code);
}

// NOLINTEND(readability-identifier-naming)

#endif // GPUBENCH_LIB_BACKEND_HIP_HIPINTERFACE_H
