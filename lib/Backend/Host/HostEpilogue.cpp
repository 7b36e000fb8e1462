//===- HostEpilogue.cpp - The entry point of host code --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Adds to the common epilogue for C++, and has its like for C.
///
//===----------------------------------------------------------------------===//

#include "HostEpilogue.h"
#include "gpubench/Compile/Epilogue.h"
#include "gpubench/Compile/Wrapper.h"
#include "gpubench/Kernel/Signature.h"
#include "gpubench/Support/Error.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FormatVariadic.h"

using namespace gpubench;

/// OpenMP's threads outlive the kernel, and would crash if their library were
/// unloaded with it. The mode is RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE.
static constexpr StringLiteral KeepOpenMPLoaded = R"(
#ifdef _OPENMP
void *__gpubench_open(const char *, int) __asm__("dlopen");
__attribute__((__constructor__)) static void __gpubench_keep_openmp(void) {
  __gpubench_open("libgomp.so.1", 0x1005);
  __gpubench_open("libomp.so.5", 0x1005);
  __gpubench_open("libomp.so", 0x1005);
}
#endif
)";

std::string host::makeCXXEpilogue(const CompileRequest &Request) {
  return KeepOpenMPLoaded.str() + gpubench::makeCXXEpilogue(Request);
}

/// Precedes one byte for each parameter: 0, or one more than an index into
/// knownCTypes().
static constexpr StringLiteral TypesMarker = "gpubench parameter types:";

static std::vector<std::string> knownCTypes() {
  std::vector<std::string> Types;
  for (StringRef Base :
       {"_Bool", "char", "signed char", "unsigned char", "short",
        "unsigned short", "int", "unsigned int", "long", "unsigned long",
        "long long", "unsigned long long", "float", "double"})
    for (StringRef Suffix : {"", "*", " const*"})
      Types.push_back((Base + Suffix).str());
  return Types;
}

/// A constant expression that tells which type \p Object has.
static std::string makeTypeCode(const Twine &Object) {
  std::string Code = ("_Generic(" + Object + ", ").str();
  for (auto [Index, Known] : llvm::enumerate(knownCTypes()))
    Code += Known + ": " + std::to_string(Index + 1) + ", ";
  return Code + "default: 0)";
}

static StringRef typeOf(const DeclaredParameter &Parameter) {
  StringRef Type = Parameter.Type;
  Type.consume_front("register ");
  return Type;
}

/// An expression of the type of \p Parameter.
static std::string makeObject(const DeclaredParameter &Parameter) {
  StringRef Type = typeOf(Parameter);
  // The bounds of an array may be other parameters, which are not in scope.
  bool IsPlain = Type.find_first_of("([") == StringRef::npos;
  return ("(*(" + (IsPlain ? Type : "void *") + " *)0)").str();
}

static std::string spellType(uint32_t Code, const std::string &Declared) {
  std::vector<std::string> Known = knownCTypes();
  return Code == 0 || Code > Known.size() ? Declared : Known[Code - 1];
}

static std::string exportSignature(ArrayRef<DeclaredParameter> Parameters) {
  std::string Codes;
  for (const DeclaredParameter &Parameter : Parameters)
    Codes += makeTypeCode(makeObject(Parameter)) + ",\n";
  return (R"(
__attribute__((__visibility__("default")))
const struct { char __marker[)" +
          Twine(TypesMarker.size()) + "], __codes[" +
          Twine(Parameters.size() + 1) + R"(]; }
gpubench_signature = {")" +
          TypesMarker + "\", {" + Codes + "0}};\n")
      .str();
}

/// Precedes four integers for each part: the code of its type, its offset, its
/// size and its alignment.
static constexpr StringLiteral PartsMarker = "gpubench parameter parts";

namespace {
/// One of a request's Parts. It is an error in C to ask about a member that
/// does not exist, so the source's text must tell which do.
struct CPart {
  /// An expression of its type, or empty if there is no such part.
  std::string Object;
  std::string Offset = "-1";
  DeclaredMember Declared;

  /// The part of it that is called \p Name.
  CPart find(StringRef Name, const Declarations &Source) const;
  CPart element() const;
};
} // namespace

CPart CPart::element() const {
  CPart Element{.Object = Object, .Declared = {Declared.Type}};
  for (size_t I = 0; I != Declared.Bounds.size(); ++I)
    Element.Object += "[0]";
  return Element;
}

CPart CPart::find(StringRef Name, const Declarations &Source) const {
  if (!Declared.Bounds.empty())
    return element();
  if (const DeclaredStructure *Structure = Source.findStructure(Declared.Type))
    for (const DeclaredMember &Member : Structure->Members)
      // A flexible array has no size, and a bit-field no offset.
      if (Member.Name == Name && !Member.IsBitField &&
          !llvm::is_contained(Member.Bounds, ""))
        return {Object + "." + Member.Name,
                "__builtin_offsetof(__typeof__(" + Object + "), " +
                    Member.Name + ")",
                Member};
  return {};
}

static std::vector<CPart> findCParts(ArrayRef<std::string> Names,
                                     const host::CParameters &Parameters) {
  std::vector<CPart> Parts;
  for (StringRef Name : Names) {
    auto [Whole, Member] = Name.rsplit('.');
    CPart Part;
    if (size_t Index = 0; !Member.empty()) {
      Index = llvm::find(Names, Whole) - Names.begin();
      if (Index < Parts.size())
        Part = Parts[Index].find(Member, *Parameters.Source);
    } else if (llvm::to_integer(Name, Index) &&
               Index < Parameters.Kernel.size()) {
      Part.Object = makeObject(Parameters.Kernel[Index]);
      Part.Declared.Type = Parameters.Kernel[Index].Type;
    }
    Parts.push_back(std::move(Part));
  }
  return Parts;
}

static std::string exportParts(ArrayRef<CPart> Parts) {
  if (Parts.empty())
    return "";
  std::string Facts;
  for (const CPart &Part : Parts)
    Facts +=
        Part.Object.empty()
            ? "0, -1, 0, 1,\n"
            : llvm::formatv(
                  "{0}, {1}, sizeof({2}), __alignof__(__typeof__({2})),\n",
                  makeTypeCode(Part.element().Object), Part.Offset, Part.Object)
                  .str();
  return llvm::formatv(R"(
__attribute__((__visibility__("default")))
const struct {{ char __marker[{0}]; int __facts[{1}]; }
gpubench_signature_parts = {{"{2}", {{{3}}};
)",
                       PartsMarker.size(), 4 * Parts.size(), PartsMarker,
                       Facts);
}

static std::string requireSameType(const Twine &First, const Twine &Second,
                                   StringRef Message) {
  return ("_Static_assert(__builtin_types_compatible_p(" + First + ", " +
          Second + "), " + Message + ");\n")
      .str();
}

/// Exports \p Symbol, which calls \p Function with the last \p Count of the
/// arguments for \p Parameters.
static std::string exportCaller(StringRef Symbol, StringRef Function,
                                ArrayRef<DeclaredParameter> Parameters,
                                size_t Count, bool HasStatus) {
  SmallVector<std::string> Arguments;
  for (size_t I = Parameters.size() - Count; I != Parameters.size(); ++I) {
    StringRef Type = typeOf(Parameters[I]);
    Arguments.push_back(("*(" + (Type.contains('*') ? "void *" : Type) +
                         " *)__args[" + Twine(I) + "]")
                            .str());
  }
  std::string Call = "__function(" + llvm::join(Arguments, ", ") + ")";
  std::string Check = HasStatus ? requireSameType("__typeof__(" + Call + ")",
                                                  "int", MustReturnStatus)
                                : "";
  return llvm::formatv(R"(
/* This gives a function that is only "inline" a definition to point to. */
extern __typeof__({0}) {0};
__attribute__((__visibility__("default")))
int {1}(void *const *__args, __UINT64_TYPE__ __repeats) {{
  __typeof__(&{0}) volatile __function = &{0};
  int __status = 0;
  {2}
  for (; __repeats != 0 && __status == 0; --__repeats)
    {3}{4};
  return __status;
}
)",
                       Function, Symbol, Check, HasStatus ? "__status = " : "",
                       Call);
}

static std::string exportSetup(const host::CParameters &Parameters) {
  ArrayRef<DeclaredParameter> All = Parameters.Kernel;
  ArrayRef<DeclaredParameter> Taken =
      Parameters.Setup.size() > 1 ? All
                                  : All.take_back(Parameters.Setup.size());
  auto Spell = [](ArrayRef<DeclaredParameter> List) {
    return "void(" +
           (List.empty() ? "void"
                         : llvm::join(llvm::map_range(List, typeOf), ", ")) +
           ")";
  };
  return ("#line 1 \"" + SetupWrapperName + "\"\n").str() +
         requireSameType(Spell(Parameters.Setup), Spell(Taken), MustSuitEntry) +
         exportCaller("gpubench_setup", "GPUBENCH_SETUP", All, Taken.size(),
                      /*HasStatus=*/true);
}

std::string host::makeCEpilogue(const CompileRequest &Request,
                                const CParameters &Parameters) {
  return KeepOpenMPLoaded.str() + exportSignature(Parameters.Kernel) +
         exportParts(findCParts(Request.Parts, Parameters)) +
         exportCaller(EntrySymbol, "GPUBENCH_KERNEL", Parameters.Kernel,
                      Parameters.Kernel.size(), Request.IsEntry) +
         (Request.Setup.empty() ? "" : exportSetup(Parameters));
}

Expected<std::vector<std::string>>
host::findCParameterTypes(StringRef Image, const CompileRequest &Request,
                          const CParameters &Parameters) {
  static_assert(PartsMarker.size() % alignof(int32_t) == 0);
  std::vector<CPart> Parts = findCParts(Request.Parts, Parameters);
  StringRef Codes = Image.split(TypesMarker).second;
  StringRef Facts = Image.split(PartsMarker).second;
  if (Codes.size() < Parameters.Kernel.size() ||
      Facts.size() < 4 * sizeof(int32_t) * Parts.size())
    return makeError(
        "cannot find the kernel's parameter types in its compiled code");

  const char *Cursor = Facts.data();
  auto Read = [&] {
    return llvm::support::endian::readNext<int32_t, llvm::endianness::native>(
        Cursor);
  };
  std::vector<std::string> Types;
  for (auto [Name, Part] : llvm::zip_equal(Request.Parts, Parts)) {
    PartLayout Layout{spellType(Read(), Part.Declared.Type), Read(),
                      uint64_t(Read()), uint64_t(Read())};
    for (const std::string &Bound : Part.Declared.Bounds)
      Layout.Type += "[" + Bound + "]";
    const DeclaredStructure *Structure =
        Parameters.Source->findStructure(Part.Declared.Type);
    Layout.HasMore =
        Structure && !Structure->IsUnion &&
        Structure->Members.size() > countMembers(Request.Parts, Name);
    Types.push_back(Layout.spell());
  }
  for (auto [Parameter, Code] : llvm::zip(Parameters.Kernel, Codes.bytes()))
    Types.push_back(spellType(Code, Parameter.Type));
  return Types;
}
