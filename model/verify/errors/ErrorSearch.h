// Compiles some arms in every configuration that matters, and finds the errors
// that the real compiler would have too, each with the fewest settings that
// show it.
//
// The hook gives it the code that a change affects, with the old revision as
// the control. `--deep` gives it every arm.

#ifndef EVERYFLAG_MODEL_VERIFY_ERRORS_ERRORSEARCH_H
#define EVERYFLAG_MODEL_VERIFY_ERRORS_ERRORSEARCH_H

#include "model/verify/errors/Goals.h"
#include "model/verify/errors/OldRevision.h"

namespace everyflag {

struct FoundError {
  CompileError Error;
  const Compilation *Unit;
  const Visit *In;
  /// The settings that it needs, and the simplest configuration with them.
  Cond When;
  Witness Example;
  /// False if a header that is not read could declare the name.
  bool IsSound;
  /// Whether it is a fault however the unknowns in the `#if`s go together.
  bool WhateverUnknowns;
};

/// Code that Clang did not compile, or whose errors could not be judged.
struct UnjudgedCode {
  const SourceFile *File;
  uint32_t Offset;
  std::string Reason;
  std::optional<Limit> Reached = std::nullopt;
};

struct SearchResult {
  std::vector<FoundError> Errors;
  std::vector<UnjudgedCode> Unjudged;
};

struct SearchScope {
  llvm::ArrayRef<Site> Sites;
  /// The limit on the parses that look for errors.
  Limit Parses;
  /// How many of those are left, since all builds share them.
  uint64_t ParsesLeft = limit(Parses);
  /// Both are null unless the search is for what a change causes.
  const AffectedCode *Changed = nullptr;
  OldRevision *Before = nullptr;
};

SearchResult searchForErrors(Verifier &Clang, Project &Subject,
                             IndexedBuild &Build, SearchScope &Scope);

} // namespace everyflag

#endif
