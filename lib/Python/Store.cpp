//===- Store.cpp - Arrays in shared memory --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Store.h"

using namespace gpubench;
using namespace gpubench::python;

Expected<bool> Store::hold(ArrayRef<Array> Contents) {
  Layout Needed(Contents);
  bool HasMoved = false;
  for (auto [Dev, Bytes, Shared, Own] :
       llvm::zip_equal(Devices, Needed.Bytes, Areas, Memory)) {
    if (Bytes <= Shared.Bytes)
      continue;
    // Sizes that depend on the data will vary again.
    uint64_t NewBytes = Own ? 2 * Bytes : Bytes;
    Expected<SharedMemory> New = Dev->share(NewBytes);
    if (!New)
      return addCaseContext(
          "cannot allocate the copies that verification needs",
          New.takeError());
    Outgrown.push_back(std::exchange(Own, std::move(New->Memory)));
    Shared = {New->Handle, NewBytes};
    HasMoved = true;
  }
  Arrays = Contents;
  Offsets = std::move(Needed.Offsets);
  return HasMoved;
}

ElementSpan Store::operator[](size_t Index) const {
  const Array &A = Arrays[Index];
  return A.packedAt(static_cast<char *>(Memory[A.OnGPU].get()) +
                    Offsets[Index]);
}

Error Store::assign(size_t Index, const ElementSpan &From,
                    const Variation &Change) {
  StridedSpan To{(*this)[Index], /*Rank=*/1, {From.Count}, {1}};
  if (From.Count == 0)
    return Error::success();
  if (Error E =
          deviceOf(Index).repack({To, From.Data, /*FillsArray=*/true, Change}))
    return E;
  // A guest may be the next to write either.
  return deviceOf(Index).synchronize();
}

Error Store::assign(const Store &From) {
  for (size_t Index = 0; Index != Arrays.size(); ++Index)
    if (Error E = assign(Index, From[Index]))
      return E;
  return Error::success();
}
