// What is known of other projects' packages, from packages.toml and from the
// rows that a project adds in its settings.
//
//   packageOfTarget("roc::hipblas")->Name       hipblas
//   isFoundBy("hipblas", "hip")                 true: its config finds hip
//   flagsBroughtBy("OpenMP::OpenMP_CXX")        -fopenmp
//   headerMayDeclare("mpi.h", "flushQueue")     false

#ifndef EVERYFLAG_MODEL_PACKAGES_PACKAGE_H
#define EVERYFLAG_MODEL_PACKAGES_PACKAGE_H

#include "model/packages/Api.h"
#include <map>
#include <string>
#include <vector>

namespace everyflag {

/// Patterns as the shell has them.
struct Globs : std::vector<std::string> {
  bool match(llvm::StringRef Text) const;
  bool matchAnyCase(llvm::StringRef Text) const;
};

/// docs/packages.md explains each member, under the name of its key.
struct Package {
  std::string Name;
  std::optional<Vendor> Sdk;
  Globs Aliases, Headers, Names, Macros, Libraries, Targets, Variables, Finds,
      Components;
  bool OnlyTheseNames = false;
  /// By a pattern for a library, a target or a variable.
  std::map<std::string, Globs> Brings;
  /// By a library of api.tsv: the linker's flag, and then CMake's target.
  std::map<std::string, Globs> Api;

  bool isNamed(llvm::StringRef Text) const;
  /// Whether it may find, and link, packages that its row does not list.
  bool mayBringAny() const { return llvm::is_contained(Finds, "*"); }
};

/// The project's own rows come first.
llvm::ArrayRef<const Package *> packages();
/// Replaces the rows of the project that was opened before.
void setProjectPackages(llvm::ArrayRef<Package> Rows);

/// Each of these gives null if no row fits. Only a header's case counts.
const Package *packageNamed(llvm::StringRef Name);
const Package *packageOfTarget(llvm::StringRef Target);
const Package *packageOfHeader(llvm::StringRef Spelling);
/// \p Item is a target, a variable, or a library as `-l` would name it.
const Package *packageOfLinkItem(llvm::StringRef Item);

/// Whether looking for \p Found is known to find \p Wanted too.
bool isFoundBy(llvm::StringRef Found, llvm::StringRef Wanted);
/// Whether all that this package or link item brings is in the table.
bool isFullyKnown(llvm::StringRef NameOrItem);
std::vector<llvm::StringRef> flagsBroughtBy(llvm::StringRef Item);

/// For a library as api.tsv names it. The target is its name if it has none.
std::string linkFlagOf(llvm::StringRef Library);
std::string importedTargetOf(llvm::StringRef Library);
/// The reverse of linkFlagOf(), for a flag that starts with `-l`.
llvm::StringRef libraryOfFlag(llvm::StringRef Flag);

/// Whether the table lists \p Word among the names of that header.
bool headerDeclares(llvm::StringRef Spelling, llvm::StringRef Word);
/// False only if the table lists all names of that header, and not \p Word.
bool headerMayDeclare(llvm::StringRef Spelling, llvm::StringRef Word);

/// Whether the table lists all names of that header. Such a one is for C, so it
/// brings no header of the C++ library either.
bool isKnownWhole(llvm::StringRef Spelling);

} // namespace everyflag

#endif
