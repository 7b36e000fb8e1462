//===- Epilogue.cpp - Exporting host functions ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The epilogues include no headers, which would cost more than a small kernel.
/// They call through a volatile pointer, so that the compiler can neither merge
/// calls nor drop one whose result is unused.
///
//===----------------------------------------------------------------------===//

#include "gpubench/Compile/Epilogue.h"
#include "gpubench/Kernel/TypeNames.h"
#include "gpubench/Support/Error.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"

using namespace gpubench;

static constexpr StringLiteral Unpacking = R"(
template <class> __attribute__((__used__, __visibility__("default")))
void gpubench_signature() {}
template <class _Rp, class... _Ap> void __gpubench_describe(_Rp (*)(_Ap...)) {
  void (*volatile __keep)() = &gpubench_signature<void (*)(_Ap...)>;
  (void)__keep;
}

template <unsigned...> struct __gpubench_list {};
template <unsigned __n, unsigned... __i>
struct __gpubench_iota : __gpubench_iota<__n - 1, __n - 1, __i...> {};
template <unsigned... __i>
struct __gpubench_iota<0, __i...> : __gpubench_list<__i...> {};
template <class _Rp, class... _Ap>
__gpubench_iota<sizeof...(_Ap)> __gpubench_indices(_Rp (*)(_Ap...)) {
  return {};
}

template <class _Tp> struct __gpubench_value { typedef _Tp __type; };
template <class _Tp> struct __gpubench_value<_Tp &> { typedef _Tp __type; };
template <class _Tp> struct __gpubench_value<_Tp &&> { typedef _Tp __type; };
#define __gpubench_unpack \
  static_cast<_Ap &&>(*(typename __gpubench_value<_Ap>::__type *)__args[__i])...
)";

static constexpr StringLiteral KernelLoop = R"(
template <class _Rp, class... _Ap, unsigned... __i>
int __gpubench_loop(_Rp (*volatile __kernel)(_Ap...), void *const *__args,
                    __UINT64_TYPE__ __repeats, __gpubench_list<__i...>) {
  for (; __repeats != 0; --__repeats)
    __kernel(__gpubench_unpack);
  return 0;
}
)";

static constexpr StringLiteral EntryLoop = R"(
template <class _Rp, class... _Ap, unsigned... __i>
int __gpubench_loop(_Rp (*volatile __entry)(_Ap...), void *const *__args,
                    __UINT64_TYPE__ __repeats, __gpubench_list<__i...>) {
  for (; __repeats != 0; --__repeats)
    if (int __status = (int)__entry(__gpubench_unpack))
      return __status;
  return 0;
}

template <class, class> struct __gpubench_same { enum { __yes = 0 }; };
template <class _Tp> struct __gpubench_same<_Tp, _Tp> { enum { __yes = 1 }; };
template <class _Rp, class... _Ap>
constexpr bool __gpubench_returns_status(_Rp (*)(_Ap...)) {
  return __gpubench_same<_Rp, int>::__yes || __is_enum(_Rp);
}
)";

static constexpr StringLiteral ExportEntry = R"(
extern "C" __attribute__((__visibility__("default")))
int gpubench_entry(void *const *__args, __UINT64_TYPE__ __repeats) {
  auto __kernel = &GPUBENCH_KERNEL;
  __gpubench_describe(__kernel);
  return __gpubench_loop(__kernel, __args, __repeats,
                         __gpubench_indices(__kernel));
}
)";

/// A setup takes the last of the entry's arguments: all, one or none.
static constexpr StringLiteral SetupTraits = R"(
template <class _Tp = void, class... _Ap>
struct __gpubench_last : __gpubench_last<_Ap...> {};
template <class _Tp> struct __gpubench_last<_Tp> { typedef _Tp *__type; };
template <class _Rp, class... _Ap, class _Sp, class... _Bp>
constexpr bool __gpubench_suits(_Rp (*)(_Ap...), _Sp (*)(_Bp...)) {
  return sizeof...(_Bp) == 0 ||
         __gpubench_same<void(_Ap...), void(_Bp...)>::__yes ||
         __gpubench_same<void(typename __gpubench_last<_Ap...>::__type),
                         void(_Bp *...)>::__yes;
}
template <class _Rp, class... _Ap>
constexpr unsigned __gpubench_arity(_Rp (*)(_Ap...)) { return sizeof...(_Ap); }
)";

static constexpr StringLiteral ExportSetup = R"(
extern "C" __attribute__((__visibility__("default")))
int gpubench_setup(void *const *__args, __UINT64_TYPE__ __repeats) {
  auto __setup = &GPUBENCH_SETUP;
  __args += __gpubench_arity(&GPUBENCH_KERNEL) - __gpubench_arity(__setup);
  return __gpubench_loop(__setup, __args, __repeats,
                         __gpubench_indices(__setup));
}
)";

static std::string require(StringRef Condition, StringRef Message) {
  return ("static_assert(" + Condition + ", " + Message + ");\n").str();
}

std::string gpubench::makeCXXEpilogue(const CompileRequest &Request) {
  std::string Common = makePartQueries(Request) + Unpacking.str();
  if (!Request.IsEntry)
    return (Common + KernelLoop + ExportEntry).str();
  std::string Code = (Common + EntryLoop +
                      require("__gpubench_returns_status(&GPUBENCH_KERNEL)",
                              MustReturnStatus) +
                      ExportEntry)
                         .str();
  if (Request.Setup.empty())
    return Code;
  return (Code + SetupTraits + "#line 1 \"" + SetupWrapperName + "\"\n" +
          require("__gpubench_returns_status(&GPUBENCH_SETUP)",
                  MustReturnStatus) +
          require("__gpubench_suits(&GPUBENCH_KERNEL, &GPUBENCH_SETUP)",
                  MustSuitEntry) +
          ExportSetup)
      .str();
}

/// Splits what follows the '(' of a parameter list.
static std::vector<std::string> splitParameters(StringRef List) {
  std::vector<std::string> Types;
  int Depth = 0;
  size_t Start = 0;
  for (size_t I = 0; I < List.size() && Depth >= 0; ++I) {
    if (StringRef("(<[{").contains(List[I]))
      ++Depth;
    else if (StringRef(")>]}").contains(List[I]))
      --Depth;
    if (I > Start && (Depth < 0 || (Depth == 0 && List[I] == ','))) {
      Types.emplace_back(List.slice(Start, I).trim());
      Start = I + 1;
    }
  }
  return Types;
}

/// Finds the name that starts with \p Prefix, of a template's instance for
/// <void (*)(Types...)>, and gives those types.
static std::optional<std::vector<std::string>> findTypes(StringRef Binary,
                                                         StringRef Prefix) {
  StringRef Mangled = Binary.substr(Binary.find(Prefix)).take_while([](char C) {
    return llvm::isAlnum(C) || C == '_' || C == '$' || !llvm::isASCII(C);
  });
  std::string Name = llvm::demangle(Mangled);
  StringRef List = StringRef(Name).split("<void (*)(").second;
  if (List.empty())
    return std::nullopt;
  return splitParameters(List);
}

Expected<std::vector<std::string>>
gpubench::findParameterTypes(StringRef Signature, StringRef Code) {
  auto Types = findTypes(Signature, "_Z18gpubench_signatureI");
  if (!Types)
    return makeError(
        "cannot find the kernel's parameter types in its compiled code");
  if (auto Parts = findTypes(Code, "_Z24gpubench_signature_partsI"))
    Types->insert(Types->begin(), Parts->begin(), Parts->end());
  return std::move(*Types);
}

/// Every vendor's stream is a pointer to a type that is not defined.
static bool mayBeStream(StringRef Spelling) {
  ParameterType Type = ParameterType::classify(Spelling);
  return Type.IsPointer && !Type.Element && !Spelling.contains('&');
}

Error gpubench::finishEntry(CompiledKernel &Code,
                            const CompileRequest &Request) {
  std::vector<std::string> &Types = Code.ParameterTypes;
  bool IsEmpty = Types.size() <= Request.Parts.size();
  if (IsEmpty || !mayBeStream(Types.back()))
    return makeError(
        Request.SourcePath + ": error: cannot use '" + Request.Kernel +
        "' as an entry: its last parameter must be the stream" +
        (Request.Backend == BackendKind::Host ? ", a 'void *'" : "") +
        (IsEmpty ? "" : ", but is '" + Types.back() + "'"));
  Types.pop_back();
  Code.IsEntry = true;
  return Error::success();
}

Expected<CompiledKernel> gpubench::buildGPUEntry(
    const CompileRequest &Request, const Wrapper &Files, StringRef ErrorQuery,
    function_ref<Expected<std::string>(const std::string &)> Link) {
  if (Error E = Files.setEpilogue(ErrorQuery + makeCXXEpilogue(Request)))
    return E;
  if (Error E = Files.write("exports", LibraryExports))
    return E;
  CompiledKernel Code{.Symbol = EntrySymbol.str()};
  if (Error E = Link(Files.file("exports")).moveInto(Code.Image))
    return E;
  if (Error E = findParameterTypes(Code.Image).moveInto(Code.ParameterTypes))
    return E;
  if (Error E = finishEntry(Code, Request))
    return E;
  return Code;
}
