//===- RunOptions.cpp - How and where a job runs --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gpubench/Exec/RunOptions.h"
#include "gpubench/Support/Error.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

using namespace gpubench;

StringRef PoolOptions::optionName() const {
  if (NumWorkers)
    return Launcher.empty() ? "--workers" : "--launcher";
  return EachDevice ? "--each-device" : "--devices";
}

Expected<std::vector<unsigned>>
PoolOptions::chooseDevices(BackendKind Backend, size_t NumDevices) const {
  std::vector<unsigned> Chosen = Devices;
  if (Chosen.empty())
    llvm::append_range(Chosen, llvm::seq<unsigned>(NumDevices));
  for (unsigned Index : Chosen)
    if (Index >= NumDevices)
      return makeError("--devices: backend '" + toString(Backend) +
                       "' has no device " + Twine(Index) + "; the last is " +
                       Twine(NumDevices - 1));
  return Chosen;
}

Error RunOptions::checkForPython() const {
  if (Build.ArtifactDir.empty())
    return Error::success();
  return makeError(Twine(Build.UseCache ? "--use-cache" : "--artifact-dir") +
                   " cannot be used with Python code, which is compiled where "
                   "it runs");
}
