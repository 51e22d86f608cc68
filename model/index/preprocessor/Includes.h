// Finds the file that an `#include` names, in all configurations at once.

#ifndef EVERYFLAG_MODEL_INDEX_PREPROCESSOR_INCLUDES_H
#define EVERYFLAG_MODEL_INDEX_PREPROCESSOR_INCLUDES_H

#include "model/build/BuildModel.h"
#include "model/index/Token.h"
#include "model/logic/Solver.h"
#include "model/support/Tree.h"
#include <set>

namespace everyflag {

enum class HeaderKind : uint8_t {
  Project, ///< In the tree, or written by the build.
  System,  ///< Of C, C++, POSIX or the compiler.
  Vendor,  ///< Of CUDA or ROCm.
  Absent,  ///< Anything else, whether or not this machine has it.
};

struct Header {
  Cond When;
  HeaderKind Kind;
  /// For a project's header, the folder that was searched and then the
  /// spelling; for others, the spelling.
  std::string Path;

  bool operator<(const Header &Other) const {
    const uint32_t Mine = When.literal(), Theirs = Other.When.literal();
    return std::tie(Mine, Kind, Path) <
           std::tie(Theirs, Other.Kind, Other.Path);
  }
};

/// The conditions exclude each other, and one of them always holds.
using Resolution = std::vector<Header>;

bool isSystemHeader(llvm::StringRef Spelling);

class IncludeResolver {
public:
  IncludeResolver(Tree &Files, const BuildModel &Build, Solver &S)
      : Files(Files), Build(Build), S(S) {}

  struct Folder {
    Cond When;
    Name Path;
  };
  /// Looks in \p Beside, unless that is null, and then in \p Folders. Equal
  /// results are one object. Conditions need be right only where \p Given
  /// holds.
  const Resolution *resolve(Name Spelling, Name Beside,
                            llvm::ArrayRef<Folder> Folders, Cond Given);

private:
  /// A file that a spelling names in one folder.
  struct Candidate {
    std::string Path;
    Cond Exists;
    /// The result where it is sure to be found first.
    const Resolution *Alone = nullptr;
  };
  const Candidate *find(Name Spelling, Name InFolder);
  const Resolution *outside(Name Spelling);

  Tree &Files;
  const BuildModel &Build;
  Solver &S;
  std::set<Resolution> Results;
  std::deque<Candidate> Candidates;
  llvm::DenseMap<std::pair<Name, Name>, const Candidate *> Known;
  llvm::DenseMap<Name, const Resolution *> Outside;
};

} // namespace everyflag

#endif
