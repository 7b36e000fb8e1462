//===- ArgumentBlock.cpp - The bytes that a launch passes -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ArgumentBlock.h"
#include "gpubench/Record/CaseError.h"
#include "llvm/Support/Alignment.h"
#include <bit>
#include <cstring>

using namespace gpubench;

Expected<ArgumentBlock> ArgumentBlock::create(const CompiledKernel &Code,
                                              ArrayRef<Argument> Args,
                                              const Workspace &Space) {
  static_assert(std::endian::native == std::endian::little,
                "a narrow scalar is read from the start of its 64 bits");
  Expected<ArgumentLayout> Layout = layOutArguments(Code.ParameterTypes, Args);
  if (!Layout)
    return makeCaseError(ErrorKind::Launch, llvm::toString(Layout.takeError()));

  ArgumentBlock Block(Space.device());
  Block.Storage = std::make_unique<char[]>(Layout->Size + Layout->Alignment);
  char *Start = Block.Storage.get();
  Start += llvm::offsetToAlignedAddr(Start, llvm::Align(Layout->Alignment));
  for (uint64_t Offset : Layout->ParameterOffsets)
    Block.Parameters.push_back(Start + Offset);
  for (auto [Index, Offset, IsAddress] : Layout->Slots) {
    const Argument &Arg = Args[Index];
    if (Arg.isScalar()) {
      ElementBits Bits = encodeScalar(Arg.Value, Arg.Type);
      std::memcpy(Start + Offset, &Bits, sizeOf(Arg.Type));
      continue;
    }
    const Workspace::Buffer *Buffer =
        Space.find(Arg.Map ? Arg.MapOf : Arg.Name);
    if (!Buffer)
      return makeCaseError(ErrorKind::Launch,
                           "'" + Arg.Name + "' has no buffer");
    Block.Uses.push_back({Start + Offset,
                          size_t(Buffer - Space.buffers().data()),
                          IsAddress ? std::nullopt : Arg.Map, Arg.Name});
  }
  if (Error E = Block.pointTo(Space))
    return E;
  return Block;
}

Error ArgumentBlock::pointTo(function_ref<void *(size_t)> AddressOf) {
  for (const BufferUse &Use : Uses) {
    void *Address = AddressOf(Use.Buffer);
    if (!Use.Map) {
      std::memcpy(Use.Value, static_cast<void *>(&Address), sizeof(Address));
      continue;
    }
    Expected<TensorMap::Encoded> Map = Dev->encode(*Use.Map, Address);
    if (!Map)
      return addCaseContext("cannot make the tensor map '" + Use.Name + "'",
                            Map.takeError());
    llvm::copy(*Map, Use.Value);
  }
  return Error::success();
}
