// Runs Clang, in this process, on a unit that is held in memory.

#ifndef EVERYFLAG_MODEL_VERIFY_PARSE_H
#define EVERYFLAG_MODEL_VERIFY_PARSE_H

#include "model/build/BuildModel.h"
#include "model/support/Archive.h"
#include "model/verify/CompileError.h"
#include "llvm/Support/TypeName.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace everyflag {

/// A name in a file, or the macro there that expands to it.
struct WatchedName {
  std::string File;
  uint32_t Offset = 0;
  std::string Word;
  auto operator<=>(const WatchedName &) const = default;
};
inline auto fieldsOf(WatchedName &N) {
  return std::tie(N.File, N.Offset, N.Word);
}

/// What a parse made of a watched name. Where it is read twice, the later of
/// these counts.
enum class NameFate : uint8_t {
  Unseen,    ///< Clang never came to that place.
  Dropped,   ///< A macro left it out.
  Lost,      ///< The parser got it, but it is not in the tree.
  Dependent, ///< It is looked up only in an instance of its template.
  Resolved,  ///< It is in the tree and has a declaration, or it is a macro.
};

/// A function from Clang's tree to plain data. Its results are cached, so they
/// may depend on nothing else.
struct Extractor {
  llvm::StringRef Name;
  std::string (*Run)(clang::ASTContext &) = nullptr;

  template <auto Function> static Extractor of() {
    return {llvm::getTypeName<
                std::integral_constant<decltype(Function), Function>>(),
            [](clang::ASTContext &Tree) { return pack(Function(Tree)); }};
  }
  bool operator<(const Extractor &Other) const { return Name < Other.Name; }
};
inline auto fieldsOf(Extractor &E) { return std::tie(E.Name); }

/// How much a parse needs besides a declaration that it is asked about.
enum class Reach : uint8_t {
  Declaration,   ///< Not even a function's body.
  Body,          ///< That alone.
  Instantiators, ///< For a template, its users in its own and the main file.
  Callers,       ///< Its callers in the files of WithCalledBodies.
  Emitters,      ///< All the users that may bring it into the object file.
};

/// By file, the first and the last offset of each run of tokens.
using LeftOutText =
    std::map<std::string, std::vector<std::pair<uint32_t, uint32_t>>>;

/// All that a parse depends on, besides the machine's headers.
struct ParseInput {
  std::string Main;
  /// The project's folder. Clang sees nothing in it but Files, Links and the
  /// ThirdParty folders.
  std::string Root;
  std::vector<std::string> ThirdParty;
  /// The arguments that choose the language, and all others.
  std::vector<std::string> Language, Arguments;
  std::map<std::string, std::string> Files, Links;
  /// The files that are parsed whole, and those in which a function has its
  /// body parsed if parsed code may call it.
  std::set<std::string> WithBodies, WithCalledBodies;
  /// The declarations that have a token at one of these offsets of a file are
  /// parsed too, and those that spell one of these names.
  std::map<std::pair<std::string, uint32_t>, Reach> Focus;
  std::map<std::string, Reach> Sought;
  /// Whether the project's declarations are kept that none of those needs.
  bool KeepsAll = false;
  /// Whether the project's predicates and short functions keep theirs too.
  bool WithHelpers = false;
  /// Whether the project's templates do, for all of their instances. Otherwise
  /// one loses its body after two explicit instances.
  bool WithTemplates = false;
  /// Whether the unit includes a header that is not read.
  bool HasUnreadHeaders = false;
  /// Whether it may see standard headers that it does not include.
  bool WithPreamble = true;
  /// Names that such headers must not be the ones to declare.
  std::vector<std::string> Doubted;
  /// Sorted names that are types, or values, wherever nothing declares them.
  std::vector<std::string> StandInTypes, StandInValues;
  /// Without this, a call of such a value stays an error that shows its name.
  bool WithStandInValues = false;

  /// Clang's names for the warnings that the unit's flags make errors, and
  /// whether the parse is to count them as such.
  std::vector<std::string> FatalWarnings;
  bool WithWarnings = false;

  std::set<WatchedName> Watched;
  std::set<Extractor> Extractors;

  /// The file that \p Path leads to, if that is one of Links.
  std::string realPath(const std::string &Path) const {
    const auto Link = Links.find(Path);
    return Link == Links.end() ? Path : Link->second;
  }
};

struct ParseResult {
  std::vector<CompileError> Errors;
  std::map<WatchedName, NameFate> Fates;
  /// By the name of the Extractor.
  std::map<std::string, std::string> Extracted;
  /// The project's declarations that were not needed, and the names of the
  /// functions whose bodies were skipped.
  LeftOutText LeftOut;
  /// A measure of its time that is the same in each run, in which a second of a
  /// common machine is about a thousand.
  uint64_t Work = 0;
  /// Or ran out of time or memory. Then the rest is empty.
  bool Crashed = false;
  /// Whether that is because it was not run to its end, for lack of time or on
  /// Ctrl-C.
  bool WasCalledOff = false;
  bool LacksStandardHeaders = false;

  /// What \p Function, which the input asked for, made of the tree.
  template <auto Function> auto extracted() const {
    std::invoke_result_t<decltype(Function), clang::ASTContext &> Value{};
    if (const auto It = Extracted.find(Extractor::of<Function>().Name.str());
        It != Extracted.end())
      Unpacker(It->second).get(Value);
    return Value;
  }
};
inline auto fieldsOf(ParseResult &R) {
  return std::tie(R.Errors, R.Fates, R.Extracted, R.LeftOut, R.Work, R.Crashed,
                  R.LacksStandardHeaders);
}

/// \p Preamble is empty, or from precompile(). An extractor's traversal scope
/// leaves it out. The tree is never freed.
ParseResult parse(const ParseInput &Input, llvm::StringRef Preamble);

/// The precompiled form of the input's main file, without function bodies;
/// empty on failure.
std::string precompile(const ParseInput &Input);
/// Whether the headers that \p Preamble was made from, with \p Input, are
/// unchanged.
bool isCurrent(llvm::StringRef Preamble, ParseInput Input);
/// The names that it declares in the global namespace.
llvm::StringSet<> globalsOf(llvm::StringRef Preamble, ParseInput Input);

} // namespace everyflag

#endif
