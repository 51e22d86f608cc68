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
  if (Exact.empty())
    for (const Reached &R : Unit->visits())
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

void Presence::enter(const Compilation &C) {
  Unit = &C;
  Files.clear();
  Seen.clear();
  Exact.clear();
  Arms.clear();
  collect(*C.Root);
  // Most files are always there. Finding those first keeps formulas small.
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
  constexpr unsigned MaxRounds = 4;
  bool Grew = true;
  for (unsigned Round = 0; Round < MaxRounds && std::exchange(Grew, false);
       ++Round)
    for (const auto &[File, From] : Files)
      Grew |= spread(From);
}

Cond Presence::ofArm(const SourceFile *File, uint32_t Arm) {
  const auto *Found = Files.find(File);
  if (Found == Files.end())
    return Never;
  const auto [It, New] = Arms.try_emplace({File, Arm});
  if (New)
    It->second = Found->second.When & within(Found->second, Arm);
  return It->second;
}

} // namespace everyflag
