//===- BoundKernel.cpp - A kernel on its buffers --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "BoundKernel.h"

using namespace gpubench;

Expected<BoundKernel> BoundKernel::create(const CompiledKernel &Code,
                                          const LaunchShape &Shape,
                                          ArrayRef<Argument> Args,
                                          Workspace &Space) {
  Expected<ArgumentBlock> Values = ArgumentBlock::create(Code, Args, Space);
  if (!Values)
    return Values.takeError();
  BoundKernel Bound(Space, std::move(*Values));
  if (Error E = Space.device().load(Code, Shape).moveInto(Bound.Kernel))
    return E;
  if (Code.IsEntry)
    if (Error E = Bound.runAlone(
            [&] { return Bound.Kernel->setUp(Bound.Values.parameters()); }))
      return E;
  return Bound;
}

Error BoundKernel::launch(uint64_t Calls, Rotation &Sets) {
  for (; Calls; --Calls, Sets.advance()) {
    if (Error E =
            Values.pointTo([&](size_t Index) { return Sets.address(Index); }))
      return E;
    if (Error E = launch(1))
      return E;
  }
  return Error::success();
}

Error BoundKernel::runAlone(function_ref<Error()> Start) {
  if (Error E = Space->device().synchronize())
    return E;
  if (Error E = Start())
    return E;
  if (Error E = Space->device().synchronize())
    return E;
  return Space->checkGuards();
}

Error BoundKernel::runChecked(Poison Which) {
  if (Error E = Space->restore())
    return E;
  if (Error E = Space->poison(Which))
    return E;
  return runAlone([&] { return launch(1); });
}
