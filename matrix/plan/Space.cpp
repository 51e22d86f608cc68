#include "matrix/plan/Space.h"

#include "model/build/Machine.h"
#include "model/logic/Witness.h"
#include "llvm/ADT/APInt.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

using llvm::StringRef;

namespace everyflag {

static constexpr unsigned IdRadix = 36, BitsForOption = 16;

std::array<Configuration, 2> bothPasses(Logic &L, const Configuration &Values) {
  std::array Result{Values, Values};
  const VariableId Pass = L.support(devicePass(L)).front();
  Result[0][Pass] = 0;
  Result[1][Pass] = 1;
  return Result;
}

Space::Space(IndexedBuild &Build, Cond Wanted)
    : Build(Build), Model(Build.Model), L(Build.Index.logic()),
      Valid(L, Build.valid().background() & Build.noSwitches() & Wanted) {
  std::string Shape =
      relativePath(Build.Index.project().Files.root(), Model.File);
  for (const auto &[Name, Text] : Model.Pinned)
    Shape += "\n" + Name + "=" + Text;
  llvm::SetVector<VariableId> InDefaults;
  for (const Option &O : Model.Options) {
    Shape += "\n" + O.Name + "=" + llvm::join(O.Values, "|");
    llvm::append_range(Options, O.Variables);
    for (const VariableId Id : O.Variables)
      InDefaults.insert_range(L.support(L.atDefault(Id)));
  }
  Tag = llvm::formatv("{0:x-5}", llvm::xxh3_64bits(Shape) >> 44);

  for (const VariableId Id : llvm::seq(L.variableCount())) {
    const Variable &V = L.variable(Id);
    if (V.Kind == VariableKind::Option)
      continue;
    UsualMachine[Id] = V.Usual;
    if (V.Kind == VariableKind::Platform && V.Name != CxxDriver) {
      UsualPlatform[Id] = V.Usual;
      OnLinux &= L.atDefault(Id);
    } else if (InDefaults.contains(Id)) {
      Defaults.push_back(L.atDefault(Id));
    }
  }
  Defaults.insert(Defaults.begin(), OnLinux);
  for (const VariableId Id : Options)
    Defaults.push_back(L.atDefault(Id));
  UsualPasses = bothPasses(L, UsualMachine);
}

Cond Space::onUsualMachine(Cond C) { return OnHost(C) | OnDevice(C); }

Cond Space::usesOneSdk() {
  Cond Both = Always;
  for (const Vendor V : {Vendor::Nvidia, Vendor::Amd})
    Both &= uses(V) | onUsualMachine(Build.sdks()[V].Asked);
  return !Both;
}

Cell Space::cellOf(const Configuration &Values) const {
  Cell Result;
  llvm::APInt Number((Options.size() + 1) * BitsForOption, 0);
  for (const VariableId Id : llvm::reverse(Options)) {
    Result.Values[Id] = L.valueIn(Values, Id);
    Number = Number * (L.variable(Id).Max + 1) + Result.Values[Id];
  }
  Result.Id =
      Tag + "-" + StringRef(llvm::toString(Number, IdRadix, false)).lower();
  return Result;
}

std::optional<Cell> Space::cellNamed(StringRef Id) {
  llvm::APInt Number;
  if (!Id.starts_with(Tag + "-") ||
      Id.split('-').second.getAsInteger(IdRadix, Number))
    return std::nullopt;
  Configuration Values;
  for (const VariableId Option : Options) {
    uint64_t Digit = 0;
    llvm::APInt::udivrem(llvm::APInt(Number), L.variable(Option).Max + 1,
                         Number, Digit);
    Values[Option] = static_cast<int64_t>(Digit);
  }
  Cell Result = cellOf(Values);
  if (Result.Id != Id || !Valid.possible(exactly(Result)))
    return std::nullopt;
  return Result;
}

std::optional<Cell> Space::nearest(std::vector<Cond> Hard) {
  grantWishes(Valid, Hard, Defaults);
  const auto Values = Valid.solve(Hard);
  return Values ? std::optional(cellOf(*Values)) : std::nullopt;
}

std::optional<Cell> Space::nearest(const Settings &Passed) {
  std::vector<Cond> Hard;
  for (const auto &[Name, Text] : Passed)
    for (const Option &O : Model.Options) {
      if (O.Name != Name)
        continue;
      if (O.Separator.empty()) {
        Hard.push_back(optionIs(L, O, Text).value_or(Never));
        continue;
      }
      for (const auto [Word, Id] : llvm::zip(O.Values, O.Variables))
        Hard.push_back(L.equals(
            Id, llvm::is_contained(llvm::split(Text, O.Separator), Word)));
    }
  return nearest(std::move(Hard));
}

std::optional<Cell> Space::nearest(std::vector<Cond> Hard, const Cell &Origin,
                                   size_t &Changes) {
  std::vector<Cond> Wishes = Defaults;
  const size_t First = Wishes.size() - Options.size();
  // An option that the origin leaves alone keeps following its default.
  Evaluator InOrigin(L, Origin.Values);
  for (const auto [Id, Wish] :
       llvm::zip(Options, llvm::drop_begin(Wishes, First)))
    if (!InOrigin(Wish))
      Wish = L.equals(Id, Origin.Values.lookup(Id));
  Changes = llvm::count_if(grantWishes(Valid, Hard, Wishes),
                           [&](size_t Index) { return Index >= First; });
  const auto Values = Valid.solve(Hard);
  return Values ? std::optional(cellOf(*Values)) : std::nullopt;
}

std::optional<Cell>
Space::nearestOfAll(const std::vector<Cond> &Hard,
                    llvm::MutableArrayRef<const Cell *> Origins) {
  std::optional<Cell> Best;
  size_t Fewest = SIZE_MAX, Changes = 0;
  for (const Cell *&Origin : Origins)
    if (auto Found = nearest(Hard, *Origin, Changes);
        Found && Changes < Fewest) {
      Best = std::move(Found);
      Fewest = Changes;
      std::swap(Origin, Origins.front());
    }
  return Origins.empty() ? nearest(Hard) : Best;
}

Cond Space::exactly(const Cell &C) const {
  Cond Result = Always;
  for (const VariableId Id : llvm::reverse(Options))
    Result &= L.equals(Id, C.Values.lookup(Id));
  return Result;
}

Configuration Space::onMachine(const Cell &C) {
  if (Evaluator(L, C.Values)(Valid.background()))
    return C.Values;
  return findNearest(Valid, exactly(C), C.Values).value_or(C.Values);
}

Settings Space::allValues(const Cell &C) const {
  Settings Result(Model.Pinned.begin(), Model.Pinned.end());
  for (const Option &O : Model.Options)
    Result.emplace_back(O.Name, spell(O, L, C.Values));
  return Result;
}

Settings Space::settings(const Cell &C) const {
  Configuration Known = C.Values;
  Known.insert(UsualPlatform.begin(), UsualPlatform.end());
  Substitution Here(L, Known);
  Settings Result(Model.Pinned.begin(), Model.Pinned.end());
  for (const Option &O : Model.Options)
    if (!llvm::all_of(O.Variables, [&](VariableId Id) {
          return Here(L.atDefault(Id)).isTrue();
        }))
      Result.emplace_back(O.Name, spell(O, L, C.Values));
  return Result;
}

} // namespace everyflag
