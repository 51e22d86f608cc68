// Tells whether an error is a change's doing, by parsing the same unit in the
// same configuration as it was before. Whatever comes of absent headers is in
// both.

#ifndef EVERYFLAG_MODEL_VERIFY_ERRORS_OLDREVISION_H
#define EVERYFLAG_MODEL_VERIFY_ERRORS_OLDREVISION_H

#include "model/verify/Claims.h"
#include "model/verify/Verifier.h"
#include "model/verify/errors/Trust.h"

namespace everyflag {

class OldRevision {
public:
  /// \p Load is called when the old revision is first needed, which a change
  /// with no errors never gets to. It may give null.
  OldRevision(const Change &Edit, Verifier &Clang,
              std::function<Project *()> Load)
      : Edit(Edit), Clang(Clang), Load(std::move(Load)) {}

  /// \p Errors are all those of \p Step with the bodies of \p Files. It gives
  /// no trust to those that were there before. Makes those Sound that stand on
  /// a line which was not changed, and which compiled before, unless they may
  /// follow from a new use of something unread.
  void keepNew(const PlannedParse &Step, const WholeFiles &Files,
               std::vector<JudgedError> &Errors);
  bool isOnChangedLine(const JudgedError &E) const;

private:
  std::optional<Question> sameQuestion(const PlannedParse &Step);
  /// A name on the line of \p E, as it stood in the old text.
  std::optional<WatchedName> oldNameNear(const JudgedError &E);

  const Change &Edit;
  Verifier &Clang;
  std::function<Project *()> Load;
  Project *Before = nullptr;
  std::optional<Verifier> OldClang;
};

} // namespace everyflag

#endif
