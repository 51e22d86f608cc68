// Which blocks of a function can run when a kind has a given value. A kind is a
// variable that tells host from device; see Summary.h.
//
//   if (buffer.type == MEM_CPU)
//     return;
//   hipSetDevice(buffer.index);
//
// The call is reached while `buffer.type` is MEM_GPU, and not while it is
// MEM_CPU. The graph is Clang's CFG, without the edges that the value rules
// out.

#ifndef EVERYFLAG_MODEL_DEVICE_FLOWGRAPH_H
#define EVERYFLAG_MODEL_DEVICE_FLOWGRAPH_H

#include "model/device/ObjectPaths.h"
#include "clang/Analysis/CFG.h"
#include "llvm/ADT/BitVector.h"
#include <map>

namespace everyflag {

class FlowGraph {
public:
  FlowGraph(const clang::FunctionDecl &Function, const ObjectPaths &Names);

  /// Whether \p S surely can run while the kind at path \p Kind is \p Value. A
  /// branch that depends on the kind in a way that cannot be worked out leads
  /// nowhere, so the answer errs towards no.
  bool reaches(const clang::Stmt *S, const std::string &Kind,
               const KindValue &Value);
  /// Whether every way to \p Later passes \p Earlier.
  bool dominates(const clang::Stmt *Earlier, const clang::Stmt *Later) const;

private:
  using EdgeFilter =
      llvm::function_ref<bool(const clang::CFGBlock &, unsigned)>;
  llvm::BitVector explore(EdgeFilter Follows) const;

  const ObjectPaths &Names;
  clang::ASTContext &Context;
  std::unique_ptr<clang::CFG> Graph;
  llvm::DenseMap<const clang::Stmt *, unsigned> Blocks;
  std::map<std::pair<std::string, int64_t>, llvm::BitVector> Known;
};

} // namespace everyflag

#endif
