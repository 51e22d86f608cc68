#include "model/verify/errors/OldRevision.h"

#include "model/verify/Claims.h"
#include "model/verify/Render.h"
#include "llvm/ADT/StringExtras.h"

namespace everyflag {

/// The variables of \p To get the values that those of their name have.
static Configuration translated(const Configuration &Values, const Logic &From,
                                const Logic &To) {
  std::map<std::pair<VariableKind, llvm::StringRef>, VariableId> ByName;
  for (VariableId Id = 0; Id < From.variableCount(); ++Id)
    ByName[{From.variable(Id).Kind, From.variable(Id).Name}] = Id;
  Configuration Result;
  for (VariableId Id = 0; Id < To.variableCount(); ++Id) {
    const Variable &V = To.variable(Id);
    const auto Same = ByName.find({V.Kind, V.Name});
    if (Same == ByName.end())
      continue;
    const std::vector<std::string> &Words =
        From.variable(Same->second).ValueNames;
    int64_t Value = From.valueIn(Values, Same->second);
    if (!Words.empty() && !V.ValueNames.empty())
      Value = llvm::find(V.ValueNames, Words[Value]) - V.ValueNames.begin();
    if (Value <= V.Max)
      Result[Id] = Value;
  }
  return Result;
}

std::optional<Question> OldRevision::sameQuestion(const PlannedParse &Step) {
  if (Load)
    Before = std::exchange(Load, nullptr)();
  if (!Before)
    return std::nullopt;
  for (const auto &Build : Before->Builds) {
    if (Build->Model.File != Step.Build->Model.File)
      continue;
    Configuration Values = translated(Step.Values, Step.Build->Index.logic(),
                                      Build->Index.logic());
    Evaluator Holds(Build->Index.logic(), Values);
    const Compilation *Same = nullptr;
    for (const Compilation &Unit : Build->Index.compilations())
      if (Unit.Root->File->Path == Step.Unit->Root->File->Path &&
          Unit.isClaimed() && Holds(Unit.When) &&
          (!Same || Unit.Target == Step.Unit->Target))
        Same = &Unit;
    if (Same)
      return questionIn(*Build, *Same, std::move(Values), nullptr);
  }
  return std::nullopt;
}

std::optional<WatchedName> OldRevision::oldNameNear(const JudgedError &E) {
  const SourceFile &File = *E.In->File;
  const SourceFile *Old =
      File.Template ? nullptr : Before->Code.load(File.Path);
  const unsigned Line = File.place(E.Error->Offset).Line;
  const auto Changed = Edit.find(File.Path);
  const std::optional<unsigned> OldLine =
      Changed == Edit.end() ? Line : Changed->second.oldLineOf(Line);
  if (!Old || !OldLine)
    return std::nullopt;
  const uint32_t Start = File.offsetOfLine(Line);
  // The name that the error is at, or else the first on its line.
  const Token *Found = nullptr;
  for (uint32_t P = File.positionAt(Start);
       P < File.positionAt(File.offsetOfLine(Line + 1)); ++P)
    if (File.Code[P].is(tok::identifier) &&
        (!Found || File.Code[P].Offset == E.Error->Offset))
      Found = &File.Code[P];
  if (!Found)
    return std::nullopt;
  return WatchedName{File.Path,
                     Old->offsetOfLine(*OldLine) + Found->Offset - Start,
                     Found->text().str()};
}

/// The type of a lambda is spelt with its line, and lines move.
static bool isSameError(const CompileError &A, const CompileError &B) {
  const auto Letters = [](const CompileError &E) {
    return llvm::make_filter_range(E.Message,
                                   [](char C) { return !llvm::isDigit(C); });
  };
  return A.Kind == B.Kind && A.Names == B.Names &&
         llvm::equal(Letters(A), Letters(B));
}

bool OldRevision::isOnChangedLine(const JudgedError &E) const {
  const Place At = E.In->File->place(E.Error->Offset);
  const auto Changed = Edit.find(At.File);
  return Changed != Edit.end() && !Changed->second.oldLineOf(At.Line);
}

void OldRevision::keepNew(const PlannedParse &Step, const WholeFiles &Files,
                          std::vector<JudgedError> &Errors) {
  std::optional<Question> Q = sameQuestion(Step);
  if (!Q)
    return;
  std::map<const CompileError *, WatchedName> Near;
  for (const JudgedError &E : Errors)
    if (auto Word = E.Is == Trust::IfNew || E.Is == Trust::Likely
                        ? oldNameNear(E)
                        : std::nullopt)
      Near[E.Error] = std::move(*Word);
  Q->Sought = compiledFiles(Files, {llvm::make_second_range(Near).begin(),
                                    llvm::make_second_range(Near).end()});
  if (!OldClang)
    OldClang.emplace(Clang.forRevision(*Before));
  const Answer Old = OldClang->followUp(*Q);
  if (!Old.Parse)
    return;
  // A name may have moved into a header that the change brings in.
  const bool IncludesMore = !std::ranges::includes(
      unreadHeaders(Q->Build->Index, *Q->Unit, Q->Example->Values),
      unreadHeaders(Step.Build->Index, *Step.Unit, Step.Values));
  // Where the change has brought an error that something unread may cause: in
  // a function's body, or with null outside them.
  llvm::DenseSet<const Region *> Spoilt;
  for (JudgedError &E : Errors) {
    const bool IsOld =
        llvm::any_of(Old.Parse->Errors, [&](const CompileError &Earlier) {
          // With a fatal warning the unit failed before, or it is misread.
          return isSameError(*E.Error, Earlier) ||
                 (E.Error->Kind == ErrorKind::Warning &&
                  Earlier.Kind == ErrorKind::Warning);
        });
    const auto Name = Near.find(E.Error);
    if (!IsOld && IncludesMore && E.Error->Kind == ErrorKind::Undeclared &&
        E.Error->Sought != CompileError::Lookup::InClass)
      E.Is = std::min(E.Is, Trust::IfNew);
    else if (!IsOld && Name != Near.end() &&
             Old.Parse->Fates.at(Name->second) >= NameFate::Dependent &&
             (E.IsUnconditional ||
              (!Spoilt.contains(nullptr) && !Spoilt.contains(E.Body))))
      E.Is = Trust::Sound;
    if (E.isDoubtful() && (!IsOld || isOnChangedLine(E)))
      Spoilt.insert(E.Body);
    if (IsOld)
      E.Is = Trust::None;
  }
}

} // namespace everyflag
