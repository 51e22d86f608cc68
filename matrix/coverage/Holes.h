// What it would take to compile the code that no job does.

#ifndef EVERYFLAG_MATRIX_COVERAGE_HOLES_H
#define EVERYFLAG_MATRIX_COVERAGE_HOLES_H

#include "matrix/coverage/LineCoverage.h"
#include "matrix/plan/Space.h"

namespace everyflag {

struct Remedy {
  enum Form : uint8_t {
    Options,  ///< A job on Linux with other options.
    Machine,  ///< Another platform, compiler or library, or a macro by hand.
    NoTarget, ///< No build has the file.
    Dead,     ///< No configuration has the arm.
  };
  Form Kind;
  /// As in `USE_CUDA=ON platform=Windows`.
  std::string Text = {};
  /// The top file of the build that it is for.
  std::string Build = {};
  auto operator<=>(const Remedy &) const = default;
};

class RemedyFinder {
public:
  explicit RemedyFinder(const LineCoverage &Lines) : Lines(Lines) {}

  /// The fewest changes to the defaults that compile \p Hole.
  Remedy remedyFor(const ArmLines &Hole);

private:
  class ForBuild;

  const LineCoverage &Lines;
  std::map<IndexedBuild *, std::shared_ptr<ForBuild>> Builds;
};

struct UnsetOption {
  const BuildModel *Build;
  const Option *Which;
  /// For a list of words, the words that no job has in it.
  std::vector<std::string> Values;
};

/// The values that some valid configuration has and no job does, in the builds
/// that a job sets up.
std::vector<UnsetOption> findUnsetOptions(Project &Subject,
                                          const CoverageJobs &Jobs);

} // namespace everyflag

#endif
