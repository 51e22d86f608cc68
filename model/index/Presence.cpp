#include "model/index/Presence.h"

namespace everyflag {

const SourceFile *Presence::fileOf(const Inclusion &I) {
  if (I.Inner)
    return I.Inner->File;
  const auto [It, New] = Loaded.try_emplace(I.Found);
  if (New && I.Found->Kind == HeaderKind::Project)
    It->second = Index.Scope.load(I.Found->Path);
  return It->second;
}

void Presence::collect(const Visit &V) {
  if (!Seen.insert(&V).second)
    return;
  Files[V.File].Visits.push_back(&V);
  for (const Inclusion &I : V.Inclusions)
    if (I.Inner)
      collect(*I.Inner);
}

Cond Presence::within(const Entry &E, uint32_t Arm) {
  const Cond First = E.Visits.front()->Arms[Arm];
  if (llvm::all_of(E.Visits,
                   [&](const Visit *V) { return V->Arms[Arm] == First; }))
    return First;
  auto &Exact = Current->Exact;
  if (Exact.empty())
    for (const Reached &R : Unit->visits())
      if (Files.find(R.In->File)->second.Visits.size() > 1)
        Exact[R.In] = R.When;
  Cond Result = Never;
  for (const Visit *V : E.Visits)
    Result |= Exact.lookup(V) & V->Arms[Arm];
  return Result;
}

bool Presence::spread(const Entry &From) {
  bool Grew = false;
  for (const Visit *V : From.Visits)
    for (const Inclusion &I : V->Inclusions) {
      const auto *It = Files.find(fileOf(I));
      if (It == Files.end() || It->second.When.isTrue())
        continue;
      Cond &To = Files[It->first].When;
      const Cond Here =
          From.When & (I.At ? within(From, I.At->Arm) & I.Found->When : I.When);
      if (Here != To && Index.Scope.Quick.possible(Here, !To)) {
        To = Index.Scope.Quick.possible(To, !Here) ? To | Here : Here;
        Grew = true;
      }
    }
  return Grew;
}

/// Most files are always there. Finding those first keeps formulas small.
void Presence::markCertainFiles() {
  Files.front().second.When = Always;
  for (std::vector<const Entry *> Work{&Files.front().second}; !Work.empty();) {
    const Entry &From = *Work.back();
    Work.pop_back();
    for (const Visit *V : From.Visits)
      for (const Inclusion &I : V->Inclusions)
        if (auto *It = Files.find(fileOf(I));
            It != Files.end() && !It->second.When.isTrue() && I.At &&
            I.Found->When.isTrue() &&
            llvm::all_of(From.Visits, [&](const Visit *Each) {
              return Each->Arms[I.At->Arm].isTrue();
            })) {
          It->second.When = Always;
          Work.push_back(&It->second);
        }
  }
}

std::vector<uint32_t> Presence::tellingVisits() {
  const auto IsConditional = [&](const Inclusion &I) {
    if (I.Inner && !I.When.isTrue())
      return true;
    const auto *It = Files.find(fileOf(I));
    return It != Files.end() && !It->second.When.isTrue();
  };
  std::vector<uint32_t> Ids;
  for (const Entry &Each : llvm::make_second_range(Files))
    for (const Visit *V : Each.Visits)
      if (!Each.When.isTrue() || Each.Visits.size() > 1 ||
          llvm::any_of(V->Inclusions, IsConditional))
        Ids.push_back((2 * V->Id) + Each.When.isTrue());
  return Ids;
}

void Presence::enter(const Compilation &C) {
  Unit = &C;
  Files.clear();
  Seen.clear();
  collect(*C.Root);
  markCertainFiles();
  const auto [It, New] = Shapes.try_emplace(tellingVisits());
  Current = &It->second;
  for (const auto &[File, When] : Current->When)
    Files[File].When = When;
  if (!New)
    return;
  Current->Number = Shapes.size();
  for (const auto &[File, Each] : Files)
    if (!Each.When.isTrue())
      Current->When.emplace_back(File, Never);
  constexpr unsigned MaxRounds = 4;
  bool Grew = !Current->When.empty();
  for (unsigned Round = 0; Round < MaxRounds && std::exchange(Grew, false);
       ++Round)
    for (const auto &[File, From] : Files)
      Grew |= spread(From);
  for (auto &[File, When] : Current->When)
    When = Files[File].When;
}

Cond Presence::ofArm(const SourceFile *File, uint32_t Arm) {
  const auto *Found = Files.find(File);
  if (Found == Files.end())
    return Never;
  const Entry &Own = Found->second;
  if (Own.Visits.size() == 1)
    return Own.When & Own.Visits.front()->Arms[Arm];
  const auto [It, New] = Current->Arms.try_emplace({File, Arm});
  if (New)
    It->second = Own.When & within(Own, Arm);
  return It->second;
}

} // namespace everyflag
