//===- Agreement.cpp - Comparing the outputs of sides ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Agreement.h"
#include "llvm/ADT/STLExtras.h"

using namespace gpubench;

using ArgumentList = SmallVector<const Argument *>;

/// The arguments that state the problem. Groups and tensor maps only say how
/// the kernel gets at those.
static ArgumentList problemOf(ArrayRef<Argument> Args) {
  ArgumentList Result;
  for (const Argument &Arg : Args)
    if (Arg.isScalar() || (Arg.isBuffer() && Arg.Use != Role::Scratch))
      Result.push_back(&Arg);
  return Result;
}

/// Puts \p Args in the order of \p Model, if they have the same names.
static void alignByName(ArgumentList &Args, const ArgumentList &Model) {
  ArgumentList Aligned;
  for (const Argument *Wanted : Model) {
    const auto *Namesake = llvm::find_if(
        Args, [&](const Argument *Arg) { return Arg->Name == Wanted->Name; });
    if (Namesake == Args.end())
      return;
    Aligned.push_back(*Namesake);
  }
  Args = std::move(Aligned);
}

static bool isAlike(const Argument &A, const Argument &B) {
  return A.Type == B.Type && A.Use == B.Use && A.Value == B.Value &&
         A.Count == B.Count &&
         ((A.Use == Role::Out && !(A.IsPartial && B.IsPartial)) ||
          A.Init == B.Init);
}

SmallVector<OutputPair> gpubench::pairOutputs(ArrayRef<Argument> OwnArgs,
                                              const Workspace &Own,
                                              ArrayRef<Argument> OtherArgs,
                                              const Workspace &Other) {
  ArgumentList Mine = problemOf(OwnArgs), Theirs = problemOf(OtherArgs);
  if (Mine.size() != Theirs.size())
    return {};
  alignByName(Theirs, Mine);

  SmallVector<OutputPair> Pairs;
  for (auto [A, B] : llvm::zip_equal(Mine, Theirs)) {
    if (!isAlike(*A, *B))
      return {};
    OutputPair Buffers{Own.find(A->Name), Other.find(B->Name)};
    if (isInput(*A) && A->Init.Method == Initializer::Kind::Random &&
        Buffers.Own->Stream != Buffers.Other->Stream)
      return {};
    if (A->isOutput())
      Pairs.push_back(Buffers);
  }
  return Pairs;
}
