//===- Device.cpp - Something that runs kernels ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gpubench/Measure/Device.h"
#include "gpubench/Record/CaseError.h"

using namespace gpubench;

LoadedKernel::~LoadedKernel() = default;

Error LoadedKernel::setUp(ArrayRef<void *>) { return Error::success(); }

Device::~Device() = default;

Expected<TensorMap::Encoded> Device::encode(const TensorMap &, void *) {
  return makeCaseError(ErrorKind::Launch, "this device has no tensor maps");
}
