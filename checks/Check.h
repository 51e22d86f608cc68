// A check with the text that explains it, and the list of all checks.

#ifndef EVERYFLAG_CHECKS_CHECK_H
#define EVERYFLAG_CHECKS_CHECK_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <vector>

namespace everyflag {

class Context;

/// A reason to drop a suspect. `explain` lists those of a check, and `why`
/// names the one that dropped a suspect on a line. Each has a test.
struct Exemption {
  llvm::StringRef Name;
  /// One sentence that says when it applies, and why that is no fault.
  llvm::StringRef Reason;
};

/// The step of a build, or of a run, that a check's findings break.
enum class Breakage : uint8_t { Compiling, Linking, Running };

/// How near to its cause a check sees a fault. Of two findings on one line, the
/// one that is earlier here is the cause of the other, which is dropped.
enum class Directness : uint8_t {
  Unranked, ///< It neither drops another in this way, nor is dropped.
  WrongCompiler,
  UntranslatedFile,
  RemovedName,
  ForeignName,
  UndeclaredName,
  UndefinedSymbol,
  UnlinkedLibrary,
  AnyError,
};

struct Check {
  llvm::StringRef Id;
  /// One line that completes "It finds ...".
  llvm::StringRef Finds;
  /// Why that matters, and how to fix it.
  llvm::StringRef Details;
  llvm::StringRef Bad, Good;
  void (*Run)(Context &);
  /// Those that do run in one process, where they share parses. The others run
  /// beside it.
  bool AsksClang = false;
  Breakage Breaks = Breakage::Compiling;
  Directness Sees = Directness::Unranked;
  /// Whether its findings hold however a file that no target builds is
  /// compiled.
  bool HoldsOutsideBuild = false;
  /// Besides those that all checks share.
  std::vector<const Exemption *> Exemptions = {};

  /// Whether its findings stop a build, whichever SDK that has.
  bool findsBuildFailures() const {
    return Sees != Directness::Unranked && Sees != Directness::RemovedName;
  }
};

/// Each check's file defines one of these.
struct Registration {
  explicit Registration(const Check &C);
};

/// Sorted by id.
llvm::ArrayRef<Check> allChecks();
/// \p Id has to be a check's.
const Check &checkWithId(llvm::StringRef Id);

/// Its page of the manual.
std::string asMarkdown(const Check &C);
std::string asMarkdown(llvm::ArrayRef<const Exemption *> Exemptions);

} // namespace everyflag

#endif
