#include "matrix/plan/Needs.h"

#include "llvm/Support/Path.h"

using llvm::StringRef;

namespace everyflag {

static std::vector<Cond> partsOf(const BuildModel &Build) {
  std::vector<Cond> Parts;
  for (const Unit &U : Build.Units) {
    Parts.push_back(U.When);
    for (const Definition &D : U.Command->Definitions)
      Parts.push_back(U.When & D.When);
  }
  for (const auto &[Path, File] : Build.Generated)
    if (fileTypeOf(Path) != FileType::Other)
      for (const GeneratedFile::Line &Line : File.Lines)
        Parts.push_back(File.When & Line.When);
  return Parts;
}

Needs::Needs(Space &S) : S(S), Parts(partsOf(S.Model)) {}

llvm::DenseSet<VariableId> Needs::decisiveVariables() const {
  llvm::DenseSet<VariableId> Result;
  llvm::BitVector Seen(S.L.nodeCount());
  for (const Cond C :
       llvm::concat<const Cond>(Parts, llvm::ArrayRef(S.Model.Valid)))
    S.L.postorder(
        C.literal() / 2, [&](uint32_t Index) { return Seen[Index]; },
        [&](uint32_t Index, const Logic::Node &N) {
          Seen.set(Index);
          if (N.isAtom())
            Result.insert(N.Var);
        });
  return Result;
}

std::vector<Cond> Needs::sdks() const {
  std::vector<Cond> Result;
  const SdkUse &Sdks = S.Build.sdks();
  for (const Vendor V : {Vendor::Nvidia, Vendor::Amd})
    Result.insert(Result.end(), {Sdks[V].used(), Sdks[V].Sought});
  return Result;
}

std::vector<Cond> Needs::libraries() const {
  std::map<StringRef, Cond> ByName;
  const llvm::DenseSet<VariableId> Decisive = decisiveVariables();
  for (const Dependency &D : S.Model.Dependencies)
    // A download has no variable, and always counts.
    if (D.Found.isTrue() ||
        llvm::any_of(S.L.support(D.Found),
                     [&](VariableId Id) { return Decisive.contains(Id); }))
      ByName[D.Name] |= D.When;
  std::vector<Cond> Result;
  llvm::append_range(Result, llvm::make_second_range(ByName));
  llvm::append_range(Result,
                     llvm::make_second_range(S.Build.sdks().OtherHeaders));
  return Result;
}

bool Needs::isSoughtOnlyElsewhere(StringRef Header, Evaluator &InCell) const {
  if (const auto Known = findVendorHeader(Header)) {
    const SdkUse &Sdks = S.Build.sdks();
    const auto Used = [&](Vendor V) {
      return Sdks[V].Compiles | Sdks[V].Sought;
    };
    return !InCell(Used(Known->Owner)) &&
           (!Used(Known->Owner).isFalse() ||
            InCell(Used(otherThan(Known->Owner))));
  }
  const std::string Stem =
      llvm::sys::path::stem(Header.split('/').first).lower();
  Cond Sought = Never;
  for (const Dependency &D : S.Model.Dependencies)
    if (StringRef(D.Name).equals_insensitive(Stem) ||
        llvm::is_contained(wordsOf(D.Name), Stem))
      Sought |= D.When;
  return !Sought.isFalse() && !InCell(Sought);
}

std::vector<bool> Needs::outcome(const Configuration &Values) const {
  Evaluator Holds(S.L, Values);
  std::vector<bool> Result(Parts.size());
  llvm::transform(Parts, Result.begin(), std::ref(Holds));
  return Result;
}

const Option *Needs::optionUndoneWithout(StringRef Name,
                                         const Configuration &Values) const {
  Configuration Without = Values;
  for (const Dependency &D : S.Model.Dependencies)
    if (D.Name == Name)
      for (const VariableId Id : S.L.support(D.Found))
        if (StringRef(S.L.variable(Id).Name).starts_with("found("))
          Without[Id] = 0;
  const std::vector<bool> Meant = outcome(Values), Built = outcome(Without);
  if (Meant == Built)
    return nullptr;
  for (const Option &O : S.Model.Options)
    for (const VariableId Id : O.Variables)
      for (int64_t Value = 0; Value <= S.L.variable(Id).Max; ++Value) {
        Configuration Other = Values;
        Other[Id] = Value;
        if (outcome(Other) == Built)
          return &O;
      }
  return nullptr;
}

} // namespace everyflag
