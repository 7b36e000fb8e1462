//===- SweepGroups.cpp - The sides and groups of a sweep ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The parts of Sweep that serve --against and --interleave.
///
//===----------------------------------------------------------------------===//

#include "Revision.h"
#include "gpubench/Plan/Sweep.h"
#include "gpubench/Support/Error.h"
#include "gpubench/Support/Spelling.h"
#include "llvm/ADT/StringExtras.h"

using namespace gpubench;

Error Sweep::addInterleaved(StringRef Axis) {
  if (!hasParameter(Axis)) {
    SmallVector<StringRef> Known;
    for (const Source &S : Sources)
      llvm::append_range(Known, S.Spec.parameters());
    return makeError("no benchmark has a parameter '" + Axis +
                     "' to interleave" + didYouMean(Axis, Known));
  }
  SideKeys.push_back(Axis.str());
  return Error::success();
}

/// The parameters that a case has in common with its twin of the other variant.
ScalarMap Sweep::identify(const Choice &Side) const {
  ScalarMap Params = Side.Params;
  Params.erase(VariantKey);
  for (StringRef Name : Sources[Side.SourceIndex].OwnDefaults)
    Params.erase(Name);
  return Params;
}

/// Makes a "tune" parameter on which twins differ null in both, so that their
/// records are of one case. Its values go to their contexts.
static void hideDifference(StringRef Name, StringRef Prefix, PlannedCase &Base,
                           PlannedCase &New) {
  const Scalar *Before = Base.Params.find(Name), *After = New.Params.find(Name);
  if (Before && After && *Before == *After)
    return;
  for (PlannedCase *Side : {&Base, &New}) {
    if (const Scalar *Value = Side->Params.find(Name);
        Value && !Value->isNull())
      Side->Context.set((Prefix + Name).str(), *Value);
    Side->Params.set(Name, Scalar());
  }
}

/// Ties each new case of \p Group to its base. \p Sides are what they came
/// from.
Error Sweep::pairVariants(ArrayRef<const Choice *> Sides,
                          CaseGroup &Group) const {
  for (auto [Side, Planned] : llvm::zip_equal(Sides, Group)) {
    const Source &From = Sources[Side->SourceIndex];
    if (From.Variant.empty())
      continue;
    Planned.Case.Lineage = caseKey("", identify(*Side));
    Planned.Case.IsSuccessor =
        From.Variant == NewVariant && !AllowsChangedOutputs;
    if (Error E =
            From.Files ? From.Files->sharePaths(Planned) : Error::success())
      return E;
    for (auto [Other, Base] : llvm::zip_equal(Sides, Group)) {
      const Source &BaseSource = Sources[Other->SourceIndex];
      if (From.Variant != NewVariant || BaseSource.Variant != BaseVariant ||
          Base.Case.Lineage != Planned.Case.Lineage)
        continue;
      for (const std::string &Name : llvm::concat<const std::string>(
               From.OwnDefaults, BaseSource.OwnDefaults))
        hideDifference(Name, From.HasHeader ? "header." : "default.", Base,
                       Planned);
      if (BaseSource.Files && Planned.Case.Python)
        Planned.Case.Python->WorkTree = BaseSource.Files->workTree();
      // A spec may only now say what every revision has needed.
      if (Error E = BaseSource.Files ? BaseSource.Files->sharePaths(Planned)
                                     : Error::success())
        return E;
    }
  }
  return Error::success();
}

Error Sweep::formGroups() {
  auto IsBase = [&](const Choice &Side) {
    return Sources[Side.SourceIndex].Variant == BaseVariant;
  };
  llvm::StringMap<size_t> NumSeen, GroupOf;
  Error E = forEachChoice([&](const Choice &Chosen) -> Error {
    // Whether a revision has the source can depend on the parameters.
    const Source &From = Sources[Chosen.SourceIndex];
    if (From.Files) {
      std::optional<PlannedCase> Planned;
      if (Error E = plan(Chosen).moveInto(Planned); E || !Planned)
        return E;
    }
    if (NumSeen.size() == MaxSweepCases)
      return tooManyCases();

    ScalarMap Shared = From.Variant.empty() ? Chosen.Params : identify(Chosen);
    for (StringRef Key : SideKeys)
      Shared.erase(Key);
    // A case that comes again is a repeated run, and so starts another group.
    size_t Repeat =
        NumSeen[caseKey(From.Spec.caseName(Chosen.Params), Chosen.Params)]++;
    std::string Key = std::to_string(Repeat) + ":" +
                      caseKey(From.Spec.caseName(Shared), Shared);
    auto [Entry, IsNew] = GroupOf.try_emplace(Key, Groups.size());
    if (IsNew)
      Groups.emplace_back();
    Groups[Entry->second].push_back(Chosen);
    return Error::success();
  });
  // Base sides came last, but readers take the first variant that they see for
  // the base.
  for (std::vector<Choice> &Group : Groups)
    std::rotate(Group.begin(), llvm::find_if(Group, IsBase), Group.end());
  auto First = llvm::find_if(
      Groups, [&](ArrayRef<Choice> Group) { return IsBase(Group.front()); });
  if (First != Groups.end())
    std::rotate(Groups.begin(), First, std::next(First));
  return E;
}

Error Sweep::checkPaired() const {
  if (SideKeys.empty() || llvm::any_of(Groups, [](ArrayRef<Choice> Group) {
        return Group.size() > 1;
      }))
    return Error::success();
  return makeError("nothing is interleaved, as no two cases differ only in '" +
                   llvm::join(SideKeys, "' and '") + "'");
}
