// `--stage=syntax`: runs the front ends of the real compilers on the units that
// differ between cells, and on each form of a unit only once.

#ifndef EVERYFLAG_MATRIX_RUN_SYNTAXSTAGE_H
#define EVERYFLAG_MATRIX_RUN_SYNTAXSTAGE_H

#include "matrix/run/CompileCommands.h"
#include "matrix/run/Folders.h"
#include "matrix/run/Process.h"
#include "matrix/run/UnitSignatures.h"
#include <mutex>

namespace everyflag {

class SyntaxStage {
public:
  /// Adds \p C to the cells between which a unit has to differ. The defaults
  /// are always one of them.
  void compare(Space &Cells, const Cell &C);

  struct Work {
    const Folders *In;
    const BuildModel *Model;
    /// Each with a key, which is the same where the compiler sees the same.
    std::vector<std::pair<std::string, UnitCommand>> Units = {};
    size_t Alike = 0;
    /// Why the commands cannot stand in for the build, if so.
    std::string Obstacle = {};
  };
  /// What \p C has to compile of \p Commands. This and compare() ask the model,
  /// so they are for one thread at a time.
  Work workOf(Space &Cells, const Cell &C, const Folders &In,
              std::vector<UnitCommand> Commands);

  struct Verdict {
    Ending End = Ending::Succeeded;
    std::string Log;
    bool NeedsRealBuild = false;
  };
  /// Stops at the first unit that fails. The commands get the environment of
  /// \p Like, and write to the file \p Log.
  llvm::Expected<Verdict> run(const Work &Wanted, Command Like,
                              const std::string &Log,
                              std::chrono::steady_clock::time_point Deadline);

private:
  struct OfBuild {
    explicit OfBuild(Space &Cells) : Signatures(Cells) {}
    UnitSignatures Signatures;
    /// The sources that all cells so far have alike.
    std::map<std::string, UnitSignature> Alike;
  };
  struct Result {
    std::mutex Compiling;
    std::optional<Ending> End;
    /// With the user's folder in place of the copy.
    std::string Output;
  };

  std::map<const Space *, OfBuild> Builds;
  std::mutex Guard;
  std::map<std::string, Result> Results;
};

} // namespace everyflag

#endif
