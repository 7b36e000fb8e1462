//===- FirstProperties.h - HIP 5's device properties ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Names the structure that the symbol hipGetDeviceProperties fills, in the
/// real headers of any version.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_TEST_HIP_FIRSTPROPERTIES_H
#define GPUBENCH_TEST_HIP_FIRSTPROPERTIES_H

#include <hip/hip_runtime_api.h>

#if HIP_VERSION_MAJOR < 6
using FirstProperties = hipDeviceProp_t;
#else
#include <hip/hip_deprecated.h>
using FirstProperties = hipDeviceProp_tR0000;
#undef hipGetDeviceProperties
extern "C" hipError_t hipGetDeviceProperties(FirstProperties *, int);
#endif

#endif // GPUBENCH_TEST_HIP_FIRSTPROPERTIES_H
