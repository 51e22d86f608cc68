#include "checks/port/Foreign.h"
#include "model/verify/Render.h"

using llvm::StringRef;

namespace everyflag {
namespace {

std::string absence(Vendor Owner, const Evidence &Proof) {
  return (" is " + sdkName(Owner) + "'s, and the " + sdkName(otherThan(Owner)) +
          " build reaches it " + Proof.phrase())
      .str();
}

bool checkHeaders(Context &C, IndexedBuild &Build, const SourceFile &File) {
  for (const Directive &D : File.Directives) {
    const std::string Spelling =
        StringRef(spell(D.Operands)).trim("<>\"").str();
    const auto Header =
        D.Kind == tok::pp_include ? findVendorHeader(Spelling) : std::nullopt;
    if (!Header || Header->OnBoth ||
        !mayBeForeign(Build, File, D.Arm, Header->Owner))
      continue;
    const auto Proof = findUnitEvidence(
        Build, File, [&](const Compilation &Unit, const Visit &V) {
          return whereIncludesSdk(V, D) & foreignTo(Build, Unit, Header->Owner);
        });
    if (!Proof || !Proof->Example.Certain)
      continue;
    Finding &F = C.report(Proof->severity(), File, D,
                          Spelling + absence(Header->Owner, *Proof));
    Proof->describe(F);
    restOn(F, File, D.Arm);
    F.Covers = F.Where.File;
    return true;
  }
  return false;
}

void checkNames(Context &C, IndexedBuild &Build, const SourceFile &File,
                bool Aliases) {
  constexpr unsigned MaxNotes = 6;
  // In a project of aliases, a name with a counterpart lacks only one more.
  const auto Found = findForeignName(C, Build, File, [&](const Mention &M) {
    return C.Subject.Code.definitionsOf(M.At->Word).empty() &&
           (!Aliases || M.Row->Counterpart.empty());
  });
  if (!Found)
    return;
  const Mention &M = *Found->first;
  const Evidence &Proof = Found->second;
  const Settings Witness = settingsOf(Build.Model, Proof.Example.Values);
  // Code that was never ported to a configuration is one fault.
  for (Finding &Earlier : C.Findings)
    if (!M.Row->Counterpart.empty() && Earlier.Subject == "unported" &&
        Earlier.Build == Build.Model.File && Earlier.Witness == Witness) {
      if (Earlier.Notes.size() < MaxNotes)
        Earlier.Notes.push_back({File.place(M.At->Offset),
                                 "and so is '" + M.Row->Name.str() + "'"});
      return;
    }
  // A later release may have the name, and so may a header that is not read.
  const bool Doubted =
      !unreadHeaders(Build.Index, *Proof.Unit, Proof.Example.Values).empty() ||
      (File.Template && M.Row->Library != "nvml");
  Finding &F =
      C.report(Doubted ? Severity::Warning : Proof.severity(), File, *M.At,
               "'" + M.Row->Name + "'" + absence(M.Row->vendor(), Proof));
  Proof.describe(F);
  restOn(F, File, M.Arm);
  if (!M.Row->Counterpart.empty()) {
    F.Subject = "unported";
    F.Notes.push_back(
        {F.Where, "there it is called " + M.Row->Counterpart.str()});
  }
}

void run(Context &C) {
  const bool Aliases = portsByAliases(C.Subject.Code);
  C.forEachFile([&](IndexedBuild &Build, const SourceFile &File) {
    if (Build.Index.claims(&File) && !checkHeaders(C, Build, File))
      checkNames(C, Build, File, Aliases);
  });
}

const Registration Registered({
    .Id = "vendor-only-api",
    .Finds = "a header or a call that the other vendor's build reaches and "
             "does not have",
    .Details = R"(
The code is built for both vendors, but this part belongs to one: NVML, say, or
one of AMD's extensions. Guard it on that vendor, and give the other a fallback.

It looks only at configurations in which the build sets up one SDK and not the
other. For a name, Clang confirms that nothing else declares it there. Thrust
and NCCL count as common to both.
)",
    .Bad = R"(
hipExtMallocWithFlags(&data, size, hipDeviceMallocFinegrained);
)",
    .Good = R"(
#ifdef __HIP_PLATFORM_AMD__
hipExtMallocWithFlags(&data, size, hipDeviceMallocFinegrained);
#else
cudaMalloc(&data, size);
#endif
)",
    .Run = run,
    .Shares = VendorWork,
});

} // namespace
} // namespace everyflag
