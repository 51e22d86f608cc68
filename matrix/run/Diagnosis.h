// Tells a fault of the project, which fails a cell, from a lack of the machine,
// which skips it.

#ifndef EVERYFLAG_MATRIX_RUN_DIAGNOSIS_H
#define EVERYFLAG_MATRIX_RUN_DIAGNOSIS_H

#include "matrix/plan/Needs.h"
#include "matrix/run/Folders.h"
#include "matrix/run/Log.h"
#include "matrix/run/Result.h"
#include "matrix/run/Toolchains.h"

namespace everyflag {

/// A proxy that no tool can use, and whose name shows in their complaints.
inline constexpr llvm::StringLiteral OfflineProxy =
    "http://everyflag-is-offline:-1";

struct Diagnosis {
  Project &Subject;
  Space &Cells;
  const Needs &Needed;
  const Toolchains &Tools;
  const Folders &In;
  /// The cell, on a machine that accepts it.
  const Configuration &Values;
  /// Whether its tests have the GPUs that were asked for.
  bool IsSimulated = false;

  /// Why the cell cannot be tried at all, if so.
  std::optional<std::string> obstacle(const Cell &C) const;
  /// \p Log is what a step printed that did not succeed.
  Outcome ofFailure(Stage Step, llvm::StringRef Log) const;
  /// Why a cell that built is not the one that was asked for, if so. \p Absent
  /// are the dependencies that CMake did not find.
  std::optional<std::string>
  shortfall(llvm::ArrayRef<std::string> Absent) const;

private:
  Place locate(const LoggedError &E) const;
  std::string describe(const LoggedError &E) const;
  std::optional<std::string> lack(const LoggedError &E, Stage Step) const;
  std::optional<std::string> absentHeader(const std::string &Header) const;
  std::optional<std::string> tooOld(const LoggedError &E) const;
  Outcome ofTests(llvm::StringRef Log) const;
};

} // namespace everyflag

#endif
