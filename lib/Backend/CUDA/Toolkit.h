//===- Toolkit.h - Finding the CUDA toolkit ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Locates the toolkit's libraries, headers and programs at run time.
///
//===----------------------------------------------------------------------===//

#ifndef GPUBENCH_LIB_BACKEND_CUDA_TOOLKIT_H
#define GPUBENCH_LIB_BACKEND_CUDA_TOOLKIT_H

#include "gpubench/Support/SharedLibrary.h"
#include <optional>
#include <vector>

namespace gpubench::cuda {

/// Loads the library \p Stem, such as "cupti", unless the process has a copy
/// already: a second one, even of another version, would fight with that.
Expected<SharedLibrary> openToolkitLibrary(StringRef Stem);

/// The path of the library \p Stem, in a major version that the driver serves:
/// the one that the user's variables point to, or else the newest. It is loaded
/// only if nothing but the loader knows where it is.
Expected<std::string> findToolkitLibrary(StringRef Stem);

/// How to get \p Package, such as "cuda-nvrtc", as an order to the user.
std::string adviseOn(StringRef Package);

/// One whose code the driver can load.
std::optional<std::string> findNVCC();

/// Where the libraries lie that came with the compiler at \p NVCCPath.
std::vector<std::string> findToolkitLibraryDirs(StringRef NVCCPath);

/// The headers whose version is nearest to that of the NVRTC at \p LibraryPath.
std::vector<std::string> findToolkitIncludeDirs(StringRef LibraryPath);

} // namespace gpubench::cuda

#endif // GPUBENCH_LIB_BACKEND_CUDA_TOOLKIT_H
