#include "checks/Context.h"
#include "checks/Repairs.h"

namespace everyflag {
namespace {

constexpr Exemption BorrowedInclude{
    "borrowed-include",
    "Another file of the same translation unit uses the driver API without "
    "including cuda.h, so it relies on this include."};

bool includes(const Directive &D, llvm::StringRef Header) {
  return D.Kind == tok::pp_include &&
         llvm::StringRef(spell(D.Operands)).trim("<>\"") == Header;
}

const Directive *driverInclude(const SourceFile &File) {
  for (const Directive &D : File.Directives)
    if (includes(D, "cuda.h"))
      return &D;
  return nullptr;
}

/// Where the runtime's header stands beside it already, the line just goes.
std::optional<Edit> includeRuntime(const SourceFile &File,
                                   const Directive &Driver) {
  const uint32_t Start = File.offsetOfLine(File.place(Driver.Begin).Line);
  const llvm::StringRef Line = File.Text.substr(Start).split('\n').first;
  if (!File.Template &&
      Line.trim() == File.Text.slice(Driver.Begin, Driver.End) &&
      Start + Line.size() < File.Text.size() &&
      llvm::any_of(File.Directives, [&](const Directive &D) {
        return D.Arm == Driver.Arm && includes(D, "cuda_runtime.h");
      }))
    return Edit{File.Path, Start, static_cast<uint32_t>(Line.size() + 1), ""};
  return replaceTokens(File, Driver.Operands.front(), Driver.Operands.back(),
                       "<cuda_runtime.h>");
}

/// Macros and conditionals count too, and so does a name that is pasted.
bool usesDriver(const SourceFile &File) {
  const auto IsDrivers = [](const Token &T) {
    const llvm::StringRef Word = T.text();
    if (!T.is(tok::identifier) || !Word.starts_with_insensitive("cu"))
      return false;
    const ApiName *Row = findApiName(Word);
    return Row ? Row->Library == "cuda"
               : Word.size() == 2 || Word.starts_with("CU_") ||
                     (Word.starts_with("cu")
                          ? llvm::isUpper(Word[2])
                          : llvm::isLower(Word[2]) && Word[1] == 'U');
  };
  return llvm::any_of(File.Code, IsDrivers) ||
         llvm::any_of(File.Directives, [&](const Directive &D) {
           return llvm::any_of(D.Operands, IsDrivers);
         });
}

void run(Context &C) {
  for (const auto &Build : C.Subject.Builds) {
    // The units in which some file counts on another to include it.
    std::set<const Compilation *> Borrowing;
    std::vector<const SourceFile *> Suspects;
    for (const SourceFile *File :
         llvm::make_first_range(Build->Index.visitsByFile())) {
      const bool Includes = driverInclude(*File), Uses = usesDriver(*File);
      if (Includes && !Uses && C.Subject.isWanted(*File))
        Suspects.push_back(File);
      if (Uses && !Includes)
        for (const Route &R : Build->Index.routesTo(File))
          Borrowing.insert(R.Unit);
    }
    for (const SourceFile *File : Suspects) {
      if (llvm::none_of(C.Subject.mentions(*File), [](const Mention &M) {
            return M.Row->Library == "cudart";
          }))
        continue;
      if (llvm::any_of(Build->Index.routesTo(File), [&](const Route &R) {
            return Borrowing.contains(R.Unit);
          })) {
        C.drop({*File, *driverInclude(*File), "cuda.h is needless here"},
               BorrowedInclude);
        continue;
      }
      Finding &F = C.report(
          Basis::Advice, {*File, *driverInclude(*File)},
          "this file uses only the runtime API; include cuda_runtime.h "
          "instead of the driver's header");
      F.Build = Build->Model.File;
      F.Fix = includeRuntime(*File, *driverInclude(*File));
    }
  }
}

const Registration Registered({
    .Id = "needless-driver-header",
    .Finds = "cuda.h in a file that uses only the runtime API",
    .Details = R"(
cuda.h declares the driver API, and none of the runtime's names. The file
compiles only because something else includes cuda_runtime.h, and it misleads
readers, and hipify, into taking the driver for a dependency.

A test of CUDA_VERSION counts as a use of the driver API, since cuda.h defines
that macro.
)",
    .Bad = R"(
#include <cuda.h>
void drain(cudaStream_t stream);
)",
    .Good = R"(
#include <cuda_runtime.h>
void drain(cudaStream_t stream);
)",
    .Run = run,
    .Exemptions = {&BorrowedInclude},
});

} // namespace
} // namespace everyflag
