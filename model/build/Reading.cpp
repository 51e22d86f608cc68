#include "model/build/Reading.h"

#include "model/build/Machine.h"
#include "model/support/Invariant.h"
#include <filesystem>

using llvm::StringRef;

namespace everyflag {

Reading::Reading(Tree &Files, BuildModel &Model, Survey &Findings,
                 const Pins &Pinned)
    : Algebra(*Model.Conditions, Model.System->ListSeparator), Files(Files),
      Model(Model), Surveyed(Findings), Pinned(Pinned), Here{Model.File} {}

std::optional<std::string> Reading::recorded(const llvm::Twine &Key) const {
  const auto It = Pinned.find(Key.str());
  return It == Pinned.end() ? std::nullopt : std::optional(It->second);
}

std::string Reading::distinct(const std::string &Name,
                              const std::string &Inputs) {
  std::vector<std::string> &Known = Variants[Name];
  const size_t Index = llvm::find(Known, Inputs) - Known.begin();
  if (Index == Known.size())
    Known.push_back(Inputs);
  return Index == 0 ? Name : Name + " #" + std::to_string(Index + 1);
}

Uncertainty Reading::uncertain(const llvm::Twine &Reason, Facts Touches,
                               Cond When) const {
  return {Here, Syms.display(Reason.str()), Touches, When};
}

void Reading::list(Uncertainty U) {
  const auto [It, New] =
      Listed.try_emplace({U.Where, U.Reason, U.Touches}, Model.Unread.size());
  if (New)
    Model.Unread.push_back(std::move(U));
  else
    Model.Unread[It->second].When |= U.When;
}

void Reading::skip(const llvm::Twine &Reason, Facts Touches,
                   std::optional<Limit> Reached) {
  list({Here, Syms.display(Reason.str()), Touches, Path, Reached});
}

Uncertainty Reading::skipLocally(const llvm::Twine &Reason, Facts Touches,
                                 std::optional<Limit> Reached) {
  skip(Reason, Facts::None, Reached);
  return {Here, Syms.display(Reason.str()), Touches, Path, Reached};
}

void Reading::refuse(Cond If, const llvm::Twine &Message) {
  if (!possible(If))
    return;
  Model.Constraints.push_back({Path & If, Here, Syms.display(Message.str())});
  if (!Surveyed.Complete)
    for (const auto &[Name, Given] : GivenFolders)
      Surveyed.Variables[Name].IsRequired |= S.implies(!Given, Path & If);
}

void Reading::fail(const Place &Where, const llvm::Twine &Message) {
  if (!Failure)
    Failure =
        (relativePath(std::filesystem::current_path().string(), Where.File) +
         (Where.Line ? ":" + llvm::Twine(Where.Line) : "") + ": " + Message)
            .str();
}

std::optional<StringRef> Reading::readBuildFile(StringRef File) {
  auto Text = Files.read(File);
  if (Text)
    return *Text;
  const Unchecked Why{
      {File.str()}, llvm::toString(Text.takeError()), Files.limitOn(File)};
  fail(Why.Where, Why.text());
  return std::nullopt;
}

void Reading::noteTooLarge(Limit Reached) {
  skip(Reached == Limit::Alternatives
           ? "a value here has too many alternatives, so it is unknown"
           : "a value here is too large, so its end is unknown",
       Facts::None, Reached);
}

Value Reading::bounded(StringRef Name, Value V) {
  constexpr size_t BytesOfElement = 32;
  size_t Bytes = 0;
  for (const Element &E : V)
    Bytes += E.Text.size() + BytesOfElement;
  if (Bytes <= limit(Limit::ValueMebibytes) << 20)
    return V;
  // The symbol carries the doubt to wherever the value goes.
  skip("the value of " + Name + " is larger than " +
           llvm::Twine(limit(Limit::ValueMebibytes)) + " MiB, so it is unknown",
       Facts::None, Limit::ValueMebibytes);
  return literal(Syms.unknown(Name));
}

bool Reading::step() {
  Model.Effort = (++Steps * EffortOfStep) + S.wholeEffort();
  if (Model.Effort > limit(Limit::BuildSteps) * EffortOfStep &&
      !std::exchange(Exhausted, true))
    list({Here,
          "reading the build takes too much work; the rest of it is not read",
          Facts::BuildCode | Facts::Packages, Always, Limit::BuildSteps});
  return !Exhausted && !Failure;
}

llvm::Error Reading::finish() {
  if (Failure)
    return llvm::createStringError(*Failure);
  EVERYFLAG_INVARIANT(Path.isTrue(), "each arm that was entered has been left");
  for (const auto [Bit, When] : llvm::enumerate(Model.UnreadByFact))
    When = whereTouched(Model.Unread, static_cast<Facts>(1U << Bit));
  Cond All = Model.Valid = machineExists(L);
  for (const Constraint &C : Model.Constraints)
    All &= !C.Refused;
  if (S.possible(All)) {
    Model.Valid = All;
    return llvm::Error::success();
  }
  // Better to check a build that cannot be configured than to pass it.
  llvm::erase_if(Model.Constraints, [&](const Constraint &C) {
    if (S.possible(Model.Valid, !C.Refused)) {
      Model.Valid &= !C.Refused;
      return false;
    }
    list({C.Where,
          "every configuration stops here, so this is ignored: " + C.Message});
    return true;
  });
  return llvm::Error::success();
}

std::string Reading::forCompiler(StringRef Text) {
  std::string Result;
  Syms.scan(Text, [&](StringRef Piece, const Symbols::Symbol *Sym) {
    Result += Sym ? (UnknownName + Piece.drop_front().drop_back()).str()
                  : Piece.str();
  });
  return Result;
}

std::string Reading::targetName(StringRef Target) const {
  Target.consume_front(Files.root() + "/");
  return Syms.display(Target);
}

void Reading::addUnit(StringRef Source, StringRef Target, Cond When,
                      std::shared_ptr<const Flags> Command) {
  Syms.noteUse(Source, [](Usage &U) { U.Pasted = true; });
  const StringRef Found =
      Model.Generated.contains(Source.str()) ? Source : Files.locate(Source);
  if (!Found.empty()) {
    EVERYFLAG_INVARIANT(Command != nullptr, "each unit has a command");
    Model.Units.push_back(
        {Found.str(), targetName(Target), When, std::move(Command)});
    return;
  }
  const bool InTree = !Symbols::in(Source) && isWithin(Files.root(), Source);
  Uncertainty Absent = uncertain(
      "the source " +
          (InTree ? relativePath(Files.root(), Source) : Source.str()) +
          " is not in the project; a tool may make it",
      Facts::Sources, When);
  Absent.AbsentSource = InTree ? Source : "";
  list(std::move(Absent));
}

llvm::Expected<BuildModel> readTwice(Tree &Files, const BuildSystem &System,
                                     StringRef File, const Pins &Pinned,
                                     Survey Findings,
                                     llvm::function_ref<void(Reading &)> Read) {
  while (true) {
    BuildModel Model;
    Model.System = &System;
    Model.File = File;
    Reading R(Files, Model, Findings, Pinned);
    Read(R);
    if (auto Failure = R.finish())
      return Failure;
    if (Findings.Complete)
      return Model;
    Findings.Complete = true;
  }
}

} // namespace everyflag
