#include "model/build/BuildChange.h"

#include "model/support/Archive.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"
#include <bitset>
#include <random>

namespace everyflag {

namespace {

/// Gives a condition a number that is the same for the same formula over
/// variables of the same names, in whichever Logic.
class Fingerprints {
public:
  explicit Fingerprints(const Logic &L) : L(L) {}

  size_t operator()(Cond C) {
    L.postorder(
        C.literal() / 2, [&](uint32_t I) { return Known.contains(I); },
        [&](uint32_t I, const Logic::Node &N) {
          Known.try_emplace(I, N.isAtom() ? samplesOf(N)
                                          : valueOf(N.Left) & valueOf(N.Right));
        });
    return std::hash<Samples>()(valueOf(C.literal()));
  }

private:
  /// A conjunction of ten switches holds in one of them, on average.
  using Samples = std::bitset<1024>;

  Samples valueOf(uint32_t Literal) const {
    const Samples Plain = Known.lookup(Literal / 2);
    return Literal % 2 ? ~Plain : Plain;
  }

  Samples samplesOf(const Logic::Node &Atom) const {
    const Variable &V = L.variable(Atom.Var);
    // What was not read is named after its line, and lines move.
    if (V.Kind == VariableKind::Unknown)
      return V.Usual >= Atom.Threshold ? ~Samples() : Samples();
    // A version has too many values to hit a threshold by chance.
    const bool IsWide = V.Max == Variable::Unbounded;
    std::mt19937_64 Random(llvm::xxh3_64bits(V.Name) +
                           (IsWide ? Atom.Threshold : 0));
    Samples Result;
    for (size_t Index = 0; Index < Result.size(); ++Index)
      Result[Index] = IsWide ? Random() % 2 != 0
                             : static_cast<int64_t>(Random() % (V.Max + 1)) >=
                                   Atom.Threshold;
    return Result;
  }

  const Logic &L;
  llvm::DenseMap<uint32_t, Samples> Known;
};

/// Each fact of the builds as text, with the source or the macro that it is
/// about.
struct BuildFacts {
  using Facts = std::map<std::string, std::string>;
  Facts OfSources, OfMacros;

  explicit BuildFacts(llvm::ArrayRef<BuildModel> Builds) {
    for (const BuildModel &Build : Builds) {
      Fingerprints Print(*Build.Conditions);
      addUnits(Build, Print);
      for (const auto &[Path, File] : Build.Generated)
        for (const GeneratedFile::Line &Line : File.Lines)
          addLine(Path, Line.Text, Print(File.When & Line.When));
    }
  }

private:
  void addUnits(const BuildModel &Build, Fingerprints &Print) {
    llvm::DenseMap<const Flags *, uint64_t> Commands;
    for (const Unit &U : Build.Units) {
      const Flags &Command = *U.Command;
      const auto [It, New] = Commands.try_emplace(&Command);
      if (New) {
        Packer All;
        All.put(std::pair(Print(Command.Nvcc), Print(Command.Hipcc)));
        for (const Value *List : {&Command.IncludeFolders,
                                  &Command.ForcedIncludes, &Command.Standard})
          for (const Element &E : *List)
            All.put(std::pair(E.Text, Print(E.When)));
        It->second = llvm::xxh3_64bits(All.Bytes);
      }
      OfSources[pack(U.File, Print(U.When), It->second)] = U.File;
      // The sources of a target mostly share their definitions.
      if (New)
        for (const Definition &D : Command.Definitions)
          OfMacros[pack(U.Target, D.Name, D.Text, Print(D.When))] = D.Name;
    }
  }

  void addLine(const std::string &Path, llvm::StringRef Text, size_t When) {
    llvm::SmallVector<llvm::StringRef> Words;
    llvm::SplitString(Text, Words, " \t#(");
    if (Words.size() > 1 && Words[0] == "define")
      OfMacros[pack(Path, Text, When)] = Words[1];
  }
};

void addMissing(const BuildFacts::Facts &Own, const BuildFacts::Facts &Other,
                std::set<std::string> &Subjects) {
  for (const auto &[Fact, Subject] : Own)
    if (!Other.contains(Fact))
      Subjects.insert(Subject);
}

} // namespace

BuildChange compareBuilds(llvm::ArrayRef<BuildModel> Old,
                          llvm::ArrayRef<BuildModel> New) {
  const BuildFacts Before(Old), After(New);
  BuildChange Result;
  addMissing(After.OfSources, Before.OfSources, Result.Sources);
  addMissing(After.OfMacros, Before.OfMacros, Result.Macros);
  addMissing(Before.OfMacros, After.OfMacros, Result.Macros);
  return Result;
}

} // namespace everyflag
