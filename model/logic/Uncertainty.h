// Something that was not read, and what it could have changed.
//
//   if(BUILD_DOCS)
//     include(Docs)   # not in the project
//   endif()
//
// This gives an uncertainty that holds where BUILD_DOCS is on. A finding names
// the facts that it rests on, and is an error only in a configuration where no
// uncertainty touches them. So the module cannot cause an error, and it cannot
// hide one that shows with BUILD_DOCS=OFF.

#ifndef EVERYFLAG_MODEL_LOGIC_UNCERTAINTY_H
#define EVERYFLAG_MODEL_LOGIC_UNCERTAINTY_H

#include "model/logic/Logic.h"
#include "model/support/Place.h"
#include "llvm/ADT/BitmaskEnum.h"

namespace everyflag {

LLVM_ENABLE_BITMASK_ENUMS_IN_NAMESPACE();

/// A set of the kinds of things that a finding can rest on.
enum class Facts : uint8_t {
  None = 0,
  Macros = 1,         ///< What a compile command defines.
  IncludeFolders = 2, ///< Where it looks for headers.
  Compiler = 4,       ///< Which compiler it runs, with which other flags.
  Links = 8,          ///< What is on a link line.
  Sources = 16,       ///< Which sources the build compiles.
  SourceText = 32,    ///< That the compiler gets the sources as they are.
  Declarations = 64,  ///< Which names the included headers declare.
  Packages = 128,     ///< Which packages an installed config finds.
  CompileCommand = Macros | IncludeFolders | Compiler,
  /// All that the code of a build file decides.
  BuildCode = CompileCommand | Links | Sources,
  LLVM_MARK_AS_BITMASK_ENUM(Packages)
};

struct Uncertainty {
  Place Where;
  /// A whole clause, as in "the command acme_setup is not known".
  std::string Reason;
  Facts Touches = Facts::None;
  /// The configurations in which it has any effect.
  Cond When = Always;
  /// The limit that kept it from being read, if one did.
  std::optional<Limit> Reached = std::nullopt;

  /// The file, if it is a source in the project's folder that is not there.
  std::string AbsentSource = {};

  bool touches(Facts Any) const { return (Touches & Any) != Facts::None; }
};
using Uncertainties = std::vector<Uncertainty>;

inline auto fieldsOf(Uncertainty &U) {
  return std::tie(U.Where, U.Reason, U.Touches, U.When, U.Reached,
                  U.AbsentSource);
}

/// Adds \p New, or widens the condition of one that says the same.
inline void addUncertainty(Uncertainties &All, Uncertainty New) {
  if (New.When.isFalse())
    return;
  for (Uncertainty &U : All)
    if (U.Touches == New.Touches && U.Reason == New.Reason &&
        U.Where == New.Where) {
      U.When |= New.When;
      return;
    }
  All.push_back(std::move(New));
}

/// Adds what \p From says about \p Only, where \p When holds.
inline void passOn(Uncertainties &To, llvm::ArrayRef<Uncertainty> From,
                   Facts Only, Cond When = Always) {
  for (const Uncertainty &U : From)
    if (U.touches(Only))
      addUncertainty(
          To, {U.Where, U.Reason, U.Touches & Only, U.When & When, U.Reached});
}

/// Where one of \p All touches any of \p Needed.
inline Cond whereTouched(llvm::ArrayRef<Uncertainty> All, Facts Needed) {
  Cond Result = Never;
  for (const Uncertainty &U : All)
    if (U.touches(Needed))
      Result |= U.When;
  return Result;
}

} // namespace everyflag

#endif
