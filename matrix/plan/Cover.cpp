#include "matrix/plan/Plans.h"
#include "model/logic/Witness.h"

namespace everyflag {
namespace {

class Cover {
public:
  Cover(Space &S, const Needs &Needed, const Origins &Near)
      : S(S), Near(Near), Usual(S.L, S.UsualMachine),
        NoCuda(!S.uses(Vendor::Nvidia)), NoHip(!S.uses(Vendor::Amd)) {
    for (const Cond Need : Needed.sdks())
      avoid(Usual(Need));
    for (const Cond Need : Needed.libraries())
      avoid(beyondPlain(Usual(Need)));
    // Hardly a machine has both SDKs, unless the project's own CI shows one.
    if (llvm::none_of(Near.all(),
                      [&](const Cell *C) {
                        return Evaluator(S.L, C->Values)(!S.usesOneSdk());
                      }) &&
        S.Valid.possible(S.usesOneSdk(), S.OnLinux))
      Sensible &= S.usesOneSdk();
  }

  void add(const CellGoal &Wanted) {
    if (!Seen.insert(Wanted.When.literal()).second)
      return;
    const Cond When = overOptions(Wanted.When);
    if (!Added.insert(When.literal()).second ||
        !S.Valid.possible(When, Sensible))
      return;
    if (S.Valid.possible(When, Bare & Sensible))
      return Groups[{}].push_back({When, Wanted.Name});
    // Code for either vendor is built for each.
    const bool ForEither = !S.Valid.possible(When, NoCuda & NoHip & Sensible) &&
                           S.Valid.possible(When, NoCuda & Sensible) &&
                           S.Valid.possible(When, NoHip & Sensible);
    for (const Cond Part :
         ForEither ? std::vector{NoHip, NoCuda} : std::vector{Always}) {
      std::vector<Cond> Hard{When, Part, Sensible};
      Groups[grantWishes(S.Valid, Hard, Avoidable)].push_back(
          {When, Wanted.Name});
    }
  }

  void plan(std::vector<Cell> &Cells) {
    for (auto &[Needed, Goals] : Groups) {
      Cond Allowed = Sensible;
      for (const auto [Index, Without] : llvm::enumerate(Avoidable))
        if (!llvm::is_contained(Needed, Index))
          Allowed &= Without;
      for (size_t Index = 0; !Goals.empty(); ++Index) {
        const bool IsNew = Index == Cells.size();
        if (IsNew) {
          auto Next = pack(Goals, Allowed);
          if (!Next)
            break;
          Cells.push_back(std::move(*Next));
        }
        Evaluator Holds(S.L, Cells[Index].Values);
        const auto Met = std::stable_partition(
            Goals.begin(), Goals.end(), [&](const CellGoal &G) {
              return !Holds(Allowed) || !Holds(G.When);
            });
        if (IsNew)
          Cells[Index].Purpose = purposeOf({Met, Goals.end()});
        Goals.erase(Met, Goals.end());
      }
    }
  }

private:
  /// More would make a configuration that nobody builds.
  static constexpr size_t MostChanges = 8;

  static std::string purposeOf(const std::vector<CellGoal> &Met) {
    if (Met.empty())
      return "";
    if (Met.size() <= 2)
      return "for " + Met[0].Name +
             (Met.size() == 2 ? " and " + Met[1].Name : "");
    return "for " + Met[0].Name + ", " + Met[1].Name + " and " +
           std::to_string(Met.size() - 2) + " more";
  }

  void avoid(Cond Need) {
    if (Need.isFalse() || llvm::is_contained(Avoidable, !Need) ||
        !S.Valid.possible(!Need, S.OnLinux))
      return;
    Avoidable.push_back(!Need);
    Bare &= !Need;
  }

  /// \p Need, but not where a plain cell with the same SDK has it too.
  Cond beyondPlain(Cond Need) {
    Cond Result = Need;
    for (const Cell &Plain : Near.Plain)
      if (Evaluator Holds(S.L, Plain.Values); Holds(Need))
        Result &=
            !((Cond(Holds(NoCuda)) | !NoCuda) & (Cond(Holds(NoHip)) | !NoHip));
    return Result;
  }

  /// What \p CellGoal asks of the options, on the usual machine or else on the
  /// nearest one that has it. A cell cannot choose its machine.
  Cond overOptions(Cond Wanted) {
    if (const Cond Here = Usual(Wanted); S.Valid.possible(Here, S.OnLinux))
      return Here;
    if (!S.Valid.possible(Wanted, S.OnLinux))
      return Never;
    std::vector<VariableId> Ids = S.L.support(Wanted);
    llvm::erase_if(Ids,
                   [&](VariableId Id) { return !S.UsualMachine.contains(Id); });
    std::vector<Cond> Hard{Wanted, S.OnLinux}, Wishes;
    Wishes.reserve(Ids.size());
    for (const VariableId Id : Ids)
      Wishes.push_back(S.L.atDefault(Id));
    grantWishes(S.Valid, Hard, Wishes);
    const auto Values = S.Valid.solve(Hard);
    if (!Values)
      return Never;
    Configuration Machine;
    for (const VariableId Id : Ids)
      Machine[Id] = S.L.valueIn(*Values, Id);
    return S.L.substitute(Wanted, Machine);
  }

  /// A cell that meets the first of \p Goals, and as many others as fit near
  /// the same origin, taken in order.
  std::optional<Cell> pack(llvm::ArrayRef<CellGoal> Goals, Cond Allowed) {
    std::vector<const Cell *> From = Near.all();
    llvm::erase_if(From, [&](const Cell *C) {
      return !Evaluator(S.L, C->Values)(Allowed);
    });
    std::vector<Cond> Hard{Allowed, Goals.front().When};
    std::optional<Cell> Best = S.nearestOfAll(Hard, From);
    if (!Best)
      return std::nullopt;
    const Cell Origin = From.empty() ? *Best : *From.front();
    std::optional<Evaluator> Holds(std::in_place, S.L, Best->Values);
    for (const CellGoal &Next : Goals.drop_front()) {
      Hard.push_back(Next.When);
      if ((*Holds)(Next.When))
        continue;
      size_t Changes = 0;
      auto Wider =
          S.Valid.solve(Hard) ? S.nearest(Hard, Origin, Changes) : std::nullopt;
      if (!Wider || Changes > MostChanges) {
        Hard.pop_back();
        continue;
      }
      Best = std::move(Wider);
      Holds.emplace(S.L, Best->Values);
      if (Changes == MostChanges)
        break;
    }
    return Best;
  }

  Space &S;
  const Origins &Near;
  Substitution Usual;
  Cond NoCuda, NoHip;
  /// For each need that some cell can do without, where it does.
  std::vector<Cond> Avoidable;
  Cond Bare = Always, Sensible = S.OnLinux;
  llvm::DenseSet<uint32_t> Seen, Added;
  /// By the indices of their needs.
  std::map<std::vector<size_t>, std::vector<CellGoal>> Groups;
};

} // namespace

std::vector<Cell> planCover(Space &S, const Needs &Needed,
                            llvm::ArrayRef<CellGoal> Goals,
                            std::vector<Cell> Start, const Origins &Near) {
  Cover Planner(S, Needed, Near);
  for (const CellGoal &Each : Goals)
    Planner.add(Each);
  Planner.plan(Start);
  return Start;
}

} // namespace everyflag
