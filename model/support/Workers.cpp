#include "model/support/Workers.h"

#include "model/support/Limits.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Threading.h"
#include "llvm/Support/raw_ostream.h"
#include <array>
#include <csignal>
#include <fcntl.h>
#include <fstream>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace everyflag {

using llvm::sys::RetryAfterSignal;

void confine(unsigned Seconds) {
  // LLVM's handlers would print a trace, and remove the parent's files.
  for (int Signal = 1; Signal < NSIG; ++Signal)
    std::signal(Signal, SIG_DFL);
  dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
  uint64_t Pages = 0;
  std::ifstream("/proc/self/statm") >> Pages;
  const uint64_t Bytes =
      (Pages * getpagesize()) + (limit(Limit::ParseMebibytes) << 20);
  for (const auto &[Resource, Most] : {std::pair(RLIMIT_CORE, uint64_t{0}),
                                       {RLIMIT_CPU, Seconds},
                                       {RLIMIT_AS, Bytes}}) {
    const rlimit Bound{Most, Most};
    setrlimit(Resource, &Bound);
  }
}

JobSlots::JobSlots(unsigned Count) {
  if (pipe2(Ends.data(), O_NONBLOCK | O_CLOEXEC) == 0)
    for (Count = llvm::hardware_concurrency(Count).compute_thread_count();
         Count > 1; --Count)
      giveBack();
}

JobSlots::~JobSlots() { llvm::for_each(Ends, close); }

bool JobSlots::take() {
  char Token = 0;
  return read(Ends[0], &Token, 1) == 1;
}

void JobSlots::giveBack() { std::ignore = write(Ends[1], "+", 1); }

Workers::~Workers() {
  while (!Running.empty())
    listen(-1);
}

void Workers::start(llvm::function_ref<std::string()> Job, Receiver Receive) {
  while (!Running.empty() && !Free.take())
    listen(Free.descriptor());
  std::array<int, 2> Ends{-1, -1};
  const pid_t Parent = getpid(), Id = pipe(Ends.data()) == 0 ? fork() : -1;
  if (Id == 0) {
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != Parent)
      _exit(1);
    llvm::raw_fd_ostream Out(Ends[1], false, true);
    Out << Job();
    _exit(Out.has_error());
  }
  close(Ends[1]);
  if (Id > 0) {
    Running.push_back({Id, Ends[0], std::move(Receive)});
    return;
  }
  close(Ends[0]);
  Receive(std::nullopt);
}

void Workers::cancel() {
  for (const Child &C : Running)
    kill(C.Id, SIGKILL);
  while (!Running.empty())
    listen(-1);
}

bool Workers::listen(int Also, int Milliseconds) {
  std::vector<pollfd> Pipes;
  Pipes.reserve(Running.size() + 1);
  for (const Child &C : Running)
    Pipes.push_back({C.Pipe, POLLIN, 0});
  Pipes.push_back({Also, POLLIN, 0});
  RetryAfterSignal(-1, poll, Pipes.data(), Pipes.size(), Milliseconds);
  size_t Left = Running.size();
  for (auto [C, State] : llvm::zip(Running, Pipes)) {
    if (State.revents == 0)
      continue;
    std::array<char, 1 << 16> Buffer;
    if (const ssize_t Size =
            RetryAfterSignal(-1, read, C.Pipe, Buffer.data(), Buffer.size());
        Size > 0) {
      C.Output.append(Buffer.data(), Size);
      continue;
    }
    close(std::exchange(C.Pipe, -1));
    int Status = -1;
    RetryAfterSignal(-1, waitpid, C.Id, &Status, 0);
    if (--Left > 0)
      Free.giveBack();
    C.Receive(Status == 0 ? std::optional(std::move(C.Output)) : std::nullopt);
  }
  llvm::erase_if(Running, [](const Child &C) { return C.Pipe < 0; });
  return Pipes.back().revents != 0;
}

} // namespace everyflag
