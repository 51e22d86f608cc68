// Answers an editor's questions about one open file from the index, with no
// parse. Each answer is in the protocol's form.

#ifndef EVERYFLAG_TOOL_LSP_QUERIES_H
#define EVERYFLAG_TOOL_LSP_QUERIES_H

#include "model/index/Project.h"
#include "tool/lsp/Buffers.h"

namespace everyflag {

class Queries {
public:
  /// Fails if the file's project cannot be read.
  static llvm::Expected<Queries>
  about(const std::string &Path, const Buffers &Open, const Arguments &Args);

  /// The values of the macro or the option there, and when its line is
  /// compiled.
  llvm::json::Value hover(lsp::Position At);
  /// The options that decide the macro there, and the lines that define it.
  llvm::json::Value definitions(lsp::Position At);
  /// At each `#else` and `#endif`, the condition of its arm.
  llvm::json::Value hints(lsp::Range Shown);

private:
  /// What a word means in one build.
  struct Meaning {
    /// Each definition that it can have, and where it has that.
    llvm::MapVector<const Macro *, Cond> Values;
    std::vector<const Option *> Options;
  };
  Meaning meaningOf(llvm::StringRef Word, uint32_t Offset, IndexedBuild &Build);
  llvm::StringRef wordAt(size_t Offset) const;
  std::string describeWord(llvm::StringRef Word, uint32_t Offset,
                           IndexedBuild &Build);
  std::string describeLine(uint32_t Offset, IndexedBuild &Build);
  std::string placeOf(const Place &Where) const;

  const Buffers *Open = nullptr;
  std::unique_ptr<Workspace> Space;
  std::unique_ptr<Project> Subject;
  llvm::StringRef Text;
  /// Null for a build file or a template.
  const SourceFile *File = nullptr;
};

} // namespace everyflag

#endif
