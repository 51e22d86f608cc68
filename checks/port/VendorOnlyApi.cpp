#include "checks/port/Foreign.h"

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
    // `__has_include` does not find it there.
    const Cond Found =
        Build.Index.logic().flag("has " + Spelling, VariableKind::Probe, true);
    const auto Proof = findUnitEvidence(
        Build, File, [&](const Compilation &Unit, const Visit &V) {
          const Cond Included = whereIncludesSdk(V, D);
          return Build.compiling().implies(Included, Found)
                     ? Never
                     : Included & foreignTo(Build, Unit, Header->Owner);
        });
    if (!Proof ||
        C.dropIfUncertain(
            {File, D, Spelling + " can reach the other vendor's build"},
            *Proof))
      continue;
    Finding &F =
        C.report(*Proof, {File, D}, Spelling + absence(Header->Owner, *Proof));
    restOn(F, File, D.Arm);
    F.Covers = F.Where.File;
    return true;
  }
  return false;
}

void reportName(Context &C, const SourceFile &File, const Mention &M,
                Evidence Proof) {
  const BuildModel &Build = Proof.Build->Model;
  const Settings Witness = settingsOf(Build, Proof.Example.Values);
  // Code that was never ported to a configuration is one fault.
  for (Finding &Earlier : C.Results.Findings)
    if (!M.Row->Counterpart.empty() && Earlier.Subject == "unported" &&
        Earlier.Build == Build.File && Earlier.Witness == Witness) {
      addNote(Earlier, File.place(M.At->Offset),
              "and so is '" + M.Row->Name + "'");
      return C.drop(foreignSuspect(File, M), SameCause);
    }
  if (File.Template && M.Row->Library != "nvml")
    Proof.Caveat = "a later hipify may translate the name";
  Finding &F =
      C.report(Proof, {File, *M.At},
               "'" + M.Row->Name + "'" + absence(M.Row->vendor(), Proof));
  restOn(F, File, M.Arm);
  if (!M.Row->Counterpart.empty()) {
    F.Subject = "unported";
    F.Notes.push_back(
        {F.Where, "there it is called " + M.Row->Counterpart.str()});
  }
}

void run(Context &C) {
  const bool Aliases = portsByAliases(C.Subject.Code);
  // In a project of aliases, a name with a counterpart lacks only one more.
  const auto Wanted = [&](const Mention &M) {
    return C.Subject.Code.definitionsOf(M.Word).empty() &&
           (!Aliases || M.Row->Counterpart.empty());
  };
  C.forEachFile([&](IndexedBuild &Build, const SourceFile &File) {
    if (Build.Index.claims(&File) && !checkHeaders(C, Build, File))
      verifyForeignNames(C, Build, File, Wanted,
                         [&C, &File](const Mention &M, Evidence Proof) {
                           reportName(C, File, M, std::move(Proof));
                         });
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
    .AsksClang = true,
    .Sees = Directness::ForeignName,
});

} // namespace
} // namespace everyflag
