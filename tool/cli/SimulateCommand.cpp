#include "matrix/run/Simulation.h"
#include "tool/Terminal.h"
#include "tool/Workspace.h"
#include "tool/cli/Commands.h"
#include "llvm/Support/Program.h"
#include <csignal>
#include <future>
#include <sys/wait.h>
#include <unistd.h>

namespace everyflag {

MachineShape shapeOf(const Arguments &Args) {
  return {Args.Gpus.empty() ? 0 : Args.Gpus.front(),
          Args.Mebibytes.value_or(MachineShape::DefaultMebibytes),
          !Args.NoPeers};
}

static volatile pid_t Child;

/// The command has this program's terminal, input and output.
static llvm::Error start(const Arguments &Args, const Simulation &Machine) {
  for (const auto &[Name, Text] : Machine.Environment)
    setenv(Name.c_str(), Text.c_str(), 1);
  const std::vector<llvm::StringRef> Words(Args.Paths.begin(),
                                           Args.Paths.end());
  const auto Program = llvm::sys::findProgramByName(Words.front());
  std::string Problem;
  if (Program)
    Child =
        llvm::sys::ExecuteNoWait(*Program, Words, std::nullopt, {}, 0, &Problem)
            .Pid;
  if (Child == 0)
    return llvm::createStringError(
        "cannot run " + Words.front() + ": " +
        (Program ? Problem : Program.getError().message()));
  // A terminal sends Ctrl-C to the command too.
  for (const int Signal : {SIGINT, SIGQUIT, SIGTERM, SIGHUP}) {
    struct sigaction Action{};
    Action.sa_flags = SA_SIGINFO | SA_RESTART;
    Action.sa_sigaction = [](int Number, siginfo_t *From, void *) {
      if (From->si_code != SI_KERNEL)
        kill(Child, Number);
    };
    sigaction(Signal, &Action, nullptr);
  }
  return llvm::Error::success();
}

/// For a command that ended by itself. Since no kernel runs, its own status
/// says nothing; but one that was not simulated to its end must not pass.
static llvm::Expected<ExitCode> statusOfMisuse(const Simulation &Machine) {
  if (llvm::any_of(Machine.Seen, std::mem_fn(&Observation::isMisuse)))
    return FoundFaults;
  if (Machine.first(simulator::Topic::Lack))
    return llvm::createStringError("the command needs what is not simulated, "
                                   "so it may have misuses that were not seen");
  if (Machine.counts().Calls == 0)
    return llvm::createStringError(
        "the command made no call of CUDA or HIP, so nothing was checked");
  return Clean;
}

llvm::Expected<ExitCode> runSimulate(const Arguments &Args) {
  auto Work = Scratch::create();
  if (!Work)
    return Work.takeError();
  auto Machine = Simulation::start(
      shapeOf(Args), (*Work)->Folder,
      [Here = workingFolder()](const std::string &File) {
        return isWithin(Here, File) ? relativePath(Here, File) : File;
      });
  if (!Machine)
    return Machine.takeError();
  if (llvm::Error Problem = start(Args, **Machine))
    return Problem;
  auto Ended = std::async(std::launch::async, [] {
    int Status = 0;
    waitpid(Child, &Status, 0);
    return Status;
  });
  for (bool Done = false; !Done;) {
    Done = Ended.wait_for(std::chrono::milliseconds(20)) ==
           std::future_status::ready;
    for (const Observation &New : (*Machine)->catchUp())
      llvm::errs() << printable(New.spell(), true);
  }
  const int Status = Ended.get();
  if (WIFSIGNALED(Status) && WTERMSIG(Status) == SIGSEGV)
    llvm::errs() << "everyflag: note: the command crashed; as on a GPU, host "
                    "code that touches CUDA's device memory does\n";
  llvm::errs() << (*Machine)->summary();
  // A failed assert() is one way for a test to check its results.
  if (Args.FailOn == "misuse" &&
      (!WIFSIGNALED(Status) || WTERMSIG(Status) == SIGABRT))
    return statusOfMisuse(**Machine);
  return static_cast<ExitCode>(WIFSIGNALED(Status) ? 128 + WTERMSIG(Status)
                                                   : WEXITSTATUS(Status));
}

} // namespace everyflag
