//===- HelperImage.cpp - The helper kernels for HIP -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "HelperImage.h"
#include "HIPRTC.h"
#include "gpubench/Support/Error.h"
#include "gpubench/Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/xxhash.h"

using namespace gpubench;

/// HelperKernels.cu, after the headers of ours that it includes.
static constexpr StringLiteral JoinedFiles =
#include "HelperSource.inc"
    ;

/// What those use of the standard headers, which hiprtc does not have. Some
/// versions declare the integer types in their own way, and others not at all.
static constexpr StringLiteral Prelude = R"(
#undef INFINITY
#undef NAN
#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
using gpubench_u8 = __UINT8_TYPE__;
#define uint8_t gpubench_u8
using gpubench_u16 = __UINT16_TYPE__;
#define uint16_t gpubench_u16
using gpubench_u32 = __UINT32_TYPE__;
#define uint32_t gpubench_u32
using gpubench_u64 = __UINT64_TYPE__;
#define uint64_t gpubench_u64
using gpubench_i64 = __INT64_TYPE__;
#define int64_t gpubench_i64
namespace gpubench::std {
constexpr bool isfinite(double X) { return __builtin_isfinite(X); }
constexpr bool isnan(double X) { return __builtin_isnan(X); }
}
#define memcpy __builtin_memcpy
#ifndef __HIPCC__
#define __HIPCC__
#endif
)";

static std::string makeSource(int WallClockKHz) {
  std::string Text =
      ("#define GPUBENCH_WALL_CLOCK_KHZ " + Twine(WallClockKHz) + Prelude)
          .str();
  for (StringRef Line : llvm::split(JoinedFiles, '\n'))
    if (!Line.starts_with("#include "))
      Text.append(Line).push_back('\n');
  return Text;
}

static std::string hashOf(StringRef Bytes) {
  return llvm::utohexstr(llvm::xxh3_64bits(Bytes));
}

static Expected<std::string> compileSource(const hip::HIPRTC &Compiler,
                                           StringRef Source, StringRef Arch) {
  Expected<TemporaryDirectory> Scratch = TemporaryDirectory::create("gpubench");
  if (!Scratch)
    return Scratch.takeError();
  std::string Path = Scratch->file("helpers.hip");
  if (Error E = writeFileAtomically(Path, Source))
    return E;
  Expected<ProgramResult> Result =
      Compiler.compile(Path, Arch, {"-O3", "-std=c++17"});
  if (!Result)
    return Result.takeError();
  if (!Result->Status.succeeded())
    return makeError(StringRef(Result->Errors).trim());
  return std::move(Result->Output);
}

Expected<std::string> hip::makeHelperImage(StringRef Arch, int WallClockKHz) {
  Expected<HIPRTC> Compiler = HIPRTC::find();
  if (!Compiler)
    return Compiler.takeError();
  std::string Source = makeSource(WallClockKHz);
  std::string Directory = findCacheDirectory("hip-helpers");
  if (Directory.empty())
    return compileSource(*Compiler, Source, Arch);

  // An entry is a line with the checksum of the code, and then the code.
  std::string Path =
      Directory + "/" + hashOf(Compiler->fingerprint() + Arch.str() + Source);
  if (auto Entry = expectedToOptional(readFile(Path)))
    if (auto [Sum, Code] = (*Entry)->getBuffer().split('\n');
        Sum == hashOf(Code))
      return Code.str();
  Expected<std::string> Code = compileSource(*Compiler, Source, Arch);
  // A cache that cannot be written costs only time.
  if (Code && !llvm::sys::fs::create_directories(Directory))
    llvm::consumeError(writeFileAtomically(Path, hashOf(*Code) + "\n" + *Code));
  return Code;
}
