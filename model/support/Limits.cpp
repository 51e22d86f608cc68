#include "model/support/Limits.h"

#include "model/support/Invariant.h"
#include "llvm/ADT/Twine.h"
#include <array>

namespace everyflag {

static constexpr std::array Rows{
    LimitRow{Limit::Parses, "parses", 120,
             "parses that give suspects their first look"},
    LimitRow{Limit::ParsedMebibytes, "parsed-mebibytes", 64,
             "the project's text in all those parses together"},
    LimitRow{Limit::ParseSeconds, "parse-seconds", 60,
             "CPU time for one parse"},
    LimitRow{Limit::ParseMebibytes, "parse-mebibytes", 4096,
             "memory for one parse"},
    LimitRow{Limit::OtherDefiners, "other-definers", 8,
             "units that are parsed to see whether one defines a symbol"},
    LimitRow{Limit::UnknownsGrowth, "unknowns-growth", 20000,
             "conditions made to try the unknown macros around one name"},
    LimitRow{Limit::BracketSums, "bracket-sums", 64,
             "depths that the brackets of one file's arms can add up to"},
    LimitRow{Limit::ReplaySteps, "replay-steps", 10000,
             "statements that the device checks follow from one function"},
    LimitRow{Limit::ReplayPaths, "replay-paths", 12,
             "paths through one function that they follow at once"},
    LimitRow{Limit::BuildSteps, "build-steps", 3000000,
             "commands to read one build, and the solver's work on them"},
    LimitRow{Limit::CallDepth, "call-depth", 200,
             "nested calls, includes and expansions in build files"},
    LimitRow{Limit::MakeDepth, "make-depth", 8, "makes that start one another"},
    LimitRow{Limit::LoopTurns, "loop-turns", 2000, "turns of one while()"},
    LimitRow{Limit::UndecidedTurns, "undecided-turns", 32,
             "turns of one while() that only some configurations take"},
    LimitRow{Limit::ValueMebibytes, "value-mebibytes", 4,
             "the value of one build variable"},
};

static uint64_t &valueOf(Limit Id) {
  static std::array Values = [] {
    std::array<uint64_t, Rows.size()> Defaults{};
    for (const LimitRow &Row : Rows)
      Defaults[static_cast<size_t>(Row.Id)] = Row.Default;
    return Defaults;
  }();
  EVERYFLAG_INVARIANT(Rows[static_cast<size_t>(Id)].Id == Id,
                      "the rows are in the order of the enumeration");
  return Values[static_cast<size_t>(Id)];
}

llvm::ArrayRef<LimitRow> allLimits() { return Rows; }

uint64_t limit(Limit Id) { return valueOf(Id); }

void setLimit(Limit Id, uint64_t Value) { valueOf(Id) = Value; }

std::string howToLift(Limit Id) {
  return (" (--limit=" + Rows[static_cast<size_t>(Id)].Name +
          "=N raises the limit from " + llvm::Twine(limit(Id)) + ")")
      .str();
}

std::string limitsKey() {
  std::string Key;
  for (const LimitRow &Row : Rows)
    Key += std::to_string(limit(Row.Id)) + " ";
  return Key;
}

} // namespace everyflag
