// Child processes and a scratch folder, none of which outlives this program,
// however it ends.

#ifndef EVERYFLAG_MATRIX_RUN_PROCESS_H
#define EVERYFLAG_MATRIX_RUN_PROCESS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <chrono>
#include <map>

namespace everyflag {

struct Command {
  std::vector<std::string> Words;
  std::string Folder;
  /// Added to this program's own.
  std::map<std::string, std::string> Environment;
  /// What the log shows for it, if not its words.
  std::string Shown = {};
};

enum class Ending : uint8_t { Succeeded, Failed, TimedOut };

/// Appends the command and all that it prints to the file \p Log.
llvm::Expected<Ending> execute(const Command &Run, const std::string &Log,
                               std::chrono::steady_clock::time_point Deadline);

/// What \p Words print; if they fail, an error with their complaint.
llvm::Expected<std::string> outputOf(llvm::ArrayRef<llvm::StringRef> Words);

/// Replaces the file at once, or not at all. Makes its folder.
llvm::Error writeFile(const std::string &Path, llvm::StringRef Text);
/// Empty if it cannot be read.
std::string textOf(const llvm::Twine &Path);

class Scratch {
public:
  static llvm::Expected<std::unique_ptr<Scratch>> create();
  ~Scratch();

  std::string Folder;

private:
  int Remover = 0, Lifeline = -1;
};

} // namespace everyflag

#endif
