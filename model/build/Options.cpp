#include "model/build/Options.h"

#include "model/support/Invariant.h"
#include "model/support/NamePattern.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace everyflag {

std::string spell(const Option &O, const Logic &L,
                  const Configuration &Values) {
  if (O.Separator.empty())
    return O.Values[L.valueIn(Values, O.Variables.front())];
  std::vector<StringRef> Words;
  for (const auto [Word, Id] : llvm::zip(O.Values, O.Variables))
    if (L.valueIn(Values, Id))
      Words.emplace_back(Word);
  return llvm::join(Words, O.Separator);
}

bool namesPathOrTool(StringRef Name) {
  static const NamePattern Pattern(
      "(^|_)(PATHS?|HOME|DIRS?|DIRECTORY|ROOT|PREFIX|SUFFIX|FILES?|INCLUDES?|"
      "LIBS?|LIBRARY|LIBRARIES|EXECUTABLE|EXE|COMMAND|COMPILER|LAUNCHER|"
      "[A-Z]*FLAGS|[A-Z]+DIR|SOURCES|SRCS?|CC|CXX|FC|LD|AR|NVCC|HIPCC)$",
      llvm::Regex::IgnoreCase);
  static const NamePattern Switch("(^|_)(USE|ENABLE|DISABLE|WITH|BUILD|NO)_",
                                  llvm::Regex::IgnoreCase);
  return Pattern.match(Name) &&
         (!Switch.match(Name) || Name.ends_with_insensitive("DIR"));
}

bool namesPackageFolder(StringRef Name) {
  static const NamePattern Folder("._(DIR|ROOT|HOME|PATH|PREFIX)$"),
      OfOwnBuild("(^|_)(CMAKE|SOURCE|SRC|BINARY|BUILD|OUTPUT|INSTALL)_",
                 llvm::Regex::IgnoreCase);
  return Folder.match(Name) && !OfOwnBuild.match(Name);
}

std::optional<Setting> declareFolder(Reading &R, StringRef Name) {
  if (!namesPackageFolder(Name) || R.Pinned.contains(Name.str()) ||
      R.Surveyed.Internal.contains(Name))
    return std::nullopt;
  const Usage &U = R.Surveyed.Variables[Name];
  if (R.Surveyed.Complete && (U.HasFallback || !U.TestedAsBoolean))
    return std::nullopt;
  const std::string Text = R.Syms.probe(Name, U.IsRequired);
  const Cond Given = R.GivenFolders[Name] = R.Syms.isSet(Text);
  return Setting{either(Given, Text, ""), Given};
}

void noteFallback(Reading &R, StringRef Name) {
  if (const auto It = R.GivenFolders.find(Name);
      !R.Surveyed.Complete && It != R.GivenFolders.end())
    R.Surveyed.Variables[Name].HasFallback |= R.possible(!It->second);
}

std::optional<Value> pinnedValue(Reading &R, StringRef Name) {
  const auto It = R.Pinned.find(Name.str());
  if (It == R.Pinned.end())
    return std::nullopt;
  R.Model.Pinned.insert(*It);
  return R.split(literal(It->second),
                 StringRef(&R.Model.System->ListSeparator, 1));
}

static std::optional<std::string> opposite(StringRef Word) {
  static constexpr std::array<std::pair<StringRef, StringRef>, 5> Pairs{
      {{"1", "0"},
       {"on", "off"},
       {"true", "false"},
       {"yes", "no"},
       {"y", "n"}}};
  for (const auto &[Yes, No] : Pairs)
    if (Word.equals_insensitive(Yes) || Word.equals_insensitive(No)) {
      const StringRef Other = Word.equals_insensitive(Yes) ? No : Yes;
      return Word == Word.lower() ? Other.str() : Other.upper();
    }
  return std::nullopt;
}

static Option *findOption(Reading &R, StringRef Name) {
  const auto It = llvm::find_if(
      R.Model.Options, [&](const Option &O) { return O.Name == Name; });
  return It == R.Model.Options.end() ? nullptr : &*It;
}

static Option &addChoice(Reading &R, StringRef Name,
                         std::vector<std::string> Values, bool Named) {
  const VariableId Id =
      R.L.declare({.Name = Name.str(),
                   .Kind = VariableKind::Option,
                   .Max = static_cast<int64_t>(Values.size()) - 1,
                   .ValueNames = Named ? Values : std::vector<std::string>()});
  return R.Model.Options.emplace_back(
      Option{Name.str(), std::move(Values), {Id}, "", true, R.Here, R.Path});
}

static Option &addWordList(Reading &R, StringRef Name,
                           std::vector<std::string> Words,
                           StringRef Separator) {
  Option O{Name.str(), std::move(Words), {},    Separator.str(),
           true,       R.Here,           R.Path};
  for (const std::string &Word : O.Values)
    O.Variables.push_back(R.L.declare(
        {.Name = O.Name + ":" + Word, .Kind = VariableKind::Option}));
  return R.Model.Options.emplace_back(std::move(O));
}

static Setting settingOf(Reading &R, const Option &O) {
  EVERYFLAG_INVARIANT(O.Variables.size() ==
                          (O.Separator.empty() ? 1 : O.Values.size()),
                      "an option has one variable, or one for each word");
  Setting Result{{}, Never};
  for (const VariableId Id : O.Variables)
    Result.Given |= !R.L.atDefault(Id);
  for (const auto [Index, Text] : llvm::enumerate(O.Values))
    if (!Text.empty())
      Result.Text.push_back(
          {O.Separator.empty()
               ? R.L.equals(O.Variables.front(), static_cast<int64_t>(Index))
               : R.L.atLeast(O.Variables[Index], 1),
           Text});
  return Result;
}

/// \p Is says, for each value of the variable, where that is its default.
static void setDefault(Reading &R, VariableId Id, llvm::ArrayRef<Cond> Is,
                       Cond Before) {
  Cond AtDefault = Never;
  Evaluator Usually(R.L, Configuration());
  Variable &V = R.L.variable(Id);
  for (const auto [Index, When] : llvm::enumerate(Is)) {
    AtDefault |= When & R.L.equals(Id, static_cast<int64_t>(Index));
    if (Before.isFalse() && Usually(When))
      V.Usual = static_cast<int64_t>(Index);
  }
  V.AtDefault = choose(Before, V.AtDefault.value_or(Never), AtDefault);
}

Setting declareBoolean(Reading &R, StringRef Name, Cond DefaultOn,
                       Cond Before) {
  if (auto Pin = pinnedValue(R, Name))
    return {std::move(*Pin), Always};
  if (!R.Surveyed.Complete) {
    Usage &U = R.Surveyed.Variables[Name];
    // A read before this sees what the user passed. Where the default varies,
    // that is taken to be ON only, and only if it is usually off.
    const bool Off = !Evaluator(R.L, Configuration())(DefaultOn);
    U.Default = (Off || DefaultOn.isTrue()) && Before.isFalse()
                    ? std::optional(Off ? "OFF" : "ON")
                    : std::nullopt;
    U.DeclaredBoolean = true;
  }
  Option *O = findOption(R, Name);
  if (!O)
    O = &addChoice(R, Name, {"OFF", "ON"}, false);
  if (O->Values == std::vector<std::string>{"OFF", "ON"}) {
    if (Before.isFalse())
      O->Where = R.Here;
    setDefault(R, O->Variables.front(), {!DefaultOn, DefaultOn}, Before);
  }
  return settingOf(R, *O);
}

Setting declareChoice(Reading &R, StringRef Name,
                      std::vector<std::string> Values) {
  if (auto Pin = pinnedValue(R, Name))
    return {std::move(*Pin), Always};
  return settingOf(R, addChoice(R, Name, std::move(Values), true));
}

/// `$(filter 1,$(X))` is only a way to test a switch.
static bool isWordList(const Usage &U) {
  return U.Searched && U.Choices.empty() &&
         !llvm::all_of(U.Words, [](StringRef Word) {
           return opposite(Word).has_value();
         });
}

/// The values that the survey suggests, starting with \p Values, the defaults.
static std::vector<std::string> valuesFor(const Usage &U, StringRef TrueWord,
                                          std::vector<std::string> Values) {
  const auto Add = [&](StringRef Word) {
    // The build may have changed the case before it compared.
    if (llvm::none_of(Values, [&](StringRef Known) {
          return Known.equals_insensitive(Word);
        }))
      Values.push_back(Word.str());
  };
  for (const std::string &Word : U.Choices.empty() ? U.Words : U.Choices)
    Add(Word);
  if (Values.size() != 1 || isWordList(U))
    return Values;
  if (const auto Other = opposite(Values.front()))
    Add(*Other);
  else if (!U.Words.empty())
    Add("other");
  else if (U.TestedAsBoolean && !U.Pasted && Values.front().empty())
    Add(TrueWord);
  return Values;
}

static Option *addFromSurvey(Reading &R, StringRef Name, const Usage &U,
                             const Value &Defaults) {
  const bool IsList = isWordList(U);
  const Value Starts = IsList ? mergeEqual(R.split(Defaults, ",; ")) : Defaults;
  std::vector<std::string> Values;
  for (const Element &E : Starts)
    Values.push_back(E.Text);
  Values = valuesFor(U, R.Model.System->TrueWord, std::move(Values));
  const auto DefaultIs = [&](StringRef Text) {
    return anyElement(Starts, [&](StringRef S) { return Cond(S == Text); });
  };
  if (IsList) {
    const bool Commas = llvm::any_of(Defaults, [](const Element &E) {
      return StringRef(E.Text).contains(',');
    });
    // A search for a part of the text takes any separator, and a comma needs
    // no quotes.
    const StringRef Native(&R.Model.System->ListSeparator, 1);
    const bool AnyWillDo = Native == " " && !U.SplitIntoWords;
    Option &O =
        addWordList(R, Name, Values, Commas || AnyWillDo ? "," : Native);
    for (const auto [Word, Id] : llvm::zip(O.Values, O.Variables))
      setDefault(R, Id, {!DefaultIs(Word), DefaultIs(Word)}, Never);
    return &O;
  }
  if (Values.size() == Defaults.size() && U.Words.empty())
    return nullptr;
  Option &O = addChoice(R, Name, Values, true);
  std::vector<Cond> Is;
  Is.reserve(Values.size());
  for (const std::string &Text : Values)
    Is.push_back(DefaultIs(Text));
  setDefault(R, O.Variables.front(), Is, Never);
  return &O;
}

Cond overriddenByHand(Reading &R, StringRef Name) {
  return R.L.flag(("another value of " + Name).str(), VariableKind::Foreign);
}

/// As `-l$(RUNTIME)` is, after `ifeq ($(RUNTIME),static)`. Which other texts
/// would make sense there cannot be guessed.
static bool hasOnlyItsDefault(const Usage &U, const Value &Defaults) {
  return U.Pasted && U.Choices.empty() && !U.Searched && Defaults.size() == 1 &&
         !Defaults.front().Text.empty() && !opposite(Defaults.front().Text) &&
         U.Words == std::vector{Defaults.front().Text};
}

Setting declareString(Reading &R, StringRef Name, const Value &Default,
                      bool Declared) {
  if (auto Pin = pinnedValue(R, Name))
    return {std::move(*Pin), Always};
  if (const Option *O = findOption(R, Name))
    return settingOf(R, *O);
  if (R.Surveyed.Internal.contains(Name))
    return {Default, Never};
  // Make's defaults are often quoted, with the quotes part of the value.
  const Value Defaults = transform(
      R.strings(Default), [](StringRef Text) { return Text.trim('"').str(); });
  if (namesPathOrTool(Name) || llvm::any_of(Defaults, [](const Element &E) {
        return Symbols::in(E.Text) || StringRef(E.Text).contains('/');
      }))
    return {Default, Never};
  Usage &U = R.Surveyed.Variables[Name];
  if (!R.Surveyed.Complete) {
    if (Declared && Defaults.size() == 1)
      U.Default = Defaults.front().Text;
    const Cond Given = R.L.flag(Name, VariableKind::Option);
    Value Text = under(Default, !Given);
    Text.push_back({Given, R.Syms.placeholder(Name, U)});
    return {Text, Given};
  }
  if (hasOnlyItsDefault(U, Defaults)) {
    const Cond Given = overriddenByHand(R, Name);
    return {either(Given, R.Syms.unknown(Name), Defaults.front().Text), Given};
  }
  Option *O = U.Overwritten ? nullptr : addFromSurvey(R, Name, U, Defaults);
  if (!O)
    return {Default, Never};
  O->Declared = Declared;
  Setting Result = settingOf(R, *O);
  if (O->Separator.empty() && Defaults != R.strings(Default))
    for (Element &E : Result.Text)
      if (E.Text == Defaults.front().Text)
        E.Text = '"' + E.Text + '"';
  return Result;
}

} // namespace everyflag
