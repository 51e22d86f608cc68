// A project held in memory, with its build read and its sources indexed.

#ifndef EVERYFLAG_TEST_UNIT_FIXTURE_H
#define EVERYFLAG_TEST_UNIT_FIXTURE_H

#include "model/index/Project.h"

namespace everyflag {

/// By name, relative to the project.
using FileTexts = std::map<std::string, std::string>;

/// The project is at /p.
std::unique_ptr<Tree> treeOf(const FileTexts &Contents);

/// Sets a limit for as long as it lives.
class TemporaryLimit {
public:
  TemporaryLimit(Limit Id, uint64_t Value) : Id(Id), Before(limit(Id)) {
    setLimit(Id, Value);
  }
  ~TemporaryLimit() { setLimit(Id, Before); }
  TemporaryLimit(const TemporaryLimit &) = delete;
  TemporaryLimit &operator=(const TemporaryLimit &) = delete;

private:
  Limit Id;
  uint64_t Before;
};

class Fixture {
public:
  /// One of the files is the build file.
  explicit Fixture(const FileTexts &Contents);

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
