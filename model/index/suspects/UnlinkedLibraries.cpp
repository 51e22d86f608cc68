#include "model/index/suspects/UnlinkedLibraries.h"

#include "model/build/Linking.h"
#include "model/build/Unread.h"

using llvm::StringRef;

namespace everyflag {
namespace {

using ByLibrary = std::map<StringRef, Cond>;

/// For each macro of the project, where it expands to a call of each library.
llvm::DenseMap<Name, ByLibrary> callsOfMacros(const SourceIndex &Index) {
  constexpr unsigned MaxDepth = 3;
  llvm::DenseMap<Name, ByLibrary> Result;
  for (unsigned Round = 0; Round < MaxDepth; ++Round)
    for (const auto &[Macro, Sites] : Index.project().macros())
      for (const MacroSite &Site : Sites)
        for (const Token &T : llvm::drop_begin(Site.At->Operands)) {
          ByLibrary Inner = Result.lookup(T.Word);
          if (const ApiName *Row = Round == 0 && T.is(tok::identifier)
                                       ? findApiName(T.text())
                                       : nullptr;
              Row && Row->Kind == "function")
            Inner[Row->Library] = Always;
          for (const auto &[Library, When] : Inner)
            Result[Macro][Library] |=
                When & Index.compiled(Site.File, Site.At->Arm);
        }
  return Result;
}

/// Where a shared library that \p B links brings \p Library along at run time.
Cond brought(const BuildModel &Build, const Binary &B, StringRef Library) {
  return anyElement(B.SharedParts, [&](StringRef Name) {
    Cond Result = Never;
    for (const Binary &Other : Build.Binaries)
      if (Other.Name == Name)
        Result |=
            Other.When & (links(Other, Library) |
                          whereUnread(Build, Facts::Links, nullptr, &Other));
    return Result;
  });
}

Cond lacks(IndexedBuild &Build, const Binary &B, StringRef Library) {
  Cond Result =
      (B.When & (B.IsProgram | B.IsShared)) -
      (links(B, Library) | whereUnread(Build.Model, Facts::Links, nullptr, &B));
  Result = Result - (B.IsShared & brought(Build.Model, B, Library));
  if (Library != "hip" && Library != "cudart")
    return Result;
  // A GPU compiler as CXX links its runtime, and the build need not say so.
  const SdkUse &Sdks = Build.sdks();
  if (cxxMayBeCompilerOf(Build.Index.logic(),
                         Library == "hip" ? Vendor::Amd : Vendor::Nvidia))
    return Never;
  return Library == "hip" ? (Result & (Sdks[Vendor::Amd].Attached |
                                       Sdks[Vendor::Amd].Compiles)) -
                                Sdks.ExpectsHipcc
                          : Result;
}

/// On NVIDIA's platform, HIP's headers turn each call into one of CUDA's.
Cond whereHipIsCuda(const Compilation &Unit) {
  Cond Result = Never;
  for (const Definition &D : Unit.Start->Command.Definitions)
    if (D.Name.starts_with("__HIP_PLATFORM_NV"))
      Result |= D.When;
  return Result;
}

} // namespace

std::vector<LinkSuspect> findLinkSuspects(Project &Subject,
                                          IndexedBuild &Build) {
  SourceIndex &Index = Build.Index;
  if (Build.Model.Binaries.empty())
    return {};
  const llvm::DenseMap<Name, ByLibrary> Macros = callsOfMacros(Index);
  // For each library, the files that call it, with the condition in each arm.
  std::map<StringRef,
           llvm::MapVector<const SourceFile *, std::map<uint32_t, Cond>>>
      Calls;
  std::map<std::pair<StringRef, const SourceFile *>, uint32_t> FirstOffsets;
  for (const auto &Entry : Index.visitsByFile()) {
    const SourceFile *File = Entry.first;
    if (!Index.claims(File) || !Subject.isWanted(*File) ||
        !Subject.isInFocus(*File))
      continue;
    for (const Mention &M : Subject.mentions(*File))
      if (M.Row->Kind == "function") {
        Calls[M.Row->Library][File][M.Arm] |= whereMeant(Index, M);
        FirstOffsets.try_emplace({M.Row->Library, File}, M.At->Offset);
      }
    for (const Token &T : File->Code)
      if (const auto It = Macros.find(T.Word); It != Macros.end())
        for (const auto &[Library, When] : It->second) {
          Calls[Library][File][File->armAt(T.Offset)] |= When;
          FirstOffsets.try_emplace({Library, File}, T.Offset);
        }
  }

  llvm::StringSet<> InFocus;
  for (const Compilation &Unit : Index.compilations())
    if (Subject.isInFocus(Unit))
      InFocus.insert(Unit.Target);
  std::vector<LinkSuspect> Result;
  for (const auto &[Library, Files] : Calls) {
    Cond Anywhere = Never;
    for (const auto &[File, Arms] : Files)
      for (const auto &[Arm, When] : Arms)
        Anywhere |= When & Index.compiled(File, Arm);
    for (const Binary &B : Build.Model.Binaries) {
      if (llvm::none_of(B.Parts, [&](const Element &Part) {
            return InFocus.contains(Part.Text);
          }))
        continue;
      const Cond Lacking = lacks(Build, B, Library);
      if (!Build.compiling().possible(Lacking, Anywhere))
        continue;
      llvm::StringMap<Cond> Parts;
      for (const Element &Part : B.Parts)
        Parts[Part.Text] |= Part.When;
      llvm::MapVector<const Compilation *, LinkSuspect> Suspects;
      for (const auto &[File, Arms] : Files)
        for (const Route &R : Index.routesTo(File)) {
          const Cond Linked =
              (Lacking & Parts.lookup(R.Unit->Target) & R.When) -
              (Library == "hip" ? whereHipIsCuda(*R.Unit) : Never);
          if (Linked.isFalse())
            continue;
          Cond Called = Never;
          for (const auto &[Arm, When] : Arms)
            Called |= When & R.In->Arms[Arm];
          if (!Build.compiling().possible(Linked, Called))
            continue;
          LinkSuspect &S =
              Suspects.insert({R.Unit, {&B, Library, R.Unit, Never, false, {}}})
                  .first->second;
          if (!S.FirstCall.File || R.In == R.Unit->Root)
            S.FirstCall = {File, FirstOffsets.at({Library, File})};
          // A call in the unit's own file is the likelier to be emitted.
          if (!S.Direct)
            S.When = R.In == R.Unit->Root ? Linked & Called
                                          : S.When | (Linked & Called);
          S.Direct |= R.In == R.Unit->Root;
        }
      for (const bool Direct : {true, false})
        for (const LinkSuspect &S : llvm::make_second_range(Suspects))
          if (S.Direct == Direct)
            Result.push_back(S);
    }
  }
  std::ranges::stable_partition(Result, [](const LinkSuspect &S) {
    return !S.Linked->IsProgram.isFalse();
  });
  return Result;
}

static Cond linksShared(const Binary &Program, const Binary &Library) {
  return Program.When & Program.IsProgram &
         anyElement(Program.SharedParts,
                    [&](StringRef Name) { return Cond(Name == Library.Name); });
}

Cond whereUsed(const BuildModel &Build, const Binary &Library) {
  Cond Result = Never;
  for (const Binary &B : Build.Binaries)
    Result |= linksShared(B, Library);
  return Result;
}

std::pair<const Binary *, Cond> programBrokenBy(IndexedBuild &Build,
                                                const Binary &Library,
                                                StringRef Needed, Cond Within) {
  for (const Binary &B : Build.Model.Binaries) {
    const Cond Uses = linksShared(B, Library);
    const Cond Broken = Uses.isFalse()
                            ? Never
                            : (Within & Uses & lacks(Build, B, Needed)) -
                                  brought(Build.Model, B, Needed);
    if (Build.compiling().possible(Broken))
      return {&B, Broken};
  }
  return {nullptr, Never};
}

} // namespace everyflag
