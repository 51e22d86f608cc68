#include "matrix/run/Process.h"

#include "model/build/Invocation.h"
#include "model/support/Cache.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include <csignal>
#include <fcntl.h>
#include <future>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

using llvm::StringRef;
namespace fs = llvm::sys::fs;

namespace everyflag {
namespace {

struct Child {
  pid_t Id;
  /// Closing it, as the end of this program does, ends the script's input.
  int Lifeline;
};

/// Starts \p Script in a process group of its own.
llvm::Expected<Child> start(const char *Script, std::vector<std::string> Words,
                            const std::string &Log) {
  int Pipe[2];
  if (pipe2(Pipe, O_CLOEXEC) != 0)
    return llvm::errorCodeToError(llvm::errnoAsErrorCode());
  posix_spawn_file_actions_t Files;
  posix_spawn_file_actions_init(&Files);
  posix_spawn_file_actions_adddup2(&Files, Pipe[0], STDIN_FILENO);
  posix_spawn_file_actions_addopen(&Files, STDOUT_FILENO, Log.c_str(),
                                   O_WRONLY | O_APPEND | O_CREAT, 0666);
  posix_spawn_file_actions_adddup2(&Files, STDOUT_FILENO, STDERR_FILENO);
  posix_spawnattr_t Attributes;
  posix_spawnattr_init(&Attributes);
  posix_spawnattr_setflags(&Attributes, POSIX_SPAWN_SETPGROUP);
  Words.insert(Words.begin(), {"sh", "-c", Script, "sh"});
  std::vector<char *> Pointers(Words.size() + 1);
  llvm::transform(Words, Pointers.begin(), [](auto &W) { return W.data(); });
  pid_t Id = 0;
  const int Problem = posix_spawn(&Id, "/bin/sh", &Files, &Attributes,
                                  Pointers.data(), environ);
  posix_spawn_file_actions_destroy(&Files);
  posix_spawnattr_destroy(&Attributes);
  close(Pipe[0]);
  if (Problem == 0)
    return Child{Id, Pipe[1]};
  close(Pipe[1]);
  return llvm::createFileError(
      Log, std::error_code(Problem, std::generic_category()));
}

int await(pid_t Id) {
  int Status = -1;
  llvm::sys::RetryAfterSignal(-1, waitpid, Id, &Status, 0);
  return Status;
}

} // namespace

llvm::Expected<Ending> execute(const Command &Run, const std::string &Log,
                               std::chrono::steady_clock::time_point Deadline) {
  // TERM comes first because Ninja passes it on to the groups that it makes.
  constexpr const char *Guarded = R"(
    exec 3<&0 </dev/null
    (trap '' TERM; read -r _ <&3; kill -TERM 0; sleep 1; kill -KILL 0) &
    trap : TERM
    printf '$ %s\n' "$1"; shift
    "$@" 3<&-
    status=$?
    kill -KILL $!; wait $! 2>/dev/null
    exit $status)";
  std::vector<std::string> Words{
      Run.Shown.empty()
          ? llvm::join(llvm::map_range(Run.Words, shellQuote), " ")
          : Run.Shown,
      "env", "-C", Run.Folder};
  for (const auto &[Name, Text] : Run.Environment)
    Words.push_back(Name + "=" + Text);
  llvm::append_range(Words, Run.Words);
  auto Started = start(Guarded, std::move(Words), Log);
  if (!Started)
    return Started.takeError();
  auto Status = std::async(std::launch::async, await, Started->Id);
  const bool Late = Status.wait_until(Deadline) == std::future_status::timeout;
  close(Started->Lifeline);
  const bool Succeeded = Status.get() == 0;
  kill(-Started->Id, SIGKILL);
  if (Late)
    return Ending::TimedOut;
  return Succeeded ? Ending::Succeeded : Ending::Failed;
}

llvm::Expected<std::string> outputOf(llvm::ArrayRef<StringRef> Words) {
  const auto Program = llvm::sys::findProgramByName(Words.front());
  if (!Program)
    return llvm::createStringError(Words.front() + " is not installed");
  llvm::SmallString<128> Out, Err;
  for (auto *Path : {&Out, &Err})
    if (const auto Problem = fs::createTemporaryFile("everyflag", "", *Path))
      return llvm::errorCodeToError(Problem);
  const llvm::FileRemover RemoveOut(Out), RemoveErr(Err);
  if (llvm::sys::ExecuteAndWait(*Program, Words, std::nullopt,
                                {StringRef(), Out.str(), Err.str()}) != 0)
    return llvm::createStringError(StringRef(textOf(Err)).split('\n').first);
  return textOf(Out);
}

llvm::Error writeFile(const std::string &Path, StringRef Text) {
  if (const auto Problem =
          fs::create_directories(llvm::sys::path::parent_path(Path)))
    return llvm::createFileError(Path, Problem);
  // A pipe or a device is written to, and must not be replaced.
  if (fs::exists(Path) && !fs::is_regular_file(Path)) {
    std::error_code Problem;
    llvm::raw_fd_ostream Out(Path, Problem);
    if (!Problem) {
      Out << Text;
      Out.close();
      Problem = Out.error();
      Out.clear_error();
    }
    return Problem ? llvm::createFileError(Path, Problem)
                   : llvm::Error::success();
  }
  llvm::SmallString<256> Real;
  return replaceFile(fs::real_path(Path, Real) ? Path : Real.str().str(), Text);
}

std::string textOf(const llvm::Twine &Path) {
  const auto File = llvm::MemoryBuffer::getFile(Path, false, false, true);
  return File ? (*File)->getBuffer().str() : "";
}

llvm::Expected<std::unique_ptr<Scratch>> Scratch::create() {
  llvm::SmallString<128> Made, Real;
  std::error_code Problem = fs::createUniqueDirectory("everyflag", Made);
  if (!Problem)
    Problem = fs::real_path(Made, Real);
  if (Problem)
    return llvm::createStringError("cannot make a temporary folder: " +
                                   Problem.message());
  // With no line to read, this program was killed and its builds are dying.
  auto Started =
      start(R"(read -r _ || sleep 2; chmod -R u+w "$1"; rm -rf "$1")",
            {Real.str().str()}, "/dev/null");
  if (!Started)
    return Started.takeError();
  auto Result = std::make_unique<Scratch>();
  Result->Folder = Real.str();
  Result->Remover = Started->Id;
  Result->Lifeline = Started->Lifeline;
  return Result;
}

Scratch::~Scratch() {
  std::ignore = write(Lifeline, "\n", 1);
  close(Lifeline);
  await(Remover);
}

} // namespace everyflag
