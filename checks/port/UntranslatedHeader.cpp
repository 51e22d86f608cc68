#include "checks/Context.h"

namespace everyflag {
namespace {

void checkHeader(Context &C, IndexedBuild &Build, const SourceFile &File) {
  const auto Try = [&](uint32_t Offset, size_t Length, llvm::StringRef What,
                       llvm::function_ref<Cond(const Visit &)> Reached) {
    const auto Proof = findUnitEvidence(
        Build, File, [&](const Compilation &Unit, const Visit &V) {
          const auto Made = Build.Model.Generated.find(Unit.Root->File->Path);
          return Made != Build.Model.Generated.end() && Made->second.Translated
                     ? Reached(V) - whereUnread(Build.Model, Facts::SourceText)
                     : Never;
        });
    if (!Proof)
      return false;
    Finding &F = C.report(*Proof, {File.place(Offset), Length},
                          "hipify skips this header, so " + What +
                              " reaches the HIP compiler " + Proof->phrase());
    F.Covers = File.Path;
    F.Notes.push_back({*Proof->Unit->Root->File->Template,
                       "what is translated here includes it as it is"});
    return true;
  };
  for (const Directive &D : File.Directives) {
    const std::string Spelling =
        llvm::StringRef(spell(D.Operands)).trim("<>\"").str();
    if (D.Kind == tok::pp_include &&
        !llvm::is_contained({std::string(), Spelling},
                            hipHeaderFor(Spelling)) &&
        Try(D.Begin, D.End - D.Begin, Spelling,
            [&](const Visit &V) { return whereIncludesSdk(V, D); }))
      return;
  }
  std::set<std::pair<uint32_t, Name>> Tried;
  for (const Mention &M : C.Subject.mentions(File))
    if (M.Row->vendor() == Vendor::Nvidia &&
        hipNameFor(M.Row->Name) != M.Row->Name &&
        Tried.emplace(M.Arm, M.At->Word).second &&
        Try(M.At->Offset, M.Row->Name.size(), "'" + M.Row->Name.str() + "'",
            [&](const Visit &V) { return whereMeant(Build.Index, V, M); }))
      return;
}

void run(Context &C) {
  C.forEachFile([&](IndexedBuild &Build, const SourceFile &File) {
    if (!File.Template &&
        llvm::any_of(llvm::make_second_range(Build.Model.Generated),
                     [](const GeneratedFile &G) { return G.Translated; }))
      checkHeader(C, Build, File);
  });
}

const Registration Registered({
    .Id = "untranslated-header",
    .Finds = "CUDA names in a header that the hipify step skips",
    .Details = R"(
hipify translates the files that it is given, and not the headers that they
include. The translated source then pulls in the original header, and the AMD
build stops at its first CUDA include or name. Translate the header too, into a
folder that comes first on the include path.

It follows hipify-perl and hipify-clang where a command names the files and
their output. A project's own script, or a translation in place, is not followed.
)",
    .Bad = R"(
foreach(file main.cu)    # main.cu includes state.hpp
  execute_process(COMMAND hipify-perl ${file} OUTPUT_FILE ${out}/${file})
endforeach()
)",
    .Good = R"(
foreach(file main.cu state.hpp)
  execute_process(COMMAND hipify-perl ${file} OUTPUT_FILE ${out}/${file})
endforeach()
)",
    .Run = run,
    .Sees = Directness::UntranslatedFile,
});

} // namespace
} // namespace everyflag
