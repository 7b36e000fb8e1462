//===- Executors.cpp - The executors that are built in --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Executors.h"
#include "gpubench/Record/Provenance.h"

using namespace gpubench;

Executor::~Executor() = default;

ArrayRef<ExecutorFactory> gpubench::builtinExecutors() {
  static const ExecutorFactory Factories[] = {
      {"kernel", createKernelExecutor},
      {"command", createCommandExecutor},
      {"python", createPythonExecutor},
  };
  return Factories;
}

void gpubench::giveResults(ArrayRef<ActiveCase *> Sides,
                           std::vector<Record> Records) {
  std::string Pair = makeID();
  for (auto [Side, R] : llvm::zip_equal(Sides, Records)) {
    if (Sides.size() > 1)
      R.Context.set("pair", Pair);
    Side->Results.clear();
    Side->Results.push_back(std::move(R));
  }
}
