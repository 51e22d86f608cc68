// The build model's side of builds.py.
//
// model-facts FILE --propose=N --seed=N [OPTION=VALUE...] prints valid
// configurations. model-facts FILE reads a JSON list of {"options", "machine",
// "recorded"}, where the last two have what the probes really gave, and prints
// the facts of each.

#include "model/build/Builds.h"
#include "model/build/Linking.h"
#include "model/build/Machine.h"
#include "model/build/Unread.h"
#include "model/logic/Describe.h"
#include "model/logic/Solver.h"
#include "model/logic/Witness.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"
#include <random>
#include <set>

using llvm::StringRef;
namespace json = llvm::json;

namespace everyflag {
namespace {

using Claims = std::map<std::string, Cond>;
using Strings = std::map<std::string, std::string>;

Claims factsOf(const BuildModel &Build, StringRef Root) {
  Claims Result;
  const auto Add = [&](Cond When, const llvm::Twine &Text) {
    Result[Text.str()] |= When;
  };
  for (const Unit &U : Build.Units) {
    const std::string File = relativePath(Root, U.File);
    const std::string Owner = Build.System->TargetsAreObjects ? File : U.Target;
    Add(U.When, "source " + Owner + " " + File);
    Add(U.When & (U.Command->Nvcc | U.Command->Hipcc),
        "gpu " + Owner + " " + File);
    for (const Definition &D : U.Command->Definitions)
      if (!D.Text.empty())
        Add(U.When & D.When, "define " + Owner + " " + D.Name);
    for (const Element &Folder : U.Command->IncludeFolders)
      if (isWithin(Root, Folder.Text))
        Add(U.When & Folder.When,
            "include " + Owner + " " + relativePath(Root, Folder.Text));
  }
  for (const Binary &B : Build.Binaries)
    for (const StringRef Library :
         {"cudart", "cuda", "nvml", "cublas", "cufft", "curand", "cusparse",
          "cusolver", "nccl", "hip"})
      Add(B.When & (B.IsProgram | B.IsShared) &
              (links(B, Library) -
               (Library.starts_with("cu") ? links(B, "hip") : Never)),
          "link " + llvm::sys::path::filename(B.Name) + " " + Library);
  for (const Uncertainty &U : unreadFor(Build, Facts::Sources))
    for (const Binary &B : Build.Binaries)
      if (B.Where == U.Where)
        Add(U.When, "unread " + B.Name);
  for (const auto &[Path, File] : Build.Generated)
    for (const GeneratedFile::Line &Line : File.Lines) {
      llvm::SmallVector<StringRef> Words;
      llvm::SplitString(Line.Text, Words);
      if (Words.size() > 1 && Words[0] == "#define" &&
          fileTypeOf(Path) == FileType::Header)
        Add(File.When & Line.When,
            "header " + relativePath(Root, Path) + " " + Words[1] +
                (Words.size() == 3 && Words[2] == "0" ? " 0" : ""));
    }
  return Result;
}

/// The values that \p Options give to the build's variables.
Configuration passedValues(const BuildModel &Build, const Strings &Options) {
  Configuration Values;
  for (const Option &O : Build.Options) {
    const auto Given = Options.find(O.Name);
    for (const auto [Index, Text] : llvm::enumerate(O.Values))
      if (Given != Options.end() && !O.Separator.empty())
        Values[O.Variables[Index]] =
            llvm::is_contained(llvm::split(Given->second, O.Separator), Text);
      else if (Given != Options.end() && Given->second == Text)
        Values[O.Variables.front()] = static_cast<int64_t>(Index);
  }
  return Values;
}

/// Each has \p Pinned, up to four other changes, and what those force.
json::Array propose(const BuildModel &Build, const Strings &Pinned,
                    unsigned Count, unsigned Seed) {
  Logic &L = *Build.Conditions;
  Solver Valid(L, Build.Valid);
  Cond Fixed = platformIs(L, "Linux") & compilerIs(L, "GNU");
  if (!Valid.possible(Fixed))
    Fixed = Always;
  for (const auto &[Id, Number] : passedValues(Build, Pinned))
    Fixed &= L.equals(Id, Number);
  Solver Any(L);
  for (Cond Left = Fixed; const Constraint &C : Build.Constraints)
    if (Left = Left - C.Refused; !Any.possible(Left)) {
      llvm::errs() << C.Where.File << ':' << C.Where.Line
                   << ": the model refuses the pins here\n";
      return {};
    }
  std::mt19937 Random(Seed);
  std::set<Strings> Seen;
  json::Array Result;
  for (unsigned Try = 0; Try < 4 * Count && Result.size() < Count; ++Try) {
    Cond Goal = Fixed;
    for (size_t Left = Try == 0 || Build.Options.empty() ? 0
                                                         : 1 + (Random() % 4);
         Left > 0; --Left) {
      const Option &O = Build.Options[Random() % Build.Options.size()];
      const VariableId Id = O.Variables[Random() % O.Variables.size()];
      const int64_t Max = L.variable(Id).Max;
      const Cond Change =
          Max == 1 ? !L.atDefault(Id) : L.equals(Id, Random() % (Max + 1));
      Goal &= Valid.possible(Goal, Change) ? Change : Always;
    }
    const auto Found = findWitness(Valid, Goal);
    Strings Settings = Pinned;
    for (const Option &O : Build.Options)
      if (Found && llvm::any_of(O.Variables, [&](VariableId Id) {
            return llvm::is_contained(Found->Settings, Id);
          }))
        Settings[O.Name] = spell(O, L, Found->Values);
    json::Object Spelt;
    for (const auto &[Name, Text] : Settings)
      Spelt[Name] = Text;
    if (Found && Seen.insert(Settings).second)
      Result.push_back(json::Object{{"settings", std::move(Spelt)}});
  }
  return Result;
}

/// The options, the usual platform, and each probe that \p Machine answers.
Configuration knownValues(const BuildModel &Build, const Strings &Options,
                          const Strings &Machine) {
  Logic &L = *Build.Conditions;
  Configuration Values = passedValues(Build, Options);
  for (const Dependency &D : Build.Dependencies)
    if (const std::vector<VariableId> Ids = L.support(D.Found);
        Ids.size() == 1 && Machine.contains(D.Name))
      Values[Ids.front()] = !Machine.at(D.Name).empty();
  for (const VariableId Id : llvm::seq(L.variableCount())) {
    const Variable &V = L.variable(Id);
    if (V.Kind == VariableKind::Option)
      continue;
    const auto It = Machine.find(V.Name);
    StringRef Path = V.Name;
    if (Path.consume_front("exists(") && Path.consume_back(")") &&
        !Path.contains('<'))
      Values[Id] = llvm::sys::fs::exists(Path);
    else if (It != Machine.end() && V.Kind == VariableKind::Version &&
             V.ValueNames.empty())
      Values[Id] = packVersion(It->second);
    else if (It != Machine.end() &&
             llvm::is_contained(V.ValueNames, It->second))
      Values.try_emplace(Id, llvm::find(V.ValueNames, It->second) -
                                 V.ValueNames.begin());
    else if (It != Machine.end() && V.Max == 1)
      Values.try_emplace(Id, !It->second.empty());
    else if (V.Kind == VariableKind::Platform ||
             StringRef(V.Name).starts_with("ENV{"))
      Values.try_emplace(Id, V.Usual);
  }
  return Values;
}

/// Each fact that holds is true, and each that the known values leave open is
/// null.
json::Object judge(const BuildModel &Build, const Claims &All,
                   const Configuration &Known) {
  Logic &L = *Build.Conditions;
  Substitution Here(L, Known);
  Solver Any(L);
  // An option that is not passed has its default, which may rest on a probe.
  Cond Valid = Always;
  for (const Option &O : Build.Options)
    for (const VariableId Id : O.Variables)
      if (!Known.contains(Id))
        Valid &= Here(L.atDefault(Id));
  // The real build went through, so it met each constraint that can be met.
  for (const Constraint &C : Build.Constraints)
    if (const Cond Met = !Here(C.Refused); Any.possible(Valid, Met))
      Valid &= Met;
  Solver Within(L, Valid);
  json::Object Result;
  for (const auto &[Text, When] : All)
    if (const Cond Left = Within.simplify(Here(When)); !Left.isFalse())
      Result[Text] = Left.isTrue() ? json::Value(true) : nullptr;
  return Result;
}

} // namespace
} // namespace everyflag

int main(int Count, char **Words) {
  using namespace everyflag;
  const llvm::ExitOnError Exit("model-facts: ");
  if (Count < 2)
    Exit(llvm::createStringError("name the absolute path of a build file"));
  Tree Files(llvm::vfs::getRealFileSystem(),
             llvm::sys::path::parent_path(Words[1]).str());

  if (Count > 2) {
    Strings Given;
    for (const StringRef Word : llvm::ArrayRef(Words + 2, Words + Count))
      Given[Word.split('=').first.str()] = Word.split('=').second;
    const unsigned Wanted = std::stoul(Given.extract("--propose").mapped()),
                   Seed = std::stoul(Given.extract("--seed").mapped());
    llvm::outs() << json::Value(propose(Exit(readBuild(Files, Words[1], {})),
                                        Given, Wanted, Seed))
                 << '\n';
    return 0;
  }

  const auto Input =
      Exit(llvm::errorOrToExpected(llvm::MemoryBuffer::getSTDIN()));
  json::Array Answers;
  for (auto &Sample :
       Exit(json::parse<std::vector<std::map<std::string, Strings>>>(
           Input->getBuffer()))) {
    const BuildModel Build =
        Exit(readBuild(Files, Words[1], Sample["recorded"]));
    Answers.push_back(
        judge(Build, factsOf(Build, Files.root()),
              knownValues(Build, Sample["options"], Sample["machine"])));
  }
  llvm::outs() << json::Value(std::move(Answers)) << '\n';
}
