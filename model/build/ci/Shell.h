// Follows the script of a CI job to its cmake and make commands, and runs
// nothing.
//
//   FLAGS=-DUSE_MPI=ON
//   if [ "$GPU" = cuda ]; then FLAGS="$FLAGS -DUSE_CUDA=ON"; fi
//   ./ci/build.sh $FLAGS      # is followed, if it is in the project
//
// Other programs are taken to succeed. An `if` whose test only the machine
// could answer takes its `else`.

#ifndef EVERYFLAG_MODEL_BUILD_CI_SHELL_H
#define EVERYFLAG_MODEL_BUILD_CI_SHELL_H

#include "model/build/ci/Job.h"
#include "model/build/ci/Script.h"
#include "model/build/ci/ShellVariables.h"

namespace everyflag::ci {

class Shell {
public:
  explicit Shell(Tree &Files) : Files(Files) {}

  ShellVariables Variables;
  std::vector<BuildCommand> Commands;
  /// The lines that `echo` has written to a file, by the word that names it.
  std::map<std::string, ShellWords> Echoed;

  void runText(llvm::StringRef Text);

private:
  /// Whether a command succeeds; nothing if that is not known.
  using Status = std::optional<bool>;
  enum class Jump : uint8_t { None, Continue, Break, Return, Exit };

  Status run(const Statement &S);
  Status runCase(const Statement &S);
  /// False once the loop ends.
  bool runTurn(const Statement &Body);
  Status runSimple(const Statement &S);
  /// Takes the assignments off the front of \p Words.
  void assign(llvm::ArrayRef<std::string> &Words);
  Status runProgram(llvm::ArrayRef<std::string> Words);
  void runFile(llvm::StringRef Path, ShellWords Arguments, bool IsSourced);
  /// The script of the project that \p Word names, from whichever folder.
  llvm::StringRef scriptNamed(llvm::StringRef Word);

  Tree &Files;
  std::map<std::string, Statement> Functions;
  Jump Pending = Jump::None;
  unsigned Depth = 0;
  uint64_t Steps = 0;
};

/// What `[ ... ]` gives for these words, if they tell.
std::optional<bool> evaluateTest(llvm::ArrayRef<std::string> Words);

/// Nothing unless \p Words, which start with the program, set a build up.
std::optional<BuildCommand> readBuildCommand(llvm::ArrayRef<std::string> Words);

} // namespace everyflag::ci

#endif
