#include "model/verify/errors/ErrorSearch.h"

#include "model/verify/Claims.h"
#include <numeric>

namespace everyflag {

namespace {

class ErrorSearch {
public:
  ErrorSearch(Verifier &Clang, Project &Subject, IndexedBuild &Build,
              SearchScope &Scope)
      : Clang(Clang), Subject(Subject), Build(Build), Scope(Scope),
        L(Build.Index.logic()), Usual(usualConfigurations(Build)),
        Offered(Build.noSwitches() & usualValues(L, VariableKind::Platform)) {}

  SearchResult run() {
    auto [All, WithUnreadConfig] =
        goalsFor(Subject, Build, Scope.Sites, Scope.Before ? Always : Offered,
                 Scope.Before != nullptr);
    Goals = std::move(All);
    for (const Site *Each : WithUnreadConfig)
      if (Doubted.insert(Each->File).second)
        Found.Unjudged.push_back(
            {Each->File, 0,
             "how this build writes its config header is not known"});
    std::vector<Question> Questions;
    for (const auto [Index, Each] : llvm::enumerate(Goals))
      Questions.push_back(
          {&Build, Each.Unit, compiledFiles(filesFor(Index)), Each.When});
    const std::vector<size_t> Left = Clang.survey(
        Questions, Scope.ParsesLeft, Scope.Parses == Limit::SignParses,
        [&](const PlannedParse &Step, const ParseResult &Result) {
          Scope.ParsesLeft -= Scope.ParsesLeft > 0;
          if (Result.Crashed)
            leave(Step.Questions,
                  "Clang crashed on it, or ran out of time or memory",
                  Limit::ParseSeconds);
          else
            examine(Step, Result);
        });
    if (Clang.calledOff())
      leave(Left, *Clang.calledOff(), std::nullopt);
    else
      leave(Left, "there is too much code to compile", Scope.Parses);
    return std::move(Found);
  }

private:
  WholeFiles filesFor(llvm::ArrayRef<size_t> Indices) const {
    WholeFiles Files{.Paths = {},
                     .WithWarnings = Scope.Before != nullptr,
                     .WithAllDeclarations = Scope.Parses != Limit::SignParses};
    for (const size_t Index : Indices) {
      const Goal &Each = Goals[Index];
      Files.Paths.insert(Each.For->File->Path);
      if (Each.Instantiates)
        Files.Paths.insert(Each.Unit->Root->File->Path);
      else
        Files.WithRealIncludes |= Each.For->MayLackInclude;
    }
    return Files;
  }

  void leave(llvm::ArrayRef<size_t> Indices, const std::string &Reason,
             std::optional<Limit> Reached) {
    for (const size_t Index : Indices)
      if (const Site &At = *Goals[Index].For; LeftSites.insert(&At).second)
        Found.Unjudged.push_back({At.File,
                                  At.Arm == 0 ? 0 : At.File->opener(At.Arm).End,
                                  Reason, Reached});
  }

  /// Whether \p E is about something that the change touched.
  bool mayBreak(const JudgedError &E) const {
    if (E.Error->Kind == ErrorKind::Undeclared && !E.Error->Names.empty() &&
        E.Error->Sought == CompileError::Lookup::Unqualified)
      return Scope.Changed->changes(
          Subject.Code.Words.name(E.Error->Names.front()));
    return Scope.Changed->mayBreak(*E.In->File, E.Error->Offset);
  }

  /// Whether \p E would be reported if the old revision did not have it.
  bool needsOldRevision(const JudgedError &E) const {
    return E.Is >= Trust::Likely ||
           (E.Is == Trust::IfNew && !Scope.Before->isOnChangedLine(E));
  }

  void examine(const PlannedParse &Step, const ParseResult &Result) {
    WholeFiles Files = filesFor(Step.Questions);
    std::vector<JudgedError> Errors =
        judgeErrors(Subject, Clang, Step, Result, Scope.Changed);
    Evaluator Holds(L, Step.Values);
    for (JudgedError &E : Errors) {
      // Nobody has said which unknowns and switches go together.
      if (!Holds(Usual) && (!Holds(Offered) || !E.IsUnconditional))
        E.Is = std::min(E.Is, Trust::IfNew);
      if (Causes.contains(E.Error->Message))
        E.Is = Trust::None;
      else if (Scope.Changed && E.Is == Trust::IfNew &&
               !Scope.Before->isOnChangedLine(E) && !mayBreak(E))
        E.Is = Trust::StandIn;
    }
    if (Scope.Before && llvm::any_of(Errors, [&](const JudgedError &E) {
          return needsOldRevision(E);
        }))
      Scope.Before->keepNew(Step, Files, Errors);
    for (const JudgedError &E : Errors) {
      const SourceFile *File = E.In->File;
      if (E.Is >= Trust::Likely) {
        Files.WithPosix = E.Is == Trust::Likely;
        Files.WithAllDeclarations = true;
        if (Lines.insert({File, File->place(E.Error->Offset).Line}).second &&
            Causes.insert(E.Error->Message).second)
          narrow(Step, compiledFiles(Files), E);
      } else if (E.Is == Trust::IfNew && Doubted.insert(File).second) {
        Found.Unjudged.push_back(
            {File, E.Error->Offset,
             "Clang has an error that something unread may cause (" +
                 E.Error->Message + ")"});
      }
    }
  }

  bool shows(const PlannedParse &Step, const ClaimPtr &Sought,
             const Configuration &Values, const CompileError &E) {
    const Answer A =
        Clang.followUp(questionIn(Build, *Step.Unit, Values, Sought));
    return A.Parse &&
           llvm::any_of(A.Parse->Errors, [&](const CompileError &Other) {
             return std::tie(Other.File, Other.Offset, Other.Kind) ==
                    std::tie(E.File, E.Offset, E.Kind);
           });
  }

  /// Leaves out each setting of the parse that the error can do without.
  void narrow(const PlannedParse &Step, const ClaimPtr &Sought,
              const JudgedError &E) {
    const Cond Reached = Step.Unit->whereReaching(*E.In) &
                         E.In->Arms[E.In->File->armAt(E.Error->Offset)];
    const Cond Searched = Evaluator(L, Step.Values)(Usual) ? Usual : Always;
    const auto Try = [&](Cond When) -> std::optional<Witness> {
      auto Example = findWitness(Build.compiling(), When & Searched);
      return Example && shows(Step, Sought, Example->Values, *E.Error)
                 ? Example
                 : std::nullopt;
    };
    const auto Simplest = findWitness(Build.compiling(), Reached & Searched);
    if (!Simplest)
      return;
    std::vector<Cond> Needed;
    for (VariableId Id = 0; Id < L.variableCount(); ++Id)
      if (L.valueIn(Step.Values, Id) != L.valueIn(Simplest->Values, Id))
        Needed.push_back(L.equals(Id, L.valueIn(Step.Values, Id)));
    const auto All = [&] {
      return std::accumulate(Needed.begin(), Needed.end(), Reached,
                             std::bit_and());
    };
    std::optional<Witness> Example = Try(Reached);
    if (Example)
      Needed.clear();
    else
      Example = Try(All());
    if (!Example) {
      Found.Unjudged.push_back(
          {E.In->File, E.Error->Offset,
           "Clang's error does not show again (" + E.Error->Message + ")"});
      return;
    }
    for (Cond &Each : Needed) {
      const Cond Kept = std::exchange(Each, Always);
      if (std::optional<Witness> Simpler = Try(All()))
        Example = std::move(Simpler);
      else
        Each = Kept;
    }
    const bool WasCompiled =
        Scope.Before && !Scope.Before->isOnChangedLine(E) &&
        !Scope.Changed->hasOtherTest(*E.In->File,
                                     E.In->File->armAt(E.Error->Offset)) &&
        mayBreak(E);
    Found.Errors.push_back({*E.Error, Step.Unit, E.In, All(), *Example,
                            E.Is == Trust::Sound,
                            E.IsUnconditional || WasCompiled});
  }

  Verifier &Clang;
  Project &Subject;
  IndexedBuild &Build;
  SearchScope &Scope;
  Logic &L;
  /// The second also has those that need some value of an unknown.
  Cond Usual, Offered;
  std::vector<Goal> Goals;
  /// Errors have one cause if they have the same words, or the same line.
  llvm::DenseSet<std::pair<const SourceFile *, unsigned>> Lines;
  llvm::StringSet<> Causes;
  llvm::DenseSet<const Site *> LeftSites;
  llvm::DenseSet<const SourceFile *> Doubted;
  SearchResult Found;
};

} // namespace

SearchResult searchForErrors(Verifier &Clang, Project &Subject,
                             IndexedBuild &Build, SearchScope &Scope) {
  if (Scope.Sites.empty())
    return {};
  return ErrorSearch(Clang, Subject, Build, Scope).run();
}

} // namespace everyflag
