// Commands of CMake's own modules that make sources, objects or targets.

#include "model/build/Generated.h"
#include "model/build/cmake/Commands.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace everyflag::cmake {

/// The objects stand for their sources, which the target that gets them then
/// compiles.
static void compileWithNvcc(Interpreter &I, StringRef Variable, Operands Args) {
  const Sections Parts(I.R, flatten(Args), {"STATIC", "SHARED", "MODULE"}, {},
                       {"OPTIONS"});
  Value Sources;
  for (const Element &Source : Parts[""]) {
    const std::string Path =
        Interpreter::absolute(Source.Text, I.sourceFolder());
    Properties &Own = I.Project.Folder->OfSources[Path];
    const Cond When = I.R.Path & Source.When;
    const Cond IsCuda = Cond(fileTypeOf(Path) == FileType::Cuda) |
                        present(Own.lookup("CUDA_SOURCE_PROPERTY_FORMAT"));
    appendUnder(Own["LANGUAGE"], literal("CUDA"), When & IsCuda);
    appendUnder(Own["COMPILE_FLAGS"], I.Vars.get("CUDA_NVCC_FLAGS"),
                When & IsCuda);
    appendUnder(Own["COMPILE_FLAGS"], Parts["OPTIONS"], When & IsCuda);
    appendUnder(Sources, literal(Path), Source.When & IsCuda);
  }
  I.Vars.set(Variable, Sources);
}

static void cudaCompile(Interpreter &I, Operands Args) {
  if (!Args.empty())
    compileWithNvcc(I, constant(Args, 0), Args.drop_front());
}

static void cudaWrapSources(Interpreter &I, Operands Args) {
  if (Args.size() > 2)
    compileWithNvcc(I, constant(Args, 2), Args.drop_front(3));
}

static void generateExportHeader(Interpreter &I, Words Args) {
  const auto Given = [&](StringRef Keyword, const std::string &Default) {
    return after(Args, Keyword).empty() ? Default : after(Args, Keyword).str();
  };
  const std::string Base = Given("BASE_NAME", Args[0]);
  Lines Text;
  const auto Define = [&](StringRef Keyword, StringRef Suffix) {
    std::string Name = Given("PREFIX_NAME", "") +
                       Given(Keyword, StringRef(Base).upper() + Suffix.str());
    std::ranges::replace_if(
        Name, [](char C) { return !llvm::isAlnum(C); }, '_');
    for (const std::string &Line :
         {"#ifndef " + Name, "#define " + Name, std::string("#endif")})
      Text.push_back({Always, Line});
  };
  Define("EXPORT_MACRO_NAME", "_EXPORT");
  Define("NO_EXPORT_MACRO_NAME", "_NO_EXPORT");
  Define("DEPRECATED_MACRO_NAME", "_DEPRECATED");
  Define("", "_DEPRECATED_EXPORT");
  Define("", "_DEPRECATED_NO_EXPORT");
  addLines(I.R, Text,
           join(I.R, I.Vars.get(after(Args, "CUSTOM_CONTENT_FROM_VARIABLE")),
                literal(";")),
           Always, 0);
  store(I.R,
        Interpreter::absolute(
            Given("EXPORT_FILE_NAME", StringRef(Base).lower() + "_export.h"),
            I.binaryFolder()),
        Text, I.R.Here, false);
}

/// The debug and the release build of a library count as one.
static void selectLibrary(Interpreter &I, Words Args) {
  const Value Release = I.Vars.get(Args[0] + "_LIBRARY_RELEASE");
  const Cond Has = I.isTrue(Release);
  Value Chosen = under(Release, Has);
  appendUnder(Chosen, I.Vars.get(Args[0] + "_LIBRARY_DEBUG"), !Has);
  I.Vars.set(Args[0] + "_LIBRARY", Chosen);
  I.Vars.set(Args[0] + "_LIBRARIES", Chosen);
}

static Handler linkVariable(StringRef Variable) {
  return [=](Interpreter &I, Operands Args) {
    if (!Args.empty())
      I.invoke("target_link_libraries", {Args[0], {I.Vars.get(Variable)}});
  };
}

/// An extension module of Python's, which \p Binding gives its headers.
static Handler addExtension(StringRef Binding) {
  return [=](Interpreter &I, Operands Args) {
    if (Args.empty())
      return;
    const Value Sources =
        filter(flatten(Args.drop_front()), [](StringRef Word) {
          return Cond(Word.contains('.') || Word.contains("$<") ||
                      Symbols::in(Word));
        });
    I.invoke("add_library", {Args[0], {literal("MODULE")}, {Sources}});
    I.invoke(
        "target_link_libraries",
        {Args[0], {literal("PRIVATE")}, {literal(I.R.Syms.unknown(Binding))}});
  };
}

/// The flags depend on the GPUs of the machine, or on the toolkit's version.
static void selectArchitectures(Interpreter &I, Operands Args) {
  if (const std::string Result = constant(Args, 0).str(); !Result.empty())
    for (const std::string &Name : {Result, Result + "_readable"})
      I.Vars.set(Name, I.R.Syms.probe(Name));
}

void addModuleCommands(CommandTable &Table) {
  Table["cuda_add_cublas_to_target"] = linkVariable("CUDA_CUBLAS_LIBRARIES");
  Table["cuda_add_cufft_to_target"] = linkVariable("CUDA_CUFFT_LIBRARIES");
  Table["cuda_select_nvcc_arch_flags"] = selectArchitectures;
  Table["cuda_compile"] = cudaCompile;
  Table["cuda_wrap_srcs"] = cudaWrapSources;
  Table["generate_export_header"] = eachCase(1, generateExportHeader);
  Table["pybind11_add_module"] = addExtension("pybind11");
  Table["nanobind_add_module"] = addExtension("nanobind");
  Table["select_library_configurations"] = eachCase(1, selectLibrary);
}

} // namespace everyflag::cmake
