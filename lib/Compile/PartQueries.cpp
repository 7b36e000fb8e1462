//===- PartQueries.cpp - Asks C++ about layouts ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Generates templates that look up the parts of a kernel's parameters. A part
/// that does not exist is a failed substitution, and so is not an error. The
/// answers become template arguments, which a mangled name brings back from any
/// compiler.
///
//===----------------------------------------------------------------------===//

#include "gpubench/Compile/Epilogue.h"
#include "gpubench/Kernel/Signature.h"
#include "gpubench/Kernel/SourceLexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"

using namespace gpubench;

/// Each lookup derives from __gpubench_found, whose type is void if it failed.
static constexpr StringLiteral Lookups = R"(
#ifdef __CUDACC_RTC__
#define __gpubench_offset(_Sp, __m) (int)__INTADDR__(&((_Sp *)0)->__m)
#else
#define __gpubench_offset(_Sp, __m) (int)__builtin_offsetof(_Sp, __m)
#endif
template <class, int, int, int, bool> struct gpubench_part {};
template <class _Tp, int __offset = -1> struct __gpubench_found {
  typedef _Tp __type;
  template <bool __more> using __part =
      gpubench_part<_Tp, __offset, (int)sizeof(_Tp), (int)alignof(_Tp), __more>;
};
template <> struct __gpubench_found<void> {
  typedef void __type;
  template <bool> using __part = gpubench_part<void, -1, 0, 1, false>;
};

template <int, class> struct __gpubench_nth : __gpubench_found<void> {};
template <int __n, class _Rp, class _Tp, class... _Ap>
struct __gpubench_nth<__n, _Rp (*)(_Tp, _Ap...)>
    : __gpubench_nth<__n - 1, _Rp (*)(_Ap...)> {};
template <class _Rp, class _Tp, class... _Ap>
struct __gpubench_nth<0, _Rp (*)(_Tp, _Ap...)> : __gpubench_found<_Tp> {};
#ifdef __cpp_noexcept_function_type
template <int __n, class _Rp, class... _Ap>
struct __gpubench_nth<__n, _Rp (*)(_Ap...) noexcept>
    : __gpubench_nth<__n, _Rp (*)(_Ap...)> {};
#endif

template <class _Tp> struct __gpubench_innermost : __gpubench_found<_Tp> {};
template <class _Tp, decltype(sizeof 0) __n>
struct __gpubench_innermost<_Tp[__n]> : __gpubench_innermost<_Tp> {};
template <class> struct __gpubench_element : __gpubench_found<void> {};
template <class _Tp, decltype(sizeof 0) __n>
struct __gpubench_element<_Tp[__n]> : __gpubench_innermost<_Tp> {};

template <class> struct __gpubench_if_member {};
template <class _Tp, class _Sp> struct __gpubench_if_member<_Tp _Sp::*> {
  typedef void __type;
};

template <bool> struct __gpubench_if {};
template <> struct __gpubench_if<true> { typedef void __type; };
template <class _Sp> struct __gpubench_any_base {
  template <class _Bp,
            class = typename __gpubench_if<__is_base_of(_Bp, _Sp) &&
                                           !__is_base_of(_Sp, _Bp)>::__type>
#ifdef __CUDACC_RTC__
  __device__
#endif
  operator _Bp() const;
};
template <class, class = void> struct __gpubench_has_base {
  static const bool __yes = false;
};
template <class _Sp>
struct __gpubench_has_base<_Sp,
                           decltype(void(_Sp{__gpubench_any_base<_Sp>()}))> {
  static const bool __yes = true;
};
)";

/// Defines the lookup {0}, which finds only the element of an array.
static constexpr StringLiteral ElementLookup = R"(
template <class _Sp, class = void, class = void>
struct {0} : __gpubench_element<_Sp> {{};
)";

/// Lets {0} find the element of a class such as std::array.
static constexpr StringLiteral ValueTypeLookup = R"(
template <class _Sp>
struct {0}<_Sp, decltype(void(sizeof(typename _Sp::value_type)))>
    : __gpubench_innermost<typename _Sp::value_type> {{};
)";

/// Lets {0} find the member {1}, unless that is static or a function.
static constexpr StringLiteral MemberLookup = R"(
#ifndef {1}
template <class _Sp>
struct {0}<_Sp, typename __gpubench_if_member<decltype(&_Sp::{1})>::__type,
           decltype(void(sizeof(((_Sp *)0)->{1})))>
    : __gpubench_found<decltype(_Sp::{1}), __gpubench_offset(_Sp, {1})> {{};
#endif
)";

/// Defines {0}, which tells whether an aggregate takes the initializers {1}. A
/// base takes one however many members it has, so then the answer is no.
static constexpr StringLiteral MemberCount = R"(
template <class, class = void> struct {0} {{ static const bool __yes = false; };
template <class _Sp> struct {0}<_Sp, decltype(void(_Sp{{{1}}))> {{
  static const bool __yes = __is_aggregate(_Sp) && !__gpubench_has_base<_Sp>::__yes;
};
)";

/// {0} is the execution space, {1} makes the lookups, and {2} lists the
/// answers. A member's type may be unnamed or private. nvcc forbids such a type
/// as the template argument of a kernel or a variable, and outside a template
/// it cannot spell one for the host's compiler.
static constexpr StringLiteral Report = R"(
typedef void (*__gpubench_answer)();
template <class> {0} void gpubench_signature_parts() {{}
template <class _Fp> {0} __gpubench_answer __gpubench_ask() {{
  {1}
  return &gpubench_signature_parts<void (*)({2})>;
}
#ifndef __CUDACC_RTC__
__attribute__((__used__, __visibility__("default")))
#endif
{0} __gpubench_answer (*gpubench_signature_keep)() =
    &__gpubench_ask<decltype(&GPUBENCH_KERNEL)>;
)";

/// Whether it is no syntax error to ask for a member of this \p Name.
static bool mayNameMember(StringRef Name) {
  static constexpr StringLiteral Keywords =
      "alignas alignof and and_eq asm auto bitand bitor bool break case catch "
      "char char16_t char32_t class compl const const_cast constexpr continue "
      "decltype default delete do double dynamic_cast else enum explicit "
      "export extern false float for friend goto if inline int long mutable "
      "namespace new noexcept not not_eq nullptr operator or or_eq private "
      "protected public register reinterpret_cast return short signed sizeof "
      "static static_assert static_cast struct switch template this "
      "thread_local throw true try typedef typeid typename typeof union "
      "unsigned using virtual void volatile wchar_t while xor xor_eq "
      "char8_t co_await co_return co_yield concept consteval constinit "
      "requires";
  return isIdentifier(Name) &&
         !llvm::is_contained(llvm::split(Keywords, ' '), Name);
}

std::string gpubench::makePartQueries(const CompileRequest &Request) {
  if (Request.Parts.empty())
    return "";
  std::string Code = Lookups.str(), Steps;
  llvm::StringMap<std::string> Results;
  std::vector<std::string> Answers;
  for (auto [Index, Part] : llvm::enumerate(Request.Parts)) {
    auto [Whole, Name] = StringRef(Part).rsplit('.');
    std::string Suffix = std::to_string(Index), Query;
    if (Name.empty()) {
      Query = "__gpubench_nth<" + Part + ", _Fp>";
    } else {
      std::string Lookup = "__gpubench_lookup" + Suffix;
      Code += llvm::formatv(ElementLookup.data(), Lookup);
      if (Name == ElementPart)
        Code += llvm::formatv(ValueTypeLookup.data(), Lookup);
      else if (mayNameMember(Name))
        Code += llvm::formatv(MemberLookup.data(), Lookup, Name);
      Query = Lookup + "<typename " + Results[Whole] + "::__type>";
    }
    std::string Result = Results[Part] = "__gpubench_result" + Suffix;
    Steps += "typedef " + Query + " " + Result + ";\n";

    std::string HasMore = "false";
    if (size_t Count = countMembers(Request.Parts, Part)) {
      std::string Test = "__gpubench_more" + Suffix;
      Code += llvm::formatv(
          MemberCount.data(), Test,
          llvm::join(std::vector<StringRef>(Count + 1, "{}"), ", "));
      HasMore = Test + "<typename " + Result + "::__type>::__yes";
    }
    Answers.push_back("typename " + Result + "::template __part<" + HasMore +
                      ">");
  }
  bool IsForHost = Request.Backend == BackendKind::Host || Request.IsEntry;
  return Code += llvm::formatv(Report.data(), IsForHost ? "" : "__device__",
                               Steps, llvm::join(Answers, ", "));
}
