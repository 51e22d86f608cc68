// Runs Clang, in this process, on a unit that is held in memory.

#ifndef EVERYFLAG_MODEL_VERIFY_PARSE_H
#define EVERYFLAG_MODEL_VERIFY_PARSE_H

#include "model/build/BuildModel.h"

namespace clang {
class ASTContext;
class SourceLocation;
class SourceManager;
} // namespace clang

namespace everyflag {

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
  /// The files whose function bodies are parsed.
  llvm::StringSet<> WithBodies;
  /// In other files, the offsets between which they are.
  std::multimap<std::string, std::pair<uint32_t, uint32_t>> Focus;
  /// Whether the project's predicates and short functions keep theirs too.
  bool WithHelpers = false;
  /// Whether a template keeps its body after two explicit instances.
  bool AllInstances = false;
  /// Whether it may see standard headers that it does not include.
  bool WithPreamble = true;
  /// Names that such headers must not be the ones to declare.
  std::vector<std::string> Doubted;
};

struct CompileError {
  std::string File;
  /// Where the text stands in the file, or the macro that expands to it.
  uint32_t Offset;
  std::string Message;
  bool IsSyntax = false;
  /// Whether Clang makes an error of what other compilers let pass.
  bool IsStrictness = false;

  bool operator==(const CompileError &) const = default;
};

struct ParseResult {
  std::vector<CompileError> Errors;
  /// Or ran out of time or memory.
  bool Crashed = false;
  bool LacksStandardHeaders = false;
  /// What an Extractor made of the tree.
  std::string Extracted;
};

using Inspector = llvm::function_ref<void(clang::ASTContext &)>;

/// \p Preamble is empty, or from precompile(). The tree's traversal scope
/// leaves it out. The tree is never freed.
ParseResult parse(const ParseInput &Input, llvm::StringRef Preamble,
                  Inspector Inspect);

/// The precompiled form of the input's main file, without function bodies;
/// empty on failure.
std::string precompile(const ParseInput &Input);
/// Whether the headers that \p Preamble was made from, with \p Input, are
/// unchanged.
bool isCurrent(llvm::StringRef Preamble, ParseInput Input);
/// The names that it declares in the global namespace.
llvm::StringSet<> globalsOf(llvm::StringRef Preamble, ParseInput Input);

/// The file that \p At is in, as ParseInput names it.
std::string pathOf(const clang::SourceManager &Sources,
                   clang::SourceLocation At);

} // namespace everyflag

#endif
