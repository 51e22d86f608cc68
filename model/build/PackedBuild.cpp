#include "model/build/PackedBuild.h"

#include "model/build/BuildSystem.h"
#include "model/logic/PackedLogic.h"
#include "model/support/Invariant.h"

namespace everyflag {

// Each binding names all the members, so that a new one cannot be left out.
#define EVERYFLAG_FIELDS(Record, ...)                                          \
  static auto fieldsOf(Record &Whole) {                                        \
    auto &[__VA_ARGS__] = Whole;                                               \
    return std::tie(__VA_ARGS__);                                              \
  }
EVERYFLAG_FIELDS(Element, When, Text)
EVERYFLAG_FIELDS(Option, Name, Values, Variables, Separator, Declared, Where,
                 Read)
EVERYFLAG_FIELDS(Constraint, Refused, Where, Message)
EVERYFLAG_FIELDS(Definition, When, Name, Text, FromPackage)
EVERYFLAG_FIELDS(Flags, Definitions, IncludeFolders, ForcedIncludes, Standard,
                 IsC, Nvcc, Hipcc, OpenMP, ThroughNvcc, NvccOnly, Warnings,
                 Unread)
EVERYFLAG_FIELDS(Binary, Name, Where, When, IsProgram, IsShared, Parts,
                 SharedParts, Libraries, Unread)
EVERYFLAG_FIELDS(UnfoundImport, Import, Package, Target, When, Config, Where,
                 Unread)
EVERYFLAG_FIELDS(GeneratedFile::Line, When, Text, Origin)
EVERYFLAG_FIELDS(GeneratedFile, When, Origin, Lines, Translated)
EVERYFLAG_FIELDS(Dependency, Name, When, Found, Where)
EVERYFLAG_FIELDS(UndefinedTarget, Name, When, Linkers, Where, Defined, Meant,
                 Unread)
EVERYFLAG_FIELDS(BuildFault, Where, Message, When)
EVERYFLAG_FIELDS(LoneVariable, Where, When, IsRead)
EVERYFLAG_FIELDS(RecordedCommand, Folder, Words)
#undef EVERYFLAG_FIELDS

/// Units share their commands.
static auto fieldsOf(Unit &U) {
  auto &[File, Target, When, Command] = U;
  return std::tie(File, Target, When);
}
/// Without the logic and the containers that are LLVM's.
static auto fieldsOf(BuildModel &B) {
  auto &[System, File, Conditions, Options, Pinned, UnpinnedMacros,
         VariedMacros, ThirdPartyFolders, Constraints, Valid, Units, Binaries,
         UnfoundImports, UndefinedTargets, Faults, Generated, Unread,
         UnreadByFact, Dependencies, StatesMinimum, ProbeInputs, TestGoal,
         Recorded, Variables, LoneVariables, UnreadCodeReads, FilesRead,
         Effort] = B;
  return std::tie(System, File, Options, Pinned, VariedMacros,
                  ThirdPartyFolders, Constraints, Valid, Units, Binaries,
                  UnfoundImports, UndefinedTargets, Faults, Generated, Unread,
                  UnreadByFact, Dependencies, StatesMinimum, ProbeInputs,
                  TestGoal, Recorded, LoneVariables, UnreadCodeReads, Effort);
}

std::string packBuild(const BuildModel &Build) {
  Packer Out;
  Out.put(Build);
  llvm::DenseMap<const Flags *, size_t> Commands;
  for (const Unit &U : Build.Units) {
    const auto [It, New] =
        Commands.try_emplace(U.Command.get(), Commands.size());
    Out.put(It->second);
    if (New)
      Out.put(*U.Command);
  }
  for (const llvm::StringSet<> *Names :
       {&Build.UnpinnedMacros, &Build.FilesRead})
    Out.put(llvm::to_vector(Names->keys()));
  std::map<llvm::StringRef, Place> Places;
  for (const auto &[Name, Where] : Build.Variables)
    Places[Name] = Where;
  Out.put(Places);
  return packWithLogic(*Build.Conditions, Out);
}

BuildModel unpackBuild(llvm::StringRef Bytes) {
  BuildModel Build;
  LogicUnpacker In(Bytes, *Build.Conditions);
  In.get(Build);
  std::vector<std::shared_ptr<const Flags>> Commands;
  for (Unit &U : Build.Units) {
    const auto Number = In.next<size_t>();
    EVERYFLAG_INVARIANT(
        Number <= Commands.size(),
        "commands are numbered in the order of their first use");
    if (Number == Commands.size())
      Commands.push_back(std::make_shared<Flags>(In.next<Flags>()));
    U.Command = Commands[Number];
  }
  for (llvm::StringSet<> *Names : {&Build.UnpinnedMacros, &Build.FilesRead})
    Names->insert_range(In.next<std::vector<std::string>>());
  for (const auto &[Name, Where] : In.next<std::map<std::string, Place>>())
    Build.Variables[Name] = Where;
  return Build;
}

} // namespace everyflag
