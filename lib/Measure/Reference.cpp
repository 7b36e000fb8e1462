//===- Reference.cpp - Running a case's reference -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Reference.h"
#include "gpubench/Record/CaseError.h"
#include "llvm/ADT/STLExtras.h"

using namespace gpubench;

Expected<Reference> Reference::create(const KernelCase &Case,
                                      const CompiledKernel &Code, Device &Home,
                                      Workspace &Space) {
  ArrayRef<Argument> Args = Case.referenceArgs();
  auto BuffersOf = [](ArrayRef<Argument> List) {
    return llvm::make_filter_range(List, std::mem_fn(&Argument::isBuffer));
  };
  for (auto [Own, Other] : llvm::zip(BuffersOf(Case.Args), BuffersOf(Args)))
    if (Own.Use != Role::Scratch &&
        (Own.Type != Other.Type || Own.Count != Other.Count))
      return makeCaseError(ErrorKind::Launch,
                           "'" + Own.Name + "' has another type or size there");
  std::unique_ptr<Workspace> Mirror;
  if (&Home != &Space.device() || !Space.suits(Args))
    if (Error E = Workspace::create(Home, Args).moveInto(Mirror))
      return E;
  Expected<BoundKernel> Kernel = BoundKernel::create(
      Code, Case.Reference->Shape, Args, Mirror ? *Mirror : Space);
  if (!Kernel)
    return Kernel.takeError();
  return Reference(Space, std::move(Mirror), std::move(*Kernel));
}

Error Reference::run(Poison Which) {
  if (!Mirror)
    return Kernel.runChecked(Which);

  Device &Dev = Space->device();
  bool IsLocal = &Mirror->device() == &Dev;
  auto Download = IsLocal ? &Device::copy : &Device::download;
  auto Upload = IsLocal ? &Device::copy : &Device::upload;
  auto Pairs = llvm::zip_equal(Space->buffers(), Mirror->buffers());
  auto InputOf = [](const Workspace::Buffer &B) {
    return B.Original ? B.Original.get() : B.Elements.Data;
  };
  // Scratch buffers may differ in size, so they are filled and not copied.
  if (Error E = Mirror->initialize(/*Seed=*/0))
    return E;
  for (auto [Own, Copy] : Pairs)
    if (isInput(Own.Arg))
      if (Error E =
              (Dev.*Download)(InputOf(Copy), InputOf(Own), Own.Arg.sizeBytes()))
        return E;
  if (Error E = Kernel.runChecked(Which))
    return E;
  for (auto [Own, Copy] : Pairs)
    if (Own.Arg.isOutput())
      if (Error E = (Dev.*Upload)(Own.Elements.Data, Copy.Elements.Data,
                                  Own.Arg.sizeBytes()))
        return E;
  return Error::success();
}
