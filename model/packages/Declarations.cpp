#include "model/packages/Declarations.h"

#include "model/packages/Api.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/raw_ostream.h"

using llvm::StringRef;

namespace everyflag {

extern const char LanguageHeader[];

StringRef declareLanguage() { return LanguageHeader; }

StringRef standardHeadersOfSdks() {
  return "algorithm array cassert climits cmath complex cstdint cstdio cstring "
         "ctime limits memory new sstream stdexcept string thread tuple "
         "type_traits utility";
}

/// The names to declare. A row mentions only types from rows above it, macros
/// aside, which come last; so one pass from the bottom finds them all.
static llvm::StringSet<> neededNames(llvm::ArrayRef<const ApiName *> Rows,
                                     llvm::function_ref<bool(StringRef)> Want) {
  llvm::StringSet<> Needed;
  for (const ApiName *Row : llvm::reverse(Rows)) {
    const bool Asked = Row->Kind == "field"
                           ? Needed.contains(Row->Owner) || Want(Row->Owner)
                           : Needed.contains(Row->Name) || Want(Row->Name);
    if (!Asked)
      continue;
    Needed.insert(Row->Owner.empty() ? Row->Name : Row->Owner);
    llvm::SmallVector<StringRef> Words;
    llvm::SplitString(Row->Type, Words, " *()[],{}");
    Needed.insert_range(Words);
  }
  return Needed;
}

std::string declareLibrary(StringRef Library,
                           llvm::function_ref<bool(StringRef)> Wanted) {
  std::vector<const ApiName *> Rows;
  for (const ApiName &Row : apiNames())
    if (Row.Library == Library && Row.isDeclaration())
      Rows.push_back(&Row);
  const llvm::StringSet<> Needed = neededNames(Rows, Wanted);

  std::string Text;
  llvm::raw_string_ostream Out(Text);
  StringRef OpenTag;
  for (const ApiName *Row : Rows) {
    if (!Needed.contains(Row->Owner.empty() ? Row->Name : Row->Owner))
      continue;
    if (!OpenTag.empty() && Row->Owner != OpenTag) {
      Out << "};\n";
      OpenTag = "";
    }
    if (Row->Kind == "enumerator") {
      Out << Row->Name << ",\n";
    } else if (Row->Kind == "field") {
      Out << "__typeof__(" << Row->Type << ") " << Row->Name << ";\n";
    } else if (Row->Kind == "typedef") {
      Out << "typedef __typeof__(" << Row->Type << ") " << Row->Name << ";\n";
    } else if (Row->Kind == "function") {
      Out << "__host__ __device__ " << (Row->Type.empty() ? "int" : Row->Type)
          << ' ' << Row->Name << "(EVERYFLAG_ANY);\n";
    } else if (Row->Kind == "name") {
      // Of such a library only the words are known; this keeps its calls whole.
      if (llvm::isUpper(Row->Name.front()))
        Out << "enum { " << Row->Name << " };\n";
      else
        Out << "typedef int " << Row->Name << ";\n";
    } else if (Row->Kind == "macro") {
      Out << "#define " << Row->Name << ' ' << Row->Type << '\n';
    } else {
      Out << Row->Kind << ' ' << Row->Name << " {\n";
      OpenTag = Row->Name;
    }
  }
  return OpenTag.empty() ? Text : Text + "};\n";
}

} // namespace everyflag
