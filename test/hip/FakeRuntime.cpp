//===- FakeRuntime.cpp - The stand-in's memory and launches ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Implements the calls that gpubench makes, and those that hipcc generates.
///
//===----------------------------------------------------------------------===//

#include "FakeHIP.h"
#include <cstdlib>
#include <cstring>
#include <elf.h>
#include <fcntl.h>
#include <map>
#include <sys/mman.h>
#include <unistd.h>
#include <utility>

using namespace fakehip;

static constexpr unsigned MaxBlockSize = 1024;

static uint64_t NowNs = 0;
static hipError_t Fault = hipSuccess, LastError = hipSuccess;

namespace {
/// Device memory is a file, so that another process can map it.
struct Allocation {
  pid_t Process;
  int Descriptor;
  size_t Bytes;
};
} // namespace

static std::map<void *, Allocation> Allocations;

struct ihipStream_t {};
struct ihipEvent_t {
  uint64_t Ns = 0;
};
struct ihipModule_t {
  std::string Image;
};

void fakehip::raiseFault(hipError_t Code) { Fault = remember(Code); }

hipError_t fakehip::remember(hipError_t Code) { return LastError = Code; }

static hipError_t mapFile(void **Data, int Descriptor, size_t Bytes) {
  *Data =
      mmap(nullptr, Bytes, PROT_READ | PROT_WRITE, MAP_SHARED, Descriptor, 0);
  if (*Data == MAP_FAILED)
    return hipErrorInvalidValue;
  Allocations[*Data] = {getpid(), Descriptor, Bytes};
  return hipSuccess;
}

static hipError_t run(const Kernel *K, dim3 Grid, dim3 Block, void **Args) {
  if (!K || Block.x * Block.y * Block.z > MaxBlockSize)
    return hipErrorInvalidValue;
  if (!K->Name.starts_with("gpubench_helper_"))
    logLaunch(K->Name);
  NowNs += K->Run({Args, Grid.x});
  return hipSuccess;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

const char *hipGetErrorName(hipError_t Code) {
  switch (Code) {
  case hipErrorIllegalAddress:
    return "hipErrorIllegalAddress";
  case hipErrorNoDevice:
    return "hipErrorNoDevice";
  case hipErrorNotFound:
    return "hipErrorNotFound";
  case hipErrorOutOfMemory:
    return "hipErrorOutOfMemory";
  default:
    return "hipErrorInvalidValue";
  }
}

const char *hipGetErrorString(hipError_t Code) { return hipGetErrorName(Code); }
hipError_t hipGetLastError() { return std::exchange(LastError, Fault); }
hipError_t hipDeviceSynchronize() { return Fault; }
hipError_t hipStreamSynchronize(hipStream_t) { return Fault; }

hipError_t hipStreamCreateWithFlags(hipStream_t *Stream, unsigned) {
  *Stream = new ihipStream_t;
  return hipSuccess;
}

hipError_t hipStreamDestroy(hipStream_t Stream) {
  delete Stream;
  return hipSuccess;
}

hipError_t hipMalloc(void **Data, size_t Bytes) {
  if (Bytes > size_t(1) << 30)
    return remember(hipErrorOutOfMemory);
  // Nothing cannot be mapped.
  Bytes += Bytes == 0;
  int Descriptor = memfd_create("fake-hip", MFD_CLOEXEC);
  return ftruncate(Descriptor, Bytes) == 0 ? mapFile(Data, Descriptor, Bytes)
                                           : hipErrorOutOfMemory;
}

hipError_t hipFree(void *Data) {
  auto Freed = Allocations.extract(Data);
  if (!Freed)
    return hipErrorInvalidValue;
  munmap(Data, Freed.mapped().Bytes);
  close(Freed.mapped().Descriptor);
  return hipSuccess;
}

hipError_t hipIpcGetMemHandle(hipIpcMemHandle_t *Handle, void *Data) {
  if (!Allocations.contains(Data))
    return hipErrorInvalidValue;
  std::memcpy(Handle->reserved, &Allocations[Data], sizeof(Allocation));
  return hipSuccess;
}

hipError_t hipIpcOpenMemHandle(void **Data, hipIpcMemHandle_t Handle,
                               unsigned Flags) {
  if (Flags != hipIpcMemLazyEnablePeerAccess)
    return fakehip::remember(hipErrorInvalidValue);
  Allocation Other;
  std::memcpy(&Other, Handle.reserved, sizeof(Other));
  std::string Path = "/proc/" + std::to_string(Other.Process) + "/fd/" +
                     std::to_string(Other.Descriptor);
  return mapFile(Data, open(Path.c_str(), O_RDWR | O_CLOEXEC), Other.Bytes);
}

hipError_t hipIpcCloseMemHandle(void *Data) { return hipFree(Data); }

hipError_t hipHostMalloc(void **Data, size_t Bytes, unsigned) {
  return hipMalloc(Data, Bytes);
}

hipError_t hipHostFree(void *Data) { return hipFree(Data); }

hipError_t hipMemcpyAsync(void *To, const void *From, size_t Bytes,
                          hipMemcpyKind, hipStream_t) {
  std::memcpy(To, From, Bytes);
  return Fault;
}

hipError_t hipEventCreate(hipEvent_t *Event) {
  *Event = new ihipEvent_t;
  return hipSuccess;
}

hipError_t hipEventDestroy(hipEvent_t Event) {
  delete Event;
  return hipSuccess;
}

hipError_t hipEventRecord(hipEvent_t Event, hipStream_t) {
  Event->Ns = NowNs;
  return hipSuccess;
}

hipError_t hipEventElapsedTime(float *Ms, hipEvent_t Start, hipEvent_t End) {
  *Ms = static_cast<float>((End->Ns - Start->Ns) / 1e6);
  return Fault;
}

/// Takes only a real code object, whose section headers come last.
hipError_t hipModuleLoadData(hipModule_t *Module, const void *Image) {
  Elf64_Ehdr Header;
  std::memcpy(&Header, Image, sizeof(Header));
  if (std::memcmp(Header.e_ident, ELFMAG, SELFMAG) != 0 ||
      Header.e_machine != EM_AMDGPU)
    return hipErrorInvalidImage;
  *Module =
      new ihipModule_t{{static_cast<const char *>(Image), Header.e_shoff}};
  return hipSuccess;
}

hipError_t hipModuleUnload(hipModule_t Module) {
  delete Module;
  return hipSuccess;
}

hipError_t hipModuleGetFunction(hipFunction_t *Function, hipModule_t Module,
                                const char *Name) {
  const Kernel *K = findKernel(Name);
  if (!K || Module->Image.find(Name + std::string(".kd")) == std::string::npos)
    return hipErrorNotFound;
  *Function = reinterpret_cast<hipFunction_t>(const_cast<Kernel *>(K));
  return hipSuccess;
}

hipError_t hipFuncGetAttribute(int *Value, hipFunction_attribute Attribute,
                               hipFunction_t) {
  const std::map<hipFunction_attribute, int> Known = {
      {HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, int(MaxBlockSize)},
      {HIP_FUNC_ATTRIBUTE_NUM_REGS, 24},
      {HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, 16}};
  if (!Known.contains(Attribute))
    return hipErrorInvalidValue;
  *Value = Known.at(Attribute);
  return hipSuccess;
}

hipError_t hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(int *Blocks,
                                                              hipFunction_t,
                                                              int Threads,
                                                              size_t) {
  *Blocks = int(MaxBlockSize) / Threads;
  return hipSuccess;
}

hipError_t hipModuleLaunchKernel(hipFunction_t Function, unsigned GridX,
                                 unsigned GridY, unsigned GridZ,
                                 unsigned BlockX, unsigned BlockY,
                                 unsigned BlockZ, unsigned, hipStream_t,
                                 void **Args, void **) {
  return run(reinterpret_cast<const Kernel *>(Function), {GridX, GridY, GridZ},
             {BlockX, BlockY, BlockZ}, Args);
}

// What follows serves the <<<...>>> of an entry.

static std::map<const void *, const Kernel *> Registered;
static dim3 PushedGrid, PushedBlock;

hipError_t hipLaunchKernel(const void *Stub, dim3 Grid, dim3 Block, void **Args,
                           size_t, hipStream_t) {
  return run(Registered[Stub], Grid, Block, Args);
}

hipError_t __hipPushCallConfiguration(dim3 Grid, dim3 Block, size_t,
                                      hipStream_t) {
  PushedGrid = Grid;
  PushedBlock = Block;
  return hipSuccess;
}

hipError_t __hipPopCallConfiguration(dim3 *Grid, dim3 *Block, size_t *,
                                     hipStream_t *) {
  *Grid = PushedGrid;
  *Block = PushedBlock;
  return hipSuccess;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {
void *__hipRegisterFatBinary(void *Binary) { return Binary; }
void __hipUnregisterFatBinary(void *) {}
void __hipRegisterFunction(void *, const void *Stub, const char *Symbol) {
  Registered[Stub] = findKernel(Symbol);
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
