#include "matrix/plan/Rules.h"

using llvm::StringRef;

namespace everyflag {

static Cond applies(const CellRule &Rule, const BuildModel &Build) {
  return Cond(Rule.Build.empty() || Rule.Build == Build.File) &
         whereMet(Build, Rule.When);
}

Extras extrasOf(llvm::ArrayRef<CellRule> Rules, const Space &S, const Cell &C) {
  Extras Result;
  Evaluator Holds(S.L, C.Values);
  for (const CellRule &Rule : Rules) {
    if (!Holds(applies(Rule, S.Model)))
      continue;
    llvm::append_range(Result.Arguments, Rule.Adds.Arguments);
    for (const auto &[Name, Text] : Rule.Adds.Environment)
      Result.Environment[Name] = Text;
    for (const auto Field :
         {&Extras::Compiler, &Extras::Test, &Extras::ExpectedFailure})
      if (Rule.Adds.*Field)
        Result.*Field = Rule.Adds.*Field;
  }
  return Result;
}

Cond agreesWith(llvm::ArrayRef<CellRule> Rules, const BuildModel &Build) {
  Cond Result = Always;
  for (const CellRule &Rule : Rules)
    for (StringRef Argument : Rule.Adds.Arguments) {
      if (!Argument.consume_front(Build.System->OptionPrefix))
        continue;
      const auto [Name, Text] = Argument.split('=');
      if (const auto Holds = valueIs(Build, Name.split(':').first, Text))
        Result &= !applies(Rule, Build) | *Holds;
    }
  return Result;
}

} // namespace everyflag
