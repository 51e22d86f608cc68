// Tells the errors of a parse that the real compiler would have too from those
// that come of what was not read.
//
// An absent header taints; it does not silence. In
//
//   #include <acme/log.h>
//   acme::Logger log;         // tainted: only the header can declare `acme`
//   log.write(area(64));      // tainted: it uses `log`, which that line lost
//   return Grid::area(64);    // sound: `area` takes two, whatever the header
//   has
//
// the last error counts. A statement with an error spoils the names that it
// declares, and a class with one in its head or among its members is spoilt
// too.

#ifndef EVERYFLAG_MODEL_VERIFY_ERRORS_TRUST_H
#define EVERYFLAG_MODEL_VERIFY_ERRORS_TRUST_H

#include "model/index/change/AffectedCode.h"
#include "model/verify/Verifier.h"

namespace everyflag {

enum class Trust : uint8_t {
  /// Clang is stricter than other compilers here, or it follows from an earlier
  /// error that is sound.
  None,
  /// It involves a stand-in for an SDK or for another project's type.
  StandIn,
  /// Something that was not read may be the cause. It counts only if the old
  /// revision compiles the same line.
  IfNew,
  /// An unread header could declare the name, but it looks like the project's.
  Likely,
  Sound,
};

struct JudgedError {
  const CompileError *Error;
  const Visit *In;
  Trust Is;
  /// The function whose body it is in, if any.
  const Region *Body = nullptr;
  /// Whether no `#if` could mend it: nothing declares the name, or no
  /// declaration takes that many arguments.
  bool IsUnconditional = false;

  bool isDoubtful() const { return Is == Trust::StandIn || Is == Trust::IfNew; }
};

/// Those of \p Result in the project's own files. \p Changed may be null.
std::vector<JudgedError> judgeErrors(Project &Subject, Verifier &Clang,
                                     const PlannedParse &Step,
                                     const ParseResult &Result,
                                     const AffectedCode *Changed);

} // namespace everyflag

#endif
