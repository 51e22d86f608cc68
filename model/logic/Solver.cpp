#include "model/logic/Solver.h"

#include "model/support/Limits.h"

#include <algorithm>
#include <cadical.hpp>
#include <map>

namespace everyflag {

/// One CaDiCaL instance, with the nodes that it has been told about.
class Solver::Clauses {
public:
  Clauses(const Logic &L, Cond Background) : L(L) {
    // These pay off on one hard question, and cost on thousands of easy ones.
    for (const char *Option : {"elim", "lucky", "walk", "probe", "subsume",
                               "compact", "phase", "profile"})
      Cadical.set(Option, 0);
    Cadical.set("quiet", 1);
    clause({-1});
    clause({encode(Background)});
    BackgroundSize = Numbers.size();
  }

  int encode(Cond C) {
    L.postorder(
        C.literal() / 2, [&](uint32_t I) { return Numbers.contains(I); },
        [&](uint32_t I, const Logic::Node &N) { define(I, N); });
    return numberOf(C.literal());
  }

  /// A satisfying answer assigns every node, so old questions slow new ones.
  bool isCluttered() const {
    return Questions > 16 && Numbers.size() > (2 * BackgroundSize) + 1000;
  }

  int solve(llvm::ArrayRef<int> Assumptions) {
    ++Questions;
    for (const int Literal : Assumptions)
      Cadical.assume(Literal);
    // Where one question is too hard many are, so later ones get less.
    const uint64_t Conflicts =
        limit(Limit::SolverConflicts) / (L.Undecided ? 100 : 1);
    Cadical.limit("conflicts",
                  static_cast<int>(std::max<uint64_t>(Conflicts, 1)));
    return Cadical.solve();
  }

  size_t size() const { return Numbers.size(); }
  bool failed(int Literal) { return Cadical.failed(Literal); }

  Configuration model() {
    Configuration Result(Bounds.size());
    for (const auto &[Id, Thresholds] : Bounds) {
      int64_t Low = 0, High = L.variable(Id).Max;
      for (const auto &[Threshold, Number] : Thresholds) {
        if (Cadical.val(Number) < 0) {
          High = Threshold - 1;
          break;
        }
        Low = Threshold;
      }
      Result[Id] = std::clamp(L.variable(Id).Usual, Low, High);
    }
    return Result;
  }

private:
  int numberOf(uint32_t Literal) const {
    const int Number = Numbers.lookup(Literal / 2);
    return Literal % 2 ? -Number : Number;
  }

  void clause(std::initializer_list<int> Literals) {
    for (const int Literal : Literals)
      Cadical.add(Literal);
    Cadical.add(0);
  }

  void define(uint32_t Index, const Logic::Node &N) {
    const int Number = static_cast<int>(Numbers.size()) + 1;
    Numbers[Index] = Number;
    if (!N.isAtom()) {
      const int Left = numberOf(N.Left), Right = numberOf(N.Right);
      clause({-Number, Left});
      clause({-Number, Right});
      clause({Number, -Left, -Right});
      return;
    }
    Cadical.reserve(Number);
    auto &Thresholds = Bounds[N.Var];
    const auto It = Thresholds.emplace(N.Threshold, Number).first;
    if (It != Thresholds.begin())
      clause({-Number, std::prev(It)->second});
    if (std::next(It) != Thresholds.end())
      clause({-std::next(It)->second, Number});
  }

  const Logic &L;
  CaDiCaL::Solver Cadical;
  llvm::DenseMap<uint32_t, int> Numbers{{0, 1}};
  llvm::DenseMap<VariableId, std::map<int64_t, int>> Bounds;
  size_t BackgroundSize = 0;
  unsigned Questions = 0;
};

Solver::Solver(Logic &L, Cond Background)
    : L(L), Background(Background), Pool(L), Quick(L) {}

Solver::~Solver() = default;

bool Solver::possible(Cond A, Cond B) {
  if (A.isFalse() || B.isFalse() || A == !B)
    return false;
  ++Effort;
  const std::pair<uint32_t, uint32_t> Key{std::min(A.literal(), B.literal()),
                                          std::max(A.literal(), B.literal())};
  const bool MaySearch = !SkipsSearch && Effort <= SearchUntilEffort;
  constexpr size_t Remembered = 1 << 14;
  if (Effort > Remembered / 16)
    Latest.resize(Remembered);
  Recent Unused;
  Recent &Last =
      Latest.empty()
          ? Unused
          : Latest[llvm::DenseMapInfo<decltype(Recent::Key)>::getHashValue(
                       Key) %
                   Remembered];
  if (Last.Key != Key || (MaySearch && !Last.IsCertain))
    Last = decide(A, B, Key, MaySearch);
  return Last.IsPossible;
}

Solver::Recent Solver::decide(Cond A, Cond B, std::pair<uint32_t, uint32_t> Key,
                              bool MaySearch) {
  if (const auto It = Answers.find(Key); It != Answers.end())
    return {Key, It->second, true};
  if (const std::optional<bool> Meet = L.meet(A, B);
      Meet && (!*Meet || Background.isTrue()))
    return {Key, *Meet, true};
  if (!MaySearch) {
    const bool IsRefuted = Quick.refutesUnder(A, B);
    return {Key, !IsRefuted, IsRefuted};
  }
  bool Answer =
      (Pool.satisfying(A) & Pool.satisfying(B) & Pool.satisfying(Background))
          .any();
  if (!Answer && !Quick.refutes(A, B)) {
    const auto Model = solve({A, B});
    if (Model)
      Pool.add(*Model);
    Answer = Model || GaveUp;
  }
  Answers[Key] = Answer;
  return {Key, Answer, true};
}

Cond Solver::simplify(Cond C, Cond Given) {
  if (C.isTrue() || C.isFalse())
    return C;
  if (C == Given)
    return Always;
  if (!possible(C, Given))
    return Never;
  return possible(!C, Given) ? C : Always;
}

std::optional<Configuration> Solver::solve(llvm::ArrayRef<Cond> Assumptions,
                                           std::vector<size_t> *Core) {
  constexpr int Satisfiable = 10, Unsatisfiable = 20;
  if (!Sat || Sat->isCluttered())
    Sat = std::make_unique<Clauses>(L, Background);
  llvm::SmallVector<int> Literals;
  for (const Cond C : Assumptions)
    Literals.push_back(Sat->encode(C));
  const int Status = Sat->solve(Literals);
  Effort += Sat->size() / 8;
  GaveUp = Status != Satisfiable && Status != Unsatisfiable;
  L.Undecided += GaveUp;
  if (Status == Satisfiable)
    return Sat->model();
  if (Core && !GaveUp)
    for (size_t I = 0; I < Literals.size(); ++I)
      if (Sat->failed(Literals[I]))
        Core->push_back(I);
  return std::nullopt;
}

} // namespace everyflag
