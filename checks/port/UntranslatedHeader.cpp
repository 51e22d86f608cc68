#include "checks/Context.h"
#include "model/build/Unread.h"

namespace everyflag {
namespace {

/// Reports the first CUDA include or name of one header that the HIP compiler
/// gets to see.
class HeaderCheck {
public:
  HeaderCheck(Context &C, IndexedBuild &Build, const SourceFile &File)
      : C(C), Build(Build), File(File),
        Unread(unreadFor(Build.Model, Facts::SourceText)) {}

  void run() {
    for (const Directive &D : File.Directives) {
      const std::string Spelling =
          llvm::StringRef(spell(D.Operands)).trim("<>\"").str();
      if (D.Kind == tok::pp_include &&
          !llvm::is_contained({std::string(), Spelling},
                              hipHeaderFor(Spelling)))
        examine(D.Begin, D.End - D.Begin, Spelling,
                [&](const Visit &V) { return whereIncludesSdk(V, D); });
    }
    std::set<std::pair<uint32_t, Name>> Tried;
    for (const Mention &M : C.Subject.mentions(File))
      // hipify translates a pasted name where its macro is defined, if at all.
      if (M.Row->vendor() == Vendor::Nvidia && M.Through.empty() &&
          hipNameFor(M.Row->Name) != M.Row->Name &&
          (Tried.emplace(M.Arm, M.At->Word).second ||
           (IsReported && C.isWatched(File))))
        examine(M.At->Offset, M.Row->Name.size(), "'" + M.Row->Name.str() + "'",
                [&](const Visit &V) { return whereMeant(Build.Index, V, M); });
    if (Open && !IsReported)
      C.leaveOpen(Open->first, Open->second.Reason, Open->second.Reached);
  }

private:
  using WhereUsed = llvm::function_ref<Cond(const Visit &)>;

  std::optional<Evidence> findInTranslatedUnit(WhereUsed Used, Cond Outside) {
    return findUnitEvidence(
        Build, File, [&](const Compilation &Unit, const Visit &V) {
          const auto Made = Build.Model.Generated.find(Unit.Root->File->Path);
          return Made != Build.Model.Generated.end() && Made->second.Translated
                     ? Used(V) - Outside
                     : Never;
        });
  }

  void examine(uint32_t Offset, size_t Length, llvm::StringRef What,
               WhereUsed Used) {
    if (IsReported && !C.isWatched(File))
      return;
    const Suspect S(File, std::vector{Offset},
                    What + " reaches the HIP compiler");
    const auto Proof =
        findInTranslatedUnit(Used, whereTouched(Unread, Facts::SourceText));
    if (!Proof) {
      if (const auto Doubted = Open || Unread.empty()
                                   ? std::nullopt
                                   : findInTranslatedUnit(Used, Never))
        for (const Uncertainty &U : Unread)
          if (!Open && Doubted->holds(U.When))
            Open.emplace(S, U);
      return;
    }
    if (std::exchange(IsReported, true))
      return C.drop(S, SameCause);
    Finding &F = C.report(*Proof, {File.place(Offset), Length},
                          "hipify skips this header, so " + S.That + " " +
                              Proof->phrase());
    F.Covers = File.Path;
    F.Notes.push_back({*Proof->Unit->Root->File->Template,
                       "what is translated here includes it as it is"});
  }

  Context &C;
  IndexedBuild &Build;
  const SourceFile &File;
  /// Other runs of a translator, any of which may translate this header.
  Uncertainties Unread;
  bool IsReported = false;
  /// The first use that only one of those keeps from being reported.
  std::optional<std::pair<Suspect, Uncertainty>> Open;
};

void run(Context &C) {
  C.forEachFile([&](IndexedBuild &Build, const SourceFile &File) {
    if (!File.Template &&
        llvm::any_of(llvm::make_second_range(Build.Model.Generated),
                     [](const GeneratedFile &G) { return G.Translated; }))
      HeaderCheck(C, Build, File).run();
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

everyflag follows a hipify-perl or hipify-clang command that names its input and
output files. If the build also runs a script of its own, or translates in
place, the header is listed under `unchecked` instead.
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
