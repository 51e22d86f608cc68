#include "model/build/cmake/Scopes.h"

#include "model/support/NamePattern.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using llvm::StringRef;

namespace everyflag::cmake {

Binding Scopes::normalIn(size_t Level, StringRef Name) const {
  for (size_t I = Level + 1; I-- > 0;)
    if (const auto It = Stack[I].Variables.find(Name);
        It != Stack[I].Variables.end())
      return It->second;
  return {};
}

Binding Scopes::normal(StringRef Name) const {
  return normalIn(Stack.size() - 1, Name);
}

Binding Scopes::visible(StringRef Name) const {
  Binding B = normal(Name);
  if (const auto It = Cache.find(Name);
      !B.Defined.isTrue() && It != Cache.end()) {
    appendUnder(B.Text, It->second.Text, !B.Defined);
    B.Defined |= It->second.Defined;
  }
  return B;
}

const Scopes::Provider *Scopes::providerOf(StringRef Name) const {
  // A plain word is a value, as in `if(${DEVICE} STREQUAL "cuda")`.
  if (llvm::all_of(Name, llvm::isLower))
    return nullptr;
  const std::string Upper = Name.upper();
  for (StringRef Prefix = Upper; !Prefix.empty();) {
    if (const auto It = Providers.find(Prefix); It != Providers.end())
      return &It->second;
    const size_t Cut = Prefix.find_last_of("_:");
    Prefix = Prefix.take_front(Cut == StringRef::npos ? 0 : Cut);
  }
  return nullptr;
}

void Scopes::addProvider(StringRef Prefix, Cond Found, VariableKind Kind) {
  Providers.try_emplace(Prefix.upper(), Provider{Never, Kind})
      .first->second.Found |= Found;
}

Cond Scopes::provided(StringRef Name) {
  const Provider *P = providerOf(Name);
  if (!P)
    return Never;
  return P->Kind == VariableKind::Probe
             ? P->Found
             : P->Found & R.L.flag(("defined(" + Name + ")").str(), P->Kind);
}

/// Whether a variable that nothing has set is meant to come from the user.
static bool looksLikeOption(StringRef Name) {
  static const NamePattern Internal(
      "^(_|CMAKE_|CTEST_|CPACK_|PROJECT_|ARG[CVN_])|_(FOUND|POPULATED|VERSION["
      "A-Z_]*)$|_"
      "FIND_|"
      "^(CYGWIN|MSYS|MINGW|ANDROID|IOS|WINCE|EMSCRIPTEN|XCODE|BORLAND|WATCOM|"
      "BSD|LINUX|MSVC[A-Z0-9_]*|SKBUILD)$");
  return Name == "CMAKE_BUILD_TYPE" ||
         (llvm::any_of(Name, llvm::isUpper) && !Internal.match(Name) &&
          llvm::all_of(Name,
                       [](char C) { return llvm::isAlnum(C) || C == '_'; }));
}

/// Gives a variable that is read before it is set what the user may have
/// passed.
void Scopes::presume(StringRef Name, Mention How) {
  const Usage Later =
      R.Surveyed.Complete ? R.Surveyed.Variables.lookup(Name) : Usage();
  std::optional<Setting> Passed;
  if (auto Pin = pinnedValue(R, Name))
    Passed = {std::move(*Pin), Always};
  else if (Later.DeclaredBoolean && Later.Default)
    Passed = declareBoolean(R, Name, Cond(Later.Default == "ON"), Never);
  else if (Later.Default)
    Passed = declareString(R, Name, literal(*Later.Default), true);
  else if (How != Mention::Computed && !Later.DeclaredBoolean &&
           looksLikeOption(Name) && !providerOf(Name)) {
    Passed = How == Mention::Tested ? declareFolder(R, Name) : std::nullopt;
    if (!Passed)
      Passed = declareString(R, Name, {}, false);
    R.Surveyed.Variables[Name].Pasted |= Name.starts_with("CMAKE_");
  }
  if (!Passed)
    return;
  Presumed.try_emplace(Name, How);
  Cache[Name] = {under(Passed->Text, Passed->Given), Passed->Given};
}

Binding Scopes::find(StringRef Name, Mention How) {
  Binding B = visible(Name);
  if (How == Mention::Tested && !R.Surveyed.Complete &&
      namesPackageFolder(Name))
    R.Surveyed.Variables[Name].TestedAsBoolean = true;
  if (How == Mention::Declared)
    How = Mention::Computed;
  else if (Read.insert(Name).second &&
           !R.Model.LoneVariables.erase(Name.str()) &&
           How != Mention::Computed && B.Defined.isFalse() && !providerOf(Name))
    R.Model.LoneVariables[Name.str()] = {R.Here, R.Path, true};
  if (B.Defined.isFalse() && !Cache.contains(Name) &&
      (!R.Model.Variables.contains(Name) || R.Pinned.contains(Name.str()))) {
    presume(Name, How);
    B = visible(Name);
  }
  // It stays provided where the project does not go on to set it. Few projects
  // have a variable of their own that is named like a package's libraries.
  if ((B.Defined.isFalse() && !R.Model.Variables.contains(Name)) ||
      (Name.ends_with("_LIBRARIES") && R.possible(!B.Defined)) ||
      ReadAsProvided.contains(Name))
    if (const Provider *P = providerOf(Name)) {
      ReadAsProvided.insert(Name);
      appendUnder(B.Text,
                  either(P->Found,
                         P->Kind == VariableKind::Probe ? R.Syms.probe(Name)
                                                        : R.Syms.unknown(Name),
                         ""),
                  !B.Defined);
      B.Defined |= provided(Name);
    }
  return {R.narrow(B.Text), R.simplify(B.Defined)};
}

void Scopes::noteSet(StringRef Name) {
  if (!R.Model.Variables.try_emplace(Name, R.Here).second)
    return;
  if (Read.contains(Name))
    R.Model.LoneVariables.erase(Name.str());
  else
    R.Model.LoneVariables[Name.str()] = {R.Here, R.Path, false};
}

void Scopes::noteAssigned(StringRef Name) {
  noteSet(Name);
  noteFallback(R, Name);
  // `set(X ${X} a)` starts a list, whereas `if(X) ... set(X OFF)` overrides.
  if (const auto It = Presumed.find(Name);
      !R.Surveyed.Complete && It != Presumed.end() &&
      It->second != Mention::Tested && !Declared.contains(Name))
    R.Surveyed.Variables[Name].Overwritten = true;
}

Binding Scopes::merge(Cond If, const Binding &New, const Binding &Old) {
  return {R.select(If, New.Text, Old.Text),
          R.S.simplify(choose(If, New.Defined, Old.Defined))};
}

void Scopes::overwrite(StringRef Name, Binding B) {
  B.Text = R.bounded(Name, std::move(B.Text));
  noteAssigned(Name);
  Stack.back().Variables[Name] = std::move(B);
}

void Scopes::assign(StringRef Name, const Binding &B) {
  overwrite(Name, local().isTrue() ? B : merge(local(), B, normal(Name)));
}

void Scopes::setInParent(StringRef Name, const Binding &B) {
  if (Stack.size() < 2)
    return;
  noteAssigned(Name);
  const size_t Parent = Stack.size() - 2;
  const Binding Old = normalIn(Parent, Name);
  // The current scope keeps seeing the old value.
  Stack.back().Variables.try_emplace(Name, Old);
  Stack[Parent].Variables[Name] = merge(Stack[Parent].Local & local(), B, Old);
}

void Scopes::setCached(StringRef Name, const Binding &B) {
  noteAssigned(Name);
  Cache[Name] = merge(R.Path, B, cached(Name));
}

void Scopes::append(StringRef Name, const Value &Items) {
  Binding B = visible(Name);
  appendUnder(B.Text, Items, local());
  B.Defined |= local();
  overwrite(Name, std::move(B));
}

void Scopes::appendText(StringRef Name, const Value &Text, bool Prepend) {
  const Binding B = visible(Name);
  overwrite(Name, {R.appendText(B.Text, Text, local(), Prepend),
                   B.Defined | local()});
}

void Scopes::declare(StringRef Name,
                     llvm::function_ref<Setting(Cond)> Declare) {
  const Cond Before = Declared.lookup(Name);
  const bool FromUser = Presumed.contains(Name) || Declared.contains(Name);
  const Binding Forced = FromUser ? Binding() : cached(Name);
  if (!R.possible(!(Before | Forced.Defined)))
    return;
  Declared[Name] = Before | R.Path;
  noteSet(Name);
  if (!R.Surveyed.Complete)
    R.Surveyed.Variables[Name].Overwritten = false;
  const Setting S = Declare(Before);
  // A value that the user passes is in the cache even off this path.
  const Binding Old = Before.isFalse() ? Forced : cached(Name);
  const Cond Fresh = (R.Path | S.Given) - Old.Defined;
  Binding &Entry = Cache[Name] = Old;
  appendUnder(Entry.Text, S.Text, Fresh);
  Entry.Defined |= Fresh;
}

Binding Scopes::environment(StringRef Name) {
  const auto [It, New] = Environment.try_emplace(Name);
  if (New) {
    const std::string Text = R.Syms.probe("ENV{" + Name + "}", false);
    const Cond Set = R.Syms.isSet(Text);
    It->second = {either(Set, Text, ""), Set};
  }
  return It->second;
}

void Scopes::setEnvironment(StringRef Name, const Binding &B) {
  const Binding Old = environment(Name);
  Environment[Name] = merge(R.Path, B, Old);
}

void Scopes::completeName(StringRef Name) {
  const StringRef Prefix = Name.take_front(Name.find(Symbols::Open));
  const StringRef Suffix = Name.substr(Name.rfind(Symbols::Close) + 1);
  const StringRef Middle =
      Name.slice(Prefix.size(), Name.size() - Suffix.size());
  if (R.Surveyed.Complete || !R.Syms.lone(Middle) || Middle == Name)
    return;
  std::vector<StringRef> Words;
  for (StringRef Known : R.Model.Variables.keys())
    if (Known.consume_front(Prefix) && Known.consume_back(Suffix) &&
        !Known.empty() && !Symbols::in(Known))
      Words.push_back(Known);
  llvm::sort(Words);
  for (const StringRef Word : Words)
    R.Syms.noteUse(Middle, [&](Usage &U) { U.addWord(Word); });
}

} // namespace everyflag::cmake
