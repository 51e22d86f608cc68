#include "model/support/Limits.h"

#include "model/support/Invariant.h"
#include "llvm/ADT/Twine.h"
#include <array>

namespace everyflag {

static constexpr std::array Rows{
    LimitRow{Limit::Parses, "parses", 5000,
             "parses that give suspects their first look"},
    LimitRow{
        Limit::ParseWork, "parse-work", 90,
        "Clang's work on all suspects, for each 1,000 lines of the project"},
    LimitRow{Limit::ParseSeconds, "parse-seconds", 60,
             "CPU time for one parse"},
    LimitRow{Limit::ParseMebibytes, "parse-mebibytes", 4096,
             "memory for one parse", LimitRow::Largest, true},
    LimitRow{Limit::ChangeParses, "change-parses", 48,
             "parses that compile the code which a change affects"},
    LimitRow{
        Limit::SignParses, "sign-parses", 12,
        "parses of arms with a sign of a break, however much work is done"},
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
    LimitRow{Limit::FileMebibytes, "file-mebibytes", 16, "the size of one file",
             2047},
    LimitRow{Limit::Nesting, "nesting", 200,
             "blocks, conditionals, brackets or expressions inside one another",
             400},
    LimitRow{Limit::BuildSteps, "build-steps", 3000000,
             "commands to read one build, and the solver's work on them"},
    LimitRow{Limit::NestedBuildSteps, "nested-build-steps", 300000,
             "such commands for all builds below the top folder together"},
    LimitRow{
        Limit::PartSteps, "part-steps", 30000,
        "the solver's work on one part of a build that only sets variables"},
    LimitRow{Limit::CallDepth, "call-depth", 200,
             "nested calls, includes and expansions in build files", 400},
    LimitRow{Limit::PropertyDepth, "property-depth", 16,
             "target properties that refer to one another", 64},
    LimitRow{Limit::MakeDepth, "make-depth", 8, "makes that start one another",
             64},
    LimitRow{Limit::MakeGoals, "make-goals", 64,
             "goals of one Makefile besides its default"},
    LimitRow{Limit::PatternChain, "pattern-chain", 2,
             "files that Make's pattern rules make on the way to one target",
             6},
    LimitRow{Limit::LoopTurns, "loop-turns", 2000, "turns of one while()"},
    LimitRow{Limit::UndecidedTurns, "undecided-turns", 32,
             "turns of one while() that only some configurations take"},
    LimitRow{Limit::ValueMebibytes, "value-mebibytes", 4,
             "the value of one build variable"},
    LimitRow{Limit::Alternatives, "alternatives", 256,
             "texts that one string of a build file can be"},
    LimitRow{Limit::IncludeDepth, "include-depth", 200,
             "headers that include one another", 400},
    LimitRow{Limit::SelfIncludes, "self-includes", 2,
             "times that a header with no guard is inside itself", 400},
    LimitRow{Limit::IncludeMacros, "include-macros", 8,
             "macros on the way to the name in one #include", 16},
    LimitRow{Limit::HeaderReadings, "header-readings", 400000,
             "readings of files, to follow the includes of one build",
             LimitRow::Largest, true},
    LimitRow{Limit::MacroComparisons, "macro-comparisons", 250000000,
             "macros compared in one build, to reuse the reading of a header"},
    LimitRow{Limit::Conditions, "conditions", 4000000,
             "conditions made for one build, until its includes are followed",
             LimitRow::Largest, true},
    LimitRow{Limit::ExpansionTokens, "expansion-tokens", 100000,
             "tokens in the expansion of one #if"},
    LimitRow{Limit::ValuePairs, "value-pairs", 4096,
             "pairs of values that one operator of an #if is applied to"},
    LimitRow{Limit::MacroDepth, "macro-depth", 3,
             "macros that the use of a name is followed through", 64},
    LimitRow{Limit::MacroNames, "macro-names", 64,
             "conditional names that are followed through one macro"},
    LimitRow{Limit::SolverConflicts, "solver-conflicts", 100000,
             "conflicts for one question to the solver"},
    LimitRow{Limit::CheckWarnings, "check-warnings", 30,
             "warnings of one check, past which they are all taken for a "
             "misreading"},
    LimitRow{Limit::AcceptedUses, "accepted-uses", 16,
             "uses in the baseline that are passed over to get to a new one"},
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

void setLimit(Limit Id, uint64_t Value) {
  EVERYFLAG_INVARIANT(Value <= Rows[static_cast<size_t>(Id)].Most,
                      "no limit is above what its row allows");
  valueOf(Id) = Value;
}

void resetLimits() {
  for (const LimitRow &Row : Rows)
    setLimit(Row.Id, Row.Default);
}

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
