// The functions of a project as its tokens show them, and who names whom.
//
//   void Pool::grow(Queue &queue) { queue.reserve(64); }
//
// `grow` is a routine of the class Pool, with a mention of `reserve`. By the
// declaration of `queue`, that means Queue::reserve. This needs no parse, so it
// covers all files, and code whose headers are absent too. It is a guess.

#ifndef EVERYFLAG_MODEL_DEVICE_ROUTINES_H
#define EVERYFLAG_MODEL_DEVICE_ROUTINES_H

#include "model/index/Names.h"
#include "llvm/ADT/SetVector.h"

namespace everyflag {

/// Positions are indices into SourceFile::Code.
struct Routine {
  Routine(const SourceFile &File, const Outline &Shape, const Region &Extent);

  const SourceFile *File;
  const Outline *Shape;
  Region Extent;
  /// The parentheses around its parameters.
  uint32_t Open, Close;
  /// Whether it is in a test, an example or a benchmark.
  bool IsClient = false;

  Name name() const { return Extent.Function; }
  const Token &at(uint32_t Position) const { return File->token(Position); }
  Place place(uint32_t Position) const {
    return File->place(at(Position).Offset);
  }
  /// The bracket that closes the one at \p Position; else \p Position.
  uint32_t closer(uint32_t Position) const;
  bool isDestructor() const { return at(Extent.Begin - 1).is(tok::tilde); }
  bool isConstructor() const {
    return Extent.Function == Extent.Class && !isDestructor();
  }
  /// Whether \p Keyword, such as `static`, stands before its name.
  bool isMarked(llvm::StringRef Keyword) const;
  /// Its parameters and locals.
  llvm::ArrayRef<Declaration> variables() const;
  /// The parameter or local that the name at \p Position means, or null.
  const Declaration *variableAt(uint32_t Position) const;
  /// The `;` or the closing bracket that ends what starts at \p Position.
  uint32_t endOfStatement(uint32_t Position) const;
};

/// A use of a function's name.
struct NameSite {
  const SourceFile *File;
  /// Null outside a function.
  const Routine *In;
  uint32_t Position;
  /// Whether the name is in the macro at that position.
  bool IsInMacro = false;
};

/// A site that may mean one given routine.
struct Caller : NameSite {
  /// Otherwise the function is handed on as a value.
  bool IsCall = true;
  /// Whether it cannot well mean another function than this or an overload.
  bool IsSure = true;
};

class Routines {
public:
  Routines(Sources &Project, NameIndex &Names,
           llvm::function_ref<bool(const SourceFile &)> Wanted);

  Sources &Project;
  NameIndex &Names;

  llvm::ArrayRef<Routine> all() const { return All; }
  llvm::ArrayRef<const Routine *> named(Name Word) const;
  /// The one around \p Where, or null.
  const Routine *around(const Place &Where) const;
  /// The uses of a function's or a class's name.
  llvm::ArrayRef<NameSite> sitesOf(Name Word) const;
  llvm::ArrayRef<Caller> callersOf(const Routine &Callee);
  /// The identifiers that \p Macro expands to in any of its definitions, with
  /// `<<` for a launch. Empty if it is no macro.
  llvm::ArrayRef<Name> expansionOf(Name Macro);
  /// Whether a name in the body of \p Function, or in its macros, is wanted.
  bool mentions(const Routine &Function, llvm::function_ref<bool(Name)> Wanted);

private:
  void addSites(const SourceFile &File, llvm::ArrayRef<Routine> Inside);
  void resolve(const NameSite &Site, Name Word);
  /// False if the site surely means none of \p Candidates.
  bool narrowMember(const NameSite &Site,
                    std::vector<const Routine *> &Candidates, bool &IsSure);
  bool isValue(const NameSite &Site, Name Word);

  std::vector<Routine> All;
  llvm::StringMap<llvm::ArrayRef<Routine>> ByPath;
  llvm::DenseMap<Name, std::vector<const Routine *>> ByName;
  llvm::DenseMap<Name, std::vector<NameSite>> Sites;
  llvm::DenseSet<Name> Resolved;
  std::map<const Routine *, std::vector<Caller>> Callers;
  std::map<Name, std::vector<Name>> Expansions;
};

inline bool selectsAnyDevice(const Sources &Project) {
  return Project.Words.hasSeen("cudaSetDevice") ||
         Project.Words.hasSeen("hipSetDevice");
}

/// Whether \p Path, which is relative, is that of a test, an example or a
/// benchmark.
bool isClientPath(llvm::StringRef Path);

/// The tokens are C++'s, in which `<<<` is two. \p T is not the last one.
inline bool opensLaunch(const Token &T) {
  return T.is(tok::lessless) && (&T)[1].is(tok::less);
}

} // namespace everyflag

#endif
