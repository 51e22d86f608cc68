// Checks the open files as `everyflag check FILE...` would if they were saved,
// and puts the findings in the protocol's form.

#ifndef EVERYFLAG_TOOL_LSP_DIAGNOSTICS_H
#define EVERYFLAG_TOOL_LSP_DIAGNOSTICS_H

#include "tool/lsp/Buffers.h"

namespace everyflag {

/// Goes from the process that checks to the server, so its JSON is text.
struct EditorReport {
  struct OfFile {
    /// Each is a Diagnostic, or a CodeAction for one of those.
    std::vector<std::string> Diagnostics, Fixes;
  };
  /// By URI.
  std::map<std::string, OfFile> Files;
  /// Why a project could not be checked, where no line is to blame.
  std::vector<std::string> Failures;
  /// The files and folders of the projects, and stampOf() them before the run.
  std::vector<std::string> Watched;
  uint64_t Stamp = 0;
};
inline auto fieldsOf(EditorReport::OfFile &F) {
  return std::tie(F.Diagnostics, F.Fixes);
}
inline auto fieldsOf(EditorReport &D) {
  return std::tie(D.Files, D.Failures, D.Watched, D.Stamp);
}

EditorReport diagnose(const Buffers &Open, const Arguments &Args);

/// Changes when one of \p Paths does. Stamps of several lists add up.
uint64_t stampOf(llvm::ArrayRef<std::string> Paths);

} // namespace everyflag

#endif
