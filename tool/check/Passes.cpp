#include "tool/check/Passes.h"

#include "tool/check/Records.h"
#include "llvm/Support/Format.h"
#include <sys/times.h>
#include <unistd.h>

namespace everyflag {

void Passes::begin(llvm::StringRef Pass) {
  tms Used{};
  times(&Used);
  const double Now = static_cast<double>(Used.tms_utime + Used.tms_stime +
                                         Used.tms_cutime + Used.tms_cstime) /
                     sysconf(_SC_CLK_TCK);
  if (!Current.empty())
    Times[Current.str()] += Now - Started;

  Current = Pass;
  Started = Now;
  Line.show(Pass);
}

void Passes::printTimes() const {
  for (const auto &[Pass, Seconds] : Times)
    llvm::errs() << llvm::format("%8.2f s  ", Seconds) << Pass << '\n';
  llvm::errs() << "CPU time; Clang made " << counted(Parses, "parse") << '\n';
}

namespace {
struct CheckResults {
  std::deque<Finding> Findings;
  std::vector<Unchecked> Skipped;
  std::optional<std::string> Failure;
  bool Interrupted = false;
  std::vector<std::string> Consulted;
  std::vector<std::pair<std::string, double>> Times;
  size_t Parses = 0;
};
auto fieldsOf(CheckResults &H) {
  return std::tie(H.Findings, H.Skipped, H.Failure, H.Interrupted, H.Consulted,
                  H.Times, H.Parses);
}

std::string describeLoss(llvm::ArrayRef<const Check *> Lost) {
  const auto Ids = llvm::map_range(Lost, std::mem_fn(&Check::Id));
  return llvm::join(Ids, " or ") + " crashed or was killed; --checks=-" +
         llvm::join(Ids, ",-") + " runs the others";
}
} // namespace

void Passes::runChecks(Context &Done, llvm::ArrayRef<const Check *> Checks,
                       llvm::function_ref<void(const Check &)> Run) {
  llvm::MapVector<llvm::StringRef, std::vector<const Check *>> Groups;
  for (const Check *C : Checks)
    Groups[C->Shares.empty() ? C->Id : C->Shares].push_back(C);
  begin("");
  Tree &Files = Done.Subject.Code.Files;
  std::vector<CheckResults> AllResults(Groups.size());
  {
    Workers Pool(Done.Clang.Cores);
    for (auto [Group, Result] : llvm::zip(Groups, AllResults))
      Pool.start(
          [&] {
            Times.clear();
            for (const Check *C : Group.second) {
              begin(C->Id);
              Run(*C);
            }
            begin("");
            return pack(CheckResults{Done.Findings,
                                     Done.Skipped,
                                     Done.Failure,
                                     Done.Interrupted,
                                     Files.consulted(),
                                     {Times.begin(), Times.end()},
                                     Done.Clang.parses()});
          },
          [&Result,
           &Members = Group.second](const std::optional<std::string> &Bytes) {
            if (Bytes)
              Unpacker(*Bytes).get(Result);
            else
              Result.Failure = describeLoss(Members);
          });
  }
  for (CheckResults &Each : AllResults) {
    llvm::move(Each.Findings, std::back_inserter(Done.Findings));
    llvm::append_range(Done.Skipped, Each.Skipped);
    Done.Failure = Done.Failure ? Done.Failure : Each.Failure;
    Done.Interrupted |= Each.Interrupted;
    Files.noteConsulted(Each.Consulted);
    for (const auto &[Pass, Seconds] : Each.Times)
      Times[Pass] += Seconds;
    Parses += Each.Parses;
  }
}

} // namespace everyflag
