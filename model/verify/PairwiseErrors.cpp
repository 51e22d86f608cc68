#include "model/verify/PairwiseErrors.h"

#include "model/logic/Pairs.h"
#include "model/verify/Claims.h"
#include "model/verify/Render.h"
#include <numeric>

using llvm::StringRef;

namespace everyflag {

namespace {

struct DeepRun {
  Verifier &Clang;
  Project &Subject;
  bool OnlyChangedFiles;
  std::vector<PairwiseError> Found;
};

class DeepUnit {
public:
  DeepUnit(DeepRun &C, IndexedBuild &Build, const Compilation &Unit)
      : C(C), Build(Build), L(Build.Index.logic()), Unit(Unit),
        Visits(Unit.visits()), Given(Unit.When & Build.plain()) {
    // The usual machine has what the build looks for.
    std::vector<Cond> Hard{Given}, Wishes;
    for (const VariableId Id : variablesOfArms()) {
      if (L.variable(Id).Kind == VariableKind::Option)
        Options.push_back(Id);
      else if (L.variable(Id).Kind == VariableKind::Probe ||
               L.variable(Id).Kind == VariableKind::Pass)
        Wishes.push_back(L.atDefault(Id));
    }
    if (!Build.compiling().possible(Given))
      return;
    grantWishes(Build.compiling(), Hard, Wishes);
    for (const Cond Each : Hard)
      Given &= Each;
    Pairs Remaining(Build.compiling(), Given, Options);
    if (const auto First = findWitness(Build.compiling(), Given))
      for (std::optional<Configuration> Next = First->Values; Next;
           Next = Remaining.next()) {
        Remaining.cover(*Next);
        Cover.push_back(std::move(*Next));
      }
  }

  std::vector<Configuration> Cover;

  Question questionFor(const Configuration &Values) const {
    return questionIn(
        Build, Unit, Values, wholeParse([this](ParseInput &Input) {
          Input.AllInstances = true;
          Input.WithPreamble = C.OnlyChangedFiles;
          Input.WithBodies.insert(Input.Main);
          for (const Reached &R : Visits)
            if (C.OnlyChangedFiles ? C.Subject.isChanged(*R.In->File)
                                   : C.Subject.isWanted(*R.In->File))
              Input.WithBodies.insert(R.In->File->Path);
        }));
  }

  /// \p Results are those of the cover.
  void judge(llvm::ArrayRef<Answer> Results,
             std::set<std::pair<std::string, uint32_t>> &Reported) {
    for (const auto [Values, Result] : llvm::zip(Cover, Results)) {
      const CompileError *E =
          Result.Parse ? trusted(*Result.Parse, Values) : nullptr;
      if (!E || Reported.contains({E->File, E->Offset}))
        continue;
      const bool InAll = llvm::all_of(Results, [&](const Answer &Other) {
        return !Other.Parse || llvm::is_contained(Other.Parse->Errors, *E);
      });
      if (!InAll || Build.compiling().possible(!Unit.When, Build.plain())) {
        Reported.emplace(E->File, E->Offset);
        report(*E, Values, InAll);
      }
    }
  }

private:
  std::vector<VariableId> variablesOfArms() const {
    std::set<VariableId> Result;
    llvm::DenseSet<uint32_t> Seen;
    const auto Add = [&](Cond Each) {
      if (Seen.insert(Each.literal()).second)
        for (const VariableId Id : L.support(Each))
          Result.insert(Id);
    };
    for (const Reached &R : Visits) {
      Add(R.When);
      llvm::for_each(R.In->Arms, Add);
    }
    for (const Definition &D : Unit.Start->Command.Definitions)
      Add(D.When);
    return {Result.begin(), Result.end()};
  }

  const Visit *visitOf(const CompileError &E,
                       const Configuration &Values) const {
    Evaluator Holds(L, Values);
    for (const Reached &R : Visits)
      if (R.In->File->Path == E.File && Holds(R.When))
        return R.In;
    return nullptr;
  }

  /// The SDKs' stand-ins lack much, and an unknown has no value.
  static bool mayComeOfStandIns(const SourceFile &File, const CompileError &E) {
    const unsigned Line = File.place(E.Offset).Line;
    const auto IsDoubtful = [](StringRef Word) {
      return sdkMayDeclare(Word) || Word.contains(UnknownName);
    };
    return E.IsTainted || llvm::any_of(E.Names, IsDoubtful) || File.Template ||
           llvm::any_of(File.codeIn(File.armAt(E.Offset)), [&](const Token &T) {
             return T.is(tok::identifier) && IsDoubtful(T.text()) &&
                    File.place(T.Offset).Line == Line;
           });
  }

  /// Later errors may only follow from the first, and any may come of a header
  /// that is not read.
  const CompileError *trusted(const ParseResult &Result,
                              const Configuration &Values) const {
    const auto First = llvm::find_if(
        Result.Errors, [](const CompileError &E) { return !E.IsStrictness; });
    if (First == Result.Errors.end() ||
        !unreadHeaders(Build.Index, Unit, Values).empty())
      return nullptr;
    const Visit *V = visitOf(*First, Values);
    return V && C.Subject.isWanted(*V->File) &&
                   !mayComeOfStandIns(*V->File, *First)
               ? &*First
               : nullptr;
  }

  bool shows(const CompileError &E, const Configuration &Values) {
    const Answer A = C.Clang.followUp(questionFor(Values));
    return A.Parse && llvm::is_contained(A.Parse->Errors, E);
  }

  /// Leaves out each setting of \p Values that the error can do without.
  Cond narrow(const CompileError &E, const Configuration &Values,
              Cond Reached) {
    std::vector<Cond> Needed;
    Needed.reserve(Options.size());
    for (const VariableId Id : Options)
      Needed.push_back(L.equals(Id, L.valueIn(Values, Id)));
    const auto All = [&] {
      return std::accumulate(Needed.begin(), Needed.end(), Reached,
                             std::bit_and());
    };
    const auto Simplest = findWitness(Build.compiling(), Reached & Given);
    if (Simplest && shows(E, Simplest->Values))
      return Reached;
    for (Cond &Each : Needed) {
      const Cond Kept = std::exchange(Each, Always);
      const auto Other =
          findNearest(Build.compiling(), (All() & Given) - Kept, Values);
      if (Other && !shows(E, *Other))
        Each = Kept;
    }
    return All();
  }

  void report(const CompileError &E, const Configuration &Values,
              bool InWholeCover) {
    const Visit &V = *visitOf(E, Values);
    const uint32_t Arm = V.File->armAt(E.Offset);
    const Cond When = narrow(E, Values, Unit.whereReaching(V) & V.Arms[Arm]);
    const auto Example = findWitness(Build.compiling(), When);
    if (Example && shows(E, Example->Values))
      C.Found.push_back({E, &Unit, &V, When, *Example, InWholeCover});
  }

  DeepRun &C;
  IndexedBuild &Build;
  Logic &L;
  const Compilation &Unit;
  std::vector<Reached> Visits;
  Cond Given;
  std::vector<VariableId> Options;
};

} // namespace

std::vector<PairwiseError> findPairwiseErrors(Verifier &Clang, Project &Subject,
                                              IndexedBuild &Build,
                                              bool OnlyChangedFiles,
                                              std::vector<Unchecked> &Skipped) {
  DeepRun C{Clang, Subject, OnlyChangedFiles, {}};
  // Enough to keep the threads busy.
  constexpr size_t UnitsAtOnce = 16;
  std::set<std::pair<std::string, uint32_t>> Reported;
  // Each changed file is seen once by each kind of compiler.
  std::set<std::pair<const SourceFile *, bool>> Seen;
  const auto IsNeeded = [&](const Compilation &Unit) {
    const size_t Before = Seen.size();
    for (const Reached &R : Unit.visits())
      if (C.Subject.isChanged(*R.In->File))
        Seen.emplace(
            R.In->File,
            (Unit.Start->Command.Nvcc | Unit.Start->Command.Hipcc).isFalse());
    return Seen.size() > Before;
  };
  for (llvm::ArrayRef<Compilation> Rest = Build.Index.compilations();
       !Rest.empty() && !Clang.Failure;) {
    std::deque<DeepUnit> Units;
    std::vector<Question> Parses;
    while (!Rest.empty() && Units.size() < UnitsAtOnce)
      if (const Compilation &Unit = Rest.consume_front();
          Unit.isClaimed() && C.Subject.isInFocus(Unit) &&
          C.Subject.isWanted(*Unit.Root->File) &&
          !C.Subject.unreadConfigHeader(Unit) &&
          (!C.OnlyChangedFiles || IsNeeded(Unit)))
        for (const Configuration &Values :
             Units.emplace_back(C, Build, Unit).Cover)
          Parses.push_back(Units.back().questionFor(Values));
    const std::vector<Answer> Results = Clang.answer(Parses);
    for (const auto [Q, A] : llvm::zip_equal(Parses, Results))
      if (A.Is == Verdict::Unknown)
        Skipped.push_back(
            {{Q.Unit->Root->File->place(0).File}, A.Reason, A.Reached});
    llvm::ArrayRef<Answer> Left = Results;
    for (DeepUnit &Each : Units) {
      Each.judge(Left.take_front(Each.Cover.size()), Reported);
      Left = Left.drop_front(std::min(Left.size(), Each.Cover.size()));
    }
  }
  return std::move(C.Found);
}

} // namespace everyflag
