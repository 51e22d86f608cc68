// Every bound on input and on work that can cost a finding, in one table.
//
// Code that stops at one lists what it left out under `unchecked`, and names
// the limit there. The report then says how to lift it:
//
//   app.cpp:12: whether 'pool' is declared is left open: there are too many
//   suspects to parse (--limit=parse-work=N raises the limit from 90)

#ifndef EVERYFLAG_MODEL_SUPPORT_LIMITS_H
#define EVERYFLAG_MODEL_SUPPORT_LIMITS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <string>

namespace everyflag {

enum class Limit : uint8_t {
  Parses,
  ParseWork,
  ParseSeconds,
  ParseMebibytes,
  ChangeParses,
  SignParses,
  OtherDefiners,
  UnknownsGrowth,
  BracketSums,
  ReplaySteps,
  ReplayPaths,
  FileMebibytes,
  Nesting,
  BuildSteps,
  NestedBuildSteps,
  PartSteps,
  CallDepth,
  PropertyDepth,
  MakeDepth,
  MakeGoals,
  PatternChain,
  LoopTurns,
  UndecidedTurns,
  ValueMebibytes,
  Alternatives,
  IncludeDepth,
  SelfIncludes,
  IncludeMacros,
  HeaderReadings,
  MacroComparisons,
  Conditions,
  ExpansionTokens,
  ValuePairs,
  MacroDepth,
  MacroNames,
  SolverConflicts,
  CheckWarnings,
  AcceptedUses,
};

struct LimitRow {
  static constexpr uint64_t Largest = INT32_MAX;

  Limit Id;
  /// As the user spells it.
  llvm::StringRef Name;
  uint64_t Default;
  /// What it counts.
  llvm::StringRef Counts;
  /// More than this would overflow the stack or a counter, or never end.
  uint64_t Most = Largest;
  /// Whether it is what keeps a run within the machine's memory.
  bool GuardsMemory = false;

  /// A project's settings come with its code, so whoever checks it has not
  /// asked for what they cost.
  uint64_t mostInSettings() const {
    return GuardsMemory ? Default : std::min(Most, 4 * Default);
  }
};

/// In the order of the enumeration.
llvm::ArrayRef<LimitRow> allLimits();

inline llvm::StringRef nameOf(Limit Id) {
  return allLimits()[static_cast<size_t>(Id)].Name;
}

uint64_t limit(Limit Id);
/// For this process and the ones that it starts from now on.
void setLimit(Limit Id, uint64_t Value);

/// Gives each limit its default.
void resetLimits();

/// The end of a reason under `unchecked`, with a space in front.
std::string howToLift(Limit Id);

/// All values, for the key of a result that depends on them.
std::string limitsKey();

} // namespace everyflag

#endif
