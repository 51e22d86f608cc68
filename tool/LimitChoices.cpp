#include "tool/LimitChoices.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace everyflag {

llvm::Expected<const LimitRow *> limitNamed(StringRef Name) {
  std::vector<std::string> Known;
  for (const LimitRow &Row : allLimits()) {
    if (Row.Name == Name)
      return &Row;
    Known.push_back(Row.Name.str());
  }
  const std::string Hint = didYouMean(Name, Known);
  return llvm::createStringError(
      "there is no limit '" + Name + "'" +
      (Hint.empty() ? "; the limits are " + llvm::join(Known, ", ") : Hint));
}

/// \p Choice is as after `--limit=`.
static llvm::Error applyChoice(StringRef Choice) {
  const auto [Name, Text] = Choice.split('=');
  auto Row = limitNamed(Name);
  if (!Row)
    return Row.takeError();
  const auto Refuse = [&](const llvm::Twine &Why) {
    return llvm::createStringError("--limit=" + Choice + ": " + Why);
  };
  if (Text.ltrim('0').empty() || !llvm::all_of(Text, llvm::isDigit))
    return Refuse("the value has to be a whole number, at least 1, as in "
                  "--limit=" +
                  Name + "=" + llvm::Twine((*Row)->Default));
  uint64_t Value = 0;
  if (Text.getAsInteger(10, Value) || Value > (*Row)->Most)
    return Refuse("the value can be at most " + llvm::Twine((*Row)->Most) +
                  "; more would overflow the stack or a counter, or never end");
  setLimit((*Row)->Id, Value);
  return llvm::Error::success();
}

llvm::Error applyLimits(const LimitValues &OfSettings, const Arguments &Args) {
  resetLimits();
  for (const auto &[Id, Value] : OfSettings)
    setLimit(Id, Value);
  if (Args.ParseLimit)
    setLimit(Limit::ParseSeconds, *Args.ParseLimit);
  for (const std::string &Choice : Args.Limits)
    if (llvm::Error Problem = applyChoice(Choice))
      return Problem;
  return llvm::Error::success();
}

void printLimits(llvm::raw_ostream &Out) {
  for (const LimitRow &Row : allLimits())
    Out << Row.Name << '\t' << Row.Default << '\t' << Row.mostInSettings()
        << '\t' << Row.Most << '\t' << Row.Counts << '\n';
}

} // namespace everyflag
