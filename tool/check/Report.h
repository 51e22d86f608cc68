// The result of `check`, and the formats that it is printed in.

#ifndef EVERYFLAG_TOOL_CHECK_REPORT_H
#define EVERYFLAG_TOOL_CHECK_REPORT_H

#include "checks/Suspect.h"
#include "llvm/Support/raw_ostream.h"

namespace everyflag {

/// What a finding is known by when lines move.
struct FindingKey {
  std::string File, Check, Subject;
  /// The line, with one space for each run of white space.
  std::string Code;
  auto operator<=>(const FindingKey &) const = default;
};

/// What `--verify` made of a finding that it did not refute.
enum class Trial : uint8_t { None, Reproduced, NotBuildable };

/// A finding with all that printing it takes.
struct Reported : Finding {
  /// The text of its line, and the shell command that shows it; or empty.
  std::string Line, Command;
  FindingKey Known;
  Trial Tried;
  /// The tool's own words, or why it cannot be built here.
  std::string TrialDetail;

  /// \p Where's column in characters, where a column counts bytes.
  unsigned characterAt(unsigned Column) const;
};

/// How far a run got.
struct Coverage {
  /// The arms of the project's own files. One is read if a target builds its
  /// file and its test could be evaluated, and compiled if Clang parsed all of
  /// it.
  uint64_t TotalArms = 0, ReadArms = 0, CompiledArms = 0;
  /// Those of the read arms that have a suspect which is left open.
  uint64_t OpenArms = 0;
  uint64_t VerifiedSuspects = 0, OpenSuspects = 0;

  /// What `--min-checked` counts.
  uint64_t settledArms() const { return ReadArms - OpenArms; }
  Coverage &operator+=(const Coverage &Other);
};

struct Report {
  std::vector<Reported> Findings;
  std::vector<Unchecked> Skipped;
  Coverage Done;
  /// For `why`: the suspects on its line that are not reported, and whether
  /// Clang parsed that line.
  std::set<Dismissal> Dismissed;
  bool CompiledWatchedLine = false;
  /// How many findings a baseline hid, and its entries that matched none.
  size_t Hidden = 0;
  std::vector<FindingKey> Stale;
  size_t Fixed = 0;
  /// How many findings `--verify` dropped; nothing without that flag.
  std::optional<size_t> Refuted;

  /// Errors before warnings, and then by the distance from a trusted
  /// configuration. Those of one check with one witness stay together.
  void putLikeliestFirst();
  /// Of the findings that share a cause, keeps the first of the most severe,
  /// and names the others in its notes.
  void mergeRepeats();
  void append(Report Other);
  /// Whether a finding is at least as severe as \p Least.
  bool hasFaults(Severity Least) const;
  /// One entry for each limit that was reached, in place of all that it cost.
  std::vector<Unchecked> limitsReached() const;
};

struct TextStyle {
  /// Whether all unchecked items are listed, and not only the first few.
  bool Everything = false;
  /// Whether a finding like the one before it gets one line.
  bool Groups = false;
  bool OfChange = false;
};
void printText(const Report &R, TextStyle Style, llvm::raw_ostream &Out);
void printSummary(const Report &R, llvm::raw_ostream &Out);
void printJson(const Report &R, llvm::raw_ostream &Out);
void printSarif(const Report &R, llvm::raw_ostream &Out);
/// Workflow commands that make annotations.
void printGithub(const Report &R, llvm::raw_ostream &Out);
/// A Code Quality report.
void printGitlab(const Report &R, llvm::raw_ostream &Out);

/// Whether one check finds both with the same options, so that they likely have
/// one cause.
bool areAlike(const Finding &A, const Finding &B);
/// The message with its notes and its command, a line each.
std::string fullMessage(const Reported &F);
/// One for each finding. They differ, and stay the same when lines move.
std::vector<std::string> fingerprintsOf(const Report &R);

} // namespace everyflag

#endif
