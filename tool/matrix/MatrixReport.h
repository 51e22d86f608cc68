// The result of `matrix`, and the formats that it is printed in.

#ifndef EVERYFLAG_TOOL_MATRIX_MATRIXREPORT_H
#define EVERYFLAG_TOOL_MATRIX_MATRIXREPORT_H

#include "matrix/run/Causes.h"
#include "tool/cli/Commands.h"
#include "llvm/Support/JSON.h"

namespace everyflag {

struct MatrixReport {
  std::vector<CellResult> Cells;
  /// Built only to narrow the causes down.
  std::vector<CellResult> Trials;
  std::vector<Cause> Causes;
  /// `I/N` if it holds one shard.
  std::string Shard;
  /// Tells the shards of one plan from those of another; empty in old reports.
  std::string Plan;
  bool Strict = false;

  /// Whether the cell fails the run.
  bool counts(const CellResult &C) const;
};

void printText(const MatrixReport &R, llvm::raw_ostream &Out);
void printJson(const MatrixReport &R, llvm::raw_ostream &Out);
void printJunit(const MatrixReport &R, llvm::raw_ostream &Out);
void printHtml(const MatrixReport &R, llvm::raw_ostream &Out);

/// The cells as the jobs of a CI system. Fails past its limit.
llvm::Error printGithubMatrix(const MatrixReport &R, llvm::raw_ostream &Out);
/// \p Call is the command to which a job adds its cell.
llvm::Error printGitlabPipeline(const MatrixReport &R, llvm::StringRef Call,
                                llvm::raw_ostream &Out);

/// Jobs to paste into a workflow or, with \p ForGitlab, into .gitlab-ci.yml.
/// They run the cells' own commands, and do not need everyflag.
void printJobs(const MatrixReport &R, bool ForGitlab, llvm::raw_ostream &Out);

/// Prints in \p Format, which is text, json or junit, and gives the verdict.
ExitCode publish(const MatrixReport &R, llvm::StringRef Format);

llvm::Expected<MatrixReport> readReport(const std::string &File);

/// As in `A=ON B=OFF`, quoted for a shell; `defaults` if there are none.
std::string spell(const Settings &Values);
/// The settings of the cell, and its number of GPUs.
std::string label(const CellResult &C);
/// As in "12 of 48 cells fail, all with A=ON".
std::string headline(const Cause &C, const MatrixReport &R);
/// As in "46 passed, 2 failed".
std::string tally(const MatrixReport &R);
/// The reason, with whether it was expected.
std::string remark(const CellResult &C);
/// What `check` had to say of a failed cell; empty if it was not asked.
std::string prediction(const CellResult &C);
/// The cell's log without control characters, its middle cut out if it is long.
std::string excerptOfLog(const CellResult &C);
/// \p Text for HTML or XML.
std::string escaped(llvm::StringRef Text);

} // namespace everyflag

#endif
