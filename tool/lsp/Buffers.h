// The files that an editor has open, and places as the protocol counts them.
//
// everyflag counts lines from 1 and columns in bytes. The protocol counts both
// from 0, and columns in units of UTF-16: after `é😀` the next column is 7 for
// the one and 3 for the other.

#ifndef EVERYFLAG_TOOL_LSP_BUFFERS_H
#define EVERYFLAG_TOOL_LSP_BUFFERS_H

#include "tool/Workspace.h"
#include "llvm/Support/LSP/Protocol.h"

namespace everyflag {

namespace lsp = llvm::lsp;

class Buffers {
public:
  /// The file's path with links resolved, though it need not be saved yet.
  static std::string pathOf(const lsp::URIForFile &Uri);
  /// As the editor spells it, if the file is open.
  std::string uriOf(const std::string &Path) const;

  void set(const lsp::URIForFile &Uri, std::string Text);
  void close(const lsp::URIForFile &Uri);

  /// The open files, by the root of their project.
  std::map<std::string, std::vector<std::string>> byProject() const;
  /// A project with the unsaved texts in place of the saved ones.
  llvm::Expected<std::unique_ptr<Workspace>>
  survey(const std::string &Root, std::vector<std::string> Paths,
         const Arguments &Args) const {
    return Workspace::survey(Root, std::move(Paths), Args, {Open});
  }

  /// \p Length is in bytes. A place with no column stands for its whole line.
  llvm::json::Value locationOf(Tree &Files, const Place &Where,
                               unsigned Length = 0) const;

private:
  Texts Open;
  std::map<std::string, std::string> Uris;
};

lsp::Position positionAt(llvm::StringRef Text, size_t Offset);
/// A position past the end of its line stands for that end.
size_t offsetAt(llvm::StringRef Text, lsp::Position At);

} // namespace everyflag

#endif
