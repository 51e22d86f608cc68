#include "model/build/make/Variables.h"

#include "model/build/Spelling.h"
#include "model/support/NamePattern.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace everyflag::make {

const MakeVariable &Variables::find(StringRef Name, bool Tested) {
  const auto [It, New] = All.try_emplace(Name);
  MakeVariable &V = It->second;
  if (!New || Name.empty() || !llvm::isAlpha(Name.front()) ||
      Name.starts_with("MAKE") || Symbols::in(Name))
    return V;
  const auto Later = R.Surveyed.Complete
                         ? R.Surveyed.Variables.lookup(Name).Default
                         : std::nullopt;
  if (Tested && namesPackageFolder(Name))
    R.Surveyed.Variables[Name].TestedAsBoolean = true;
  const auto Folder = Tested ? declareFolder(R, Name) : std::nullopt;
  V.Passed = Folder ? *Folder
                    : declareString(R, Name, literal(Later.value_or("")),
                                    Later.has_value());
  if (!Tested)
    Tentative.insert(Name);
  return V;
}

/// `OS_LINUX := 1` in a file that is included is the build's own business.
bool Variables::isOffered(StringRef Name, StringRef Operator) {
  static const NamePattern Switch(
      "(^|_)(USE|ENABLE|DISABLE|WITH|HAVE|NO|DEBUG|VERBOSE)(_|$)");
  const auto Passes = [&](StringRef Path) {
    return textOf(R.Files, Path).contains(Name.str() + "=");
  };
  return Operator == "=" || R.Here.File == R.Model.File || Switch.match(Name) ||
         llvm::any_of(R.Files.ciFiles(), Passes) ||
         llvm::any_of(R.Files.glob(R.Files.root() + "/README*", true), Passes);
}

MakeVariable &Variables::prepare(StringRef Name, StringRef Operator,
                                 const std::optional<Value> &Default) {
  const auto [It, New] = All.try_emplace(Name);
  MakeVariable &V = It->second;
  R.Model.Variables.try_emplace(Name, R.Here);
  noteFallback(R, Name);
  const bool WasTentative = Tentative.erase(Name);
  if (Operator == "?=") {
    if (Default && V.Defined.isFalse() && (New || WasTentative))
      V.Passed = declareString(R, Name, *Default, true);
  } else if (WasTentative) {
    R.Surveyed.Variables[Name].Overwritten = true;
  } else if (New && Default && R.Path.isTrue() && Operator != "+=" &&
             (!R.Surveyed.Complete ||
              !R.Surveyed.Variables.lookup(Name).Words.empty())) {
    // `USE_X = 0`, never assigned again, is a switch for the command line.
    if (!R.Surveyed.Complete || isOffered(Name, Operator)) {
      V.Passed = declareString(R, Name, *Default, true);
      Tentative.insert(Name);
    } else {
      V.Passed = {literal(R.Syms.unknown(Name)), overriddenByHand(R, Name)};
    }
  }
  if (auto Pin = New ? pinnedValue(R, Name) : std::nullopt)
    V.Passed = {std::move(*Pin), Always};
  return V;
}

void Variables::clear(MakeVariable &V, Cond When) {
  for (Value *Part : {&V.Words, &V.Deferred})
    *Part = filter(*Part, [&](StringRef) { return !When; });
  llvm::erase_if(V.Deferred, [&](auto &E) { return !R.S.possible(E.When); });
  V.Defined = R.S.simplify(V.Defined | When);
}

void Variables::setSimple(MakeVariable &V, const Value &Words) {
  const Value Merged = R.select(R.Path, Words, V.Words);
  clear(V, R.Path);
  V.Words = Merged;
  V.Simple |= R.Path;
}

void Variables::giveUp(MakeVariable &V, StringRef Name) {
  R.skip("the value of " + Name + " takes too much work, so it is unknown",
         Facts::None, Limit::PartSteps);
  clear(V, R.Path);
  V.Simple |= R.Path;
  V.Words = {{V.Simple, R.Syms.unknown(Name)}};
}

void Variables::setDeferred(MakeVariable &V, StringRef Text, Cond When) {
  clear(V, When);
  appendUnder(V.Deferred, literal(Text), When);
  V.Simple = V.Simple - When;
}

void Variables::setExported(const Value &Names, bool IsExported) {
  for (const Element &Name : Names) {
    auto &[Exported, Unexported] = Exports[Name.Text];
    const Cond When = R.Path & Name.When;
    (IsExported ? Exported : Unexported) |= When;
    (IsExported ? Unexported : Exported) &= !When;
  }
}

Cond Variables::whereExported(StringRef Name) const {
  const auto [Exported, Unexported] = Exports.lookup(Name);
  return Exported |
         (R.Model.Variables.contains(Name) ? ExportAll - Unexported : Never);
}

void Variables::undefine(StringRef Name) {
  MakeVariable &V = prepare(Name, ":=", std::nullopt);
  clear(V, R.Path);
  V.Defined = V.Defined - R.Path;
  V.Simple = V.Simple - R.Path;
}

std::optional<MakeVariable> Variables::bind(StringRef Name, Value Words) {
  const auto [It, New] = All.try_emplace(Name);
  MakeVariable Old = std::exchange(
      It->second, MakeVariable{std::move(Words), {}, Always, Always});
  return New ? std::nullopt : std::optional(std::move(Old));
}

void Variables::restore(StringRef Name, std::optional<MakeVariable> Old) {
  if (Old)
    All[Name] = std::move(*Old);
  else
    All.erase(Name);
}

} // namespace everyflag::make
