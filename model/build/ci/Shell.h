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
  explicit Shell(Tree &Files) : Folder(Files.root()), Files(Files) {}

  ShellVariables Variables;
  std::vector<BuildCommand> Commands;
  /// The lines that `echo` has written to a file, by the word that names it.
  std::map<std::string, ShellWords> Echoed;
  /// As in Job.
  std::string Unfollowed;

  void runText(llvm::StringRef Text);
  /// Starts a step of a job in \p Start, which is relative to the checkout.
  void startIn(llvm::StringRef Start);
  /// Runs the `RUN` lines that lead to the stage \p Target, or to the last.
  /// Each of \p Arguments is a `NAME=VALUE`.
  void runDockerfile(llvm::StringRef File, llvm::StringRef Target,
                     llvm::ArrayRef<std::string> Arguments);
  /// Hands what was found to \p To.
  void finish(Job &To);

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
  /// \p Path as seen from the working folder; empty if that is not known.
  std::string resolve(llvm::StringRef Path) const;
  void changeFolder(llvm::StringRef Program, llvm::ArrayRef<std::string> Args);
  void record(BuildCommand Command);
  /// Notes that the job builds what its cmake commands have configured.
  void noteBuild();
  /// The file of the project whose path ends like \p Word.
  llvm::StringRef fileNamed(llvm::StringRef Word);
  /// \p Args are those after `docker build`.
  void runDockerBuild(llvm::ArrayRef<std::string> Args);

  /// The working folder, empty if it is not known; and those of `pushd`.
  std::string Folder;
  std::vector<std::string> Pushed;
  bool HasDownloaded = false;
  Tree &Files;
  std::map<std::string, Statement> Functions;
  Jump Pending = Jump::None;
  unsigned Depth = 0;
  uint64_t Steps = 0;
};

/// What `[ ... ]` gives for these words, if they tell.
std::optional<bool> evaluateTest(llvm::ArrayRef<std::string> Words);

/// Nothing unless \p Words, which start with the program, set a build up.
/// Its Source is as the command spells it.
std::optional<BuildCommand> readBuildCommand(llvm::ArrayRef<std::string> Words);

/// Adds the `set(NAME VALUE CACHE ...)` commands of a script for `cmake -C`.
/// False if it has others, which may set anything.
bool readInitialCache(llvm::StringRef Text, Pins &Settings);

/// The tool that \p Words start, if it builds things by rules that are not
/// read.
llvm::StringRef otherBuilderIn(llvm::ArrayRef<std::string> Words);

} // namespace everyflag::ci

#endif
