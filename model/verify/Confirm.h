// Has Clang decide whether gaps are real.

#ifndef EVERYFLAG_MODEL_VERIFY_CONFIRM_H
#define EVERYFLAG_MODEL_VERIFY_CONFIRM_H

#include "model/index/Project.h"
#include "model/index/suspects/UndeclaredUses.h"
#include "model/logic/Witness.h"
#include "model/verify/Parse.h"

namespace everyflag {

struct ConfirmedUse {
  const UndeclaredUse *Where;
  Witness Example;
  /// The use that Clang rejects.
  uint32_t Offset = 0;
  /// A header that is not read and could declare the name; or empty.
  std::string Doubt = {};
};

class Confirmer {
public:
  /// Returns a result for each parse, or none at all.
  using ParseAll = std::function<std::vector<ParseResult>(
      size_t, llvm::function_ref<ParseInput(size_t)>)>;

  Confirmer(IndexedBuild &Build, NameIndex &Names, ParseAll Parse)
      : Build(Build), Names(Names), Parse(std::move(Parse)) {}

  /// The gaps that are an error under their witness and none under the nearest
  /// configuration that declares the name, by file and place. Those that Clang
  /// cannot settle are added to \p Skipped.
  std::vector<ConfirmedUse> confirm(llvm::ArrayRef<UndeclaredUse> Gaps,
                                    std::vector<Unchecked> &Skipped);

private:
  /// One parse, with the gaps that it can decide.
  struct Trial {
    const Compilation *Unit;
    Configuration Values;
    std::vector<const UndeclaredUse *> Gaps;
  };

  Cond goalOf(const UndeclaredUse &G);
  /// The gaps that Clang rejects in some configuration.
  std::vector<const UndeclaredUse *> screen(llvm::ArrayRef<UndeclaredUse> Gaps,
                                            std::vector<Unchecked> &Skipped);
  void schedule(std::vector<Trial> &Trials, const UndeclaredUse &G,
                const Configuration &Values);
  /// For each gap, the first of its uses that Clang rejects, or NoIndex.
  std::map<const UndeclaredUse *, uint32_t> run(llvm::ArrayRef<Trial> Trials);
  bool compare(ConfirmedUse &C, std::vector<Trial> &Controls,
               std::vector<Unchecked> &Skipped);

  std::vector<std::pair<Trial, ParseResult>> Done;
  IndexedBuild &Build;
  NameIndex &Names;
  ParseAll Parse;
};

} // namespace everyflag

#endif
