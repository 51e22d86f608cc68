// A project held in memory, with its build read and its sources indexed.

#ifndef EVERYFLAG_TEST_UNIT_FIXTURE_H
#define EVERYFLAG_TEST_UNIT_FIXTURE_H

#include "model/index/Project.h"

namespace everyflag {

class Fixture {
public:
  /// By name, relative to the project. One of them is the build file.
  explicit Fixture(const std::map<std::string, std::string> &Contents);

  /// Why the build could not be read, or empty.
  std::string Failure;

  IndexedBuild &build() { return *Subject->Builds.front(); }
  Project &project() { return *Subject; }
  /// Each option as `NAME=a|b`, its default first.
  std::vector<std::string> options();
  /// The conditions, as people read them, under which...
  std::string refused();
  std::string built(llvm::StringRef File);
  /// \p Text is as after `-D`.
  std::string defines(llvm::StringRef File, llvm::StringRef Text);
  std::string usesNvcc(llvm::StringRef File);
  /// ...the first place that has \p Text, in any source, is compiled.
  std::string compiled(llvm::StringRef Text);
  /// ...something that was not read touches the command of \p File.
  std::string unread(llvm::StringRef File,
                     Facts Needed = Facts::CompileCommand);
  /// ...it touches the link line of \p Binary, or \p Binary links \p Library.
  std::string unreadLinks(llvm::StringRef Binary);
  std::string links(llvm::StringRef Binary, llvm::StringRef Library);
  std::vector<std::string> skipped();

private:
  std::string inUnits(llvm::StringRef File,
                      llvm::function_ref<Cond(const Flags &)> Holds);
  std::string inBinaries(llvm::StringRef Name,
                         llvm::function_ref<Cond(const Binary &)> Holds);

  std::unique_ptr<Tree> Files;
  std::unique_ptr<Project> Subject;
};

} // namespace everyflag

#endif
