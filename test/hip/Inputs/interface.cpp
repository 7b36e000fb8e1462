// Prints the facts of HIP's interface, from our header or from the real ones.

#ifdef REAL
#define __HIP_PLATFORM_AMD__
#define __HIP_DISABLE_CPP_FUNCTIONS__
#include "../FirstProperties.h"
#else
#include "HIPInterface.h"
using FirstProperties = hipDeviceProp_t;
#endif

#include <iostream>
#include <typeinfo>

#define VALUE(Name) std::cout << #Name " " << Name << '\n';
#define CALL(Name)                                                             \
  if (#Name != std::string("hipGetDeviceProperties"))                          \
    VALUE(typeid(Name).name())
#define FIELD(Name)                                                            \
  VALUE(offsetof(FirstProperties, Name))                                       \
  VALUE(typeid(decltype(FirstProperties::Name)).name())

int main() {
#include "calls.inc"
  VALUE(hipSuccess)
  VALUE(hipErrorInvalidValue)
  VALUE(hipErrorOutOfMemory)
  VALUE(hipErrorNoDevice)
  VALUE(hipErrorLaunchTimeOut)
  VALUE(HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK)
  VALUE(HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES)
  VALUE(HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES)
  VALUE(HIP_FUNC_ATTRIBUTE_NUM_REGS)
  VALUE(hipMemcpyDefault)
  VALUE(hipStreamNonBlocking)
  VALUE(hipHostMallocMapped)
  VALUE(hipHostMallocCoherent)
  VALUE(sizeof(hipUUID))
  VALUE(sizeof(hipIpcMemHandle_t))
  VALUE(sizeof(FirstProperties))
  FIELD(name)
  FIELD(totalGlobalMem)
  FIELD(sharedMemPerBlock)
  FIELD(clockRate)
  FIELD(memoryClockRate)
  FIELD(memoryBusWidth)
  FIELD(multiProcessorCount)
  FIELD(l2CacheSize)
  FIELD(maxThreadsPerMultiProcessor)
  FIELD(pciDomainID)
  FIELD(pciBusID)
  FIELD(pciDeviceID)
  FIELD(gcnArchName)
}
