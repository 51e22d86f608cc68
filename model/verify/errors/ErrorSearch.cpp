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
        L(Build.Index.logic()), Searched(searchedConfigurations(Build)),
        Goals(goalsFor(Subject, Build, Scope.Sites)) {}

  SearchResult run() {
    std::map<const Site *, ClaimPtr> Claims;
    std::vector<Question> Questions;
    for (const Goal &Each : Goals) {
      ClaimPtr &Sought = Claims[Each.For];
      if (!Sought)
        Sought =
            compiledFiles({{Each.For->File->Path}, Each.For->MayLackInclude});
      Questions.push_back({&Build, Each.Unit, Sought, Each.When});
    }
    const std::vector<size_t> Left = Clang.survey(
        Questions, Scope.ParsesLeft,
        [&](const PlannedParse &Step, const ParseResult &Result) {
          Scope.ParsesLeft -= Scope.ParsesLeft > 0;
          if (Result.Crashed)
            leave(Step.Questions,
                  "Clang crashed on it, or ran out of time or memory",
                  Limit::ParseSeconds);
          else
            examine(Step, Result);
        });
    leave(Left, "there is too much code to compile", Scope.Parses);
    return std::move(Found);
  }

private:
  void leave(llvm::ArrayRef<size_t> Indices, const std::string &Reason,
             Limit Reached) {
    for (const size_t Index : Indices)
      if (const Site &At = *Goals[Index].For; LeftSites.insert(&At).second)
        Found.Unjudged.push_back({At.File,
                                  At.Arm == 0 ? 0 : At.File->opener(At.Arm).End,
                                  Reason, Reached});
  }

  bool isOnChangedLine(const JudgedError &E) const {
    const Place At = E.In->File->place(E.Error->Offset);
    const auto Changed = Scope.Changed->Edit.find(At.File);
    return Changed != Scope.Changed->Edit.end() &&
           !Changed->second.oldLineOf(At.Line);
  }

  void examine(const PlannedParse &Step, const ParseResult &Result) {
    WholeFiles Files;
    for (const size_t Index : Step.Questions) {
      Files.Paths.insert(Goals[Index].For->File->Path);
      Files.WithRealIncludes |= Goals[Index].For->MayLackInclude;
    }
    std::vector<JudgedError> Errors = judgeErrors(
        Subject, Build, *Step.Unit, Step.Values, Result, Scope.Changed);
    llvm::erase_if(Errors, [&](const JudgedError &E) {
      return E.Is < Trust::IfNew || Causes.contains(E.Error->Message) ||
             (Scope.Changed && E.Is == Trust::IfNew && !isOnChangedLine(E) &&
              !Scope.Changed->mayBreak(*E.In->File, E.Error->Offset));
    });
    // On a changed line the old revision cannot vouch for an error.
    if (Scope.Before && llvm::any_of(Errors, [&](const JudgedError &E) {
          return E.Is == Trust::Sound || !isOnChangedLine(E);
        }))
      Scope.Before->keepNew(Step, Files, Errors);
    for (const JudgedError &E : Errors) {
      const SourceFile *File = E.In->File;
      if (E.Is == Trust::Sound) {
        if (Lines.insert({File, File->place(E.Error->Offset).Line}).second &&
            Causes.insert(E.Error->Message).second)
          narrow(Step, compiledFiles(Files), E);
      } else if (Doubted.insert(File).second) {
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
    Found.Errors.push_back({*E.Error, Step.Unit, E.In, All(), *Example});
  }

  Verifier &Clang;
  Project &Subject;
  IndexedBuild &Build;
  SearchScope &Scope;
  Logic &L;
  Cond Searched;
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
