// The things that checks ask Clang about. Each is confirmed by a diagnostic's
// id or by the tree, and refuted only by something that is there to see.

#ifndef EVERYFLAG_MODEL_VERIFY_CLAIMS_H
#define EVERYFLAG_MODEL_VERIFY_CLAIMS_H

#include "model/verify/Question.h"

namespace everyflag {

using ClaimPtr = std::shared_ptr<const Claim>;

/// Some uses of one name in one file.
struct NameInFile {
  const SourceFile *File;
  Name Word;
  /// Of the name, or of the macro that expands to it.
  std::vector<uint32_t> Offsets;

  NameInFile(const SourceFile &File, Name Word, std::vector<uint32_t> Offsets)
      : File(&File), Word(Word), Offsets(std::move(Offsets)) {}
  NameInFile(const SourceFile &File, const Token &At)
      : NameInFile(File, At.Word, {At.Offset}) {}
  NameInFile(const SourceFile &File, const Mention &M)
      : NameInFile(File, M.Word, {M.At->Offset}) {}
};

/// Lookup finds nothing for one of the uses. If \p MayBeMacro, any error after
/// it on its line will do. If \p IsScoped, it is a local or a member, which a
/// precompiled standard header must not be the one to declare.
ClaimPtr undeclaredName(const NameInFile &Uses, bool MayBeMacro = false,
                        bool IsScoped = false);

/// The scope of this declaration has its name already.
ClaimPtr redeclaredName(const NameInFile &Declaration);

/// \p File has a syntax error that its control has not. If \p HasControl is
/// false it has to be about a brace, since no absent header causes those.
ClaimPtr unbalancedBrackets(const SourceFile &File, bool HasControl);

/// Nothing reads this declaration. The detail is SomeCompilersOnly if they
/// differ on whether to say so.
ClaimPtr unusedName(NameIndex &Names, const NameInFile &Declaration);
inline constexpr llvm::StringLiteral SomeCompilersOnly = "some compilers";

/// The name is this field of an SDK's struct, or is called with this kind of
/// argument.
ClaimPtr usedAs(const NameInFile &Use, const ApiName &Row);

/// The unit's object file needs the function or variable that is named here, of
/// the class or namespace \p Owner. The detail is its signature.
ClaimPtr neededSymbol(const NameInFile &Use, Name Owner);

/// The unit's object file has the symbol \p Word with this signature.
ClaimPtr definedSymbol(llvm::StringRef Word, std::string Signature);

/// The unit's object file has this definition, and no other may. The detail is
/// its signature.
ClaimPtr strongDefinition(const NameInFile &Definition);

/// The unit's object file calls a function of the vendors' \p Library from one
/// of the project's own files. The detail is the function's name.
ClaimPtr calledLibrary(Project &Subject, IndexedBuild &Build,
                       const Compilation &Unit, llvm::StringRef Library);

struct WholeFiles {
  std::set<std::string> Paths;
  /// Whether the unit is to see only the standard headers that it includes.
  bool WithRealIncludes = false;
  /// Whether the warnings count that its flags make errors.
  bool WithWarnings = false;
  /// Whether it also sees the system's headers that an unread one may bring.
  bool WithPosix = false;
  /// Whether the other files keep the declarations that these do not need.
  bool WithAllDeclarations = false;
};
/// The functions of \p Files and all templates are parsed. Every parse that
/// ends confirms it.
ClaimPtr compiledFiles(WholeFiles Files, std::vector<WatchedName> Watched = {});

/// For a check that wants the whole result: every parse that ends confirms it.
ClaimPtr wholeParse(std::function<void(ParseInput &)> Prepare);

} // namespace everyflag

#endif
