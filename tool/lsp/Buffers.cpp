#include "tool/lsp/Buffers.h"

#include "llvm/Support/ConvertUTF.h"

using llvm::StringRef;

namespace everyflag {

std::string Buffers::pathOf(const lsp::URIForFile &Uri) {
  if (auto Saved = llvm::expectedToOptional(resolvePath(Uri.file())))
    return std::move(*Saved);
  const StringRef Folder = llvm::sys::path::parent_path(Uri.file());
  return joinPath(
      llvm::expectedToOptional(resolvePath(Folder)).value_or(Folder.str()),
      llvm::sys::path::filename(Uri.file()));
}

std::string Buffers::uriOf(const std::string &Path) const {
  if (const auto It = Uris.find(Path); It != Uris.end())
    return It->second;
  const auto Uri = llvm::expectedToOptional(lsp::URIForFile::fromFile(Path));
  return Uri ? Uri->uri().str() : "";
}

void Buffers::set(const lsp::URIForFile &Uri, std::string Text) {
  const std::string Path = pathOf(Uri);
  Open[Path] = std::move(Text);
  Uris[Path] = Uri.uri();
}

void Buffers::close(const lsp::URIForFile &Uri) {
  Open.erase(pathOf(Uri));
  Uris.erase(pathOf(Uri));
}

std::map<std::string, std::vector<std::string>> Buffers::byProject() const {
  std::map<std::string, std::vector<std::string>> Result;
  for (const std::string &Path : llvm::make_first_range(Open))
    Result[findRoot(Path)].push_back(Path);
  return Result;
}

llvm::json::Value Buffers::locationOf(Tree &Files, const Place &Where,
                                      unsigned Length) const {
  const StringRef Text =
      llvm::expectedToOptional(Files.read(Where.File)).value_or("");
  const size_t Line = offsetAt(Text, {std::max<int>(Where.Line, 1) - 1, 0}),
               EndOfLine =
                   std::min(Text.find_first_of("\r\n", Line), Text.size()),
               Begin =
                   std::min(Line + std::max(Where.Column, 1U) - 1, EndOfLine),
               End = Where.Column == 0 ? EndOfLine
                                       : std::min(Begin + Length, EndOfLine);
  return llvm::json::Object{
      {"uri", uriOf(Where.File)},
      {"range", lsp::Range(positionAt(Text, Begin), positionAt(Text, End))}};
}

/// How many units of UTF-16 start at this byte of UTF-8.
static int unitsAt(char Byte) {
  if ((Byte & 0xC0) == 0x80)
    return 0;
  return llvm::getNumBytesForUTF8(Byte) == 4 ? 2 : 1;
}

lsp::Position positionAt(StringRef Text, size_t Offset) {
  const StringRef Before = Text.take_front(Offset);
  lsp::Position Result(static_cast<int>(Before.count('\n')), 0);
  for (const char Byte : Before.substr(Before.rfind('\n') + 1))
    Result.character += unitsAt(Byte);
  return Result;
}

size_t offsetAt(StringRef Text, lsp::Position At) {
  size_t Offset = 0;
  for (; At.line > 0 && Offset < Text.size(); --At.line)
    Offset = std::min(Text.find('\n', Offset), Text.size() - 1) + 1;
  for (; Offset < Text.size() && Text[Offset] != '\n' && Text[Offset] != '\r' &&
         (At.character > 0 || unitsAt(Text[Offset]) == 0);
       ++Offset)
    At.character -= unitsAt(Text[Offset]);
  return Offset;
}

} // namespace everyflag
