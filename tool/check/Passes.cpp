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
/// All that a process of checks hands back.
struct GroupResults {
  CheckResults Checked;
  std::vector<std::string> Consulted;
  std::vector<std::pair<std::string, double>> Times;
  size_t Parses = 0;
};
auto fieldsOf(GroupResults &G) {
  return std::tie(G.Checked, G.Consulted, G.Times, G.Parses);
}

std::string describeLoss(llvm::ArrayRef<const Check *> Lost) {
  const auto Ids = llvm::map_range(Lost, std::mem_fn(&Check::Id));
  return llvm::join(Ids, " or ") + " crashed or was killed; --checks=-" +
         llvm::join(Ids, ",-") + " runs the others";
}
} // namespace

CheckResults Passes::runChecks(Context &Start, Parser &Clang,
                               llvm::ArrayRef<const Check *> Checks) {
  std::map<bool, std::vector<const Check *>, std::greater<>> Groups;
  for (const Check *C : Checks)
    Groups[C->AsksClang].push_back(C);
  begin("");
  Start.Begin = [this](llvm::StringRef Pass, size_t Left) {
    begin(Pass);
    if (Left > 0)
      Line.show("looking for suspects, " + counted(Left, "check") +
                " left: " + Pass);
  };
  Tree &Files = Start.Subject.Code.Files;
  std::vector<GroupResults> ByGroup(Groups.size());
  {
    Workers Pool(Clang.Cores);
    for (auto [Group, Result] : llvm::zip(Groups, ByGroup))
      Pool.start(
          [&] {
            Times.clear();
            const size_t Earlier = Clang.parses();
            Start.run(Group.second);
            begin("");
            return pack(GroupResults{std::move(Start.Results),
                                     Files.consulted(),
                                     {Times.begin(), Times.end()},
                                     Clang.parses() - Earlier});
          },
          [&Result,
           &Members = Group.second](const std::optional<std::string> &Bytes) {
            if (Bytes)
              Unpacker(*Bytes).get(Result);
            else
              Result.Checked.Failure = describeLoss(Members);
          });
  }
  CheckResults All;
  for (GroupResults &Each : ByGroup) {
    All.merge(std::move(Each.Checked));
    Files.noteConsulted(Each.Consulted);
    for (const auto &[Pass, Seconds] : Each.Times)
      Times[Pass] += Seconds;
    Parses += Each.Parses;
  }
  return All;
}

} // namespace everyflag
