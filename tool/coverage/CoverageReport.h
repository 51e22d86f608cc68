// The result of `coverage`, and the formats that it is printed in.

#ifndef EVERYFLAG_TOOL_COVERAGE_COVERAGEREPORT_H
#define EVERYFLAG_TOOL_COVERAGE_COVERAGEREPORT_H

#include "matrix/coverage/Holes.h"
#include "tool/check/Report.h"

namespace everyflag {

struct LineCounts {
  size_t Compiled = 0, Missed = 0, Undecided = 0;

  /// Undecided lines count neither way.
  size_t decided() const { return Compiled + Missed; }
  double percent() const {
    return decided() == 0 ? 100
                          : 100.0 * static_cast<double>(Compiled) /
                                static_cast<double>(decided());
  }
  LineCounts &operator+=(const LineCounts &Other);
};

struct CoverageReport {
  /// Lines of code of one arm that follow one another.
  struct Stretch {
    const ArmLines *Of;
    std::vector<unsigned> Lines;
    /// For a hole, an index into Holes.
    std::optional<size_t> Hole;
  };
  struct File {
    const SourceFile *Source;
    std::vector<Stretch> Stretches;
    LineCounts Counts;
  };
  /// All that one remedy would reach.
  struct Hole {
    Remedy Needs;
    size_t Lines = 0;
    struct Part {
      Place First;
      size_t Lines;
      /// Whether no job compiles any line of the file.
      bool IsWholeFile;
    };
    /// One for each file, the largest first.
    std::vector<Part> Parts = {};
  };

  /// Counts only the lines for which \p IsAsked holds.
  CoverageReport(
      Project &Subject, const LineCoverage &Lines,
      llvm::function_ref<bool(const std::string &, unsigned)> IsAsked);

  std::string Root, MainBuild;
  const CoverageJobs &Jobs;
  std::vector<File> Files;
  /// The largest first.
  std::vector<Hole> Holes;
  LineCounts Total;
  /// By the index of the job.
  std::vector<size_t> LinesOfJob;
  std::vector<size_t> SpareJobs;
  std::vector<UnsetOption> Unset;
  /// Whether it has only the lines of a change.
  bool OfChange = false;

  /// As in "USE_MPI=ON" or "no target builds the file".
  std::string title(const Hole &H) const;
  /// As in "6 jobs compile 91.2% of the code".
  std::string summary() const;
  /// What to say of a stretch that is a hole.
  std::string annotation(const Stretch &S) const;
};

/// With \p Everything, no list is cut short.
void printText(const CoverageReport &R, bool Everything,
               llvm::raw_ostream &Out);
void printJson(const CoverageReport &R, llvm::raw_ostream &Out);
void printLcov(const CoverageReport &R, llvm::raw_ostream &Out);
void printCobertura(const CoverageReport &R, llvm::raw_ostream &Out);
/// Workflow commands that make annotations.
void printGithub(const CoverageReport &R, llvm::raw_ostream &Out);
void printHtml(const CoverageReport &R, llvm::ArrayRef<Reported> Findings,
               llvm::raw_ostream &Out);

} // namespace everyflag

#endif
