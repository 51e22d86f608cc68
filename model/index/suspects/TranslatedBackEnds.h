// Finds a GPU back end that a header's guard would reject, where that back
// end's sources come from a translator such as hipify and so cannot be read.
//
//   #if !USE_CUDA    // a build with only USE_ROCM stops here, if one of its
//   #error "no GPU"  // translated sources includes this header as it is
//   #endif

#ifndef EVERYFLAG_MODEL_INDEX_SUSPECTS_TRANSLATEDBACKENDS_H
#define EVERYFLAG_MODEL_INDEX_SUSPECTS_TRANSLATEDBACKENDS_H

#include "model/index/Project.h"
#include "model/logic/Witness.h"

namespace everyflag {

struct TranslatedBackEnd {
  /// The generated macro that turns it on.
  Name Switch;
  /// Where the build compiles its sources.
  Place Step;
  /// Where it is on and the guard's macro is 0.
  Cond When;
  Witness Example;
};

/// \p Test is the guard's in \p File, and its macro is 0 in \p Off. Nothing
/// unless that macro is one vendor's switch, and the file uses that vendor's
/// API.
std::optional<TranslatedBackEnd> findTranslatedBackEnd(IndexedBuild &Build,
                                                       const SourceFile &File,
                                                       const MacroTest &Test,
                                                       Cond Off);

} // namespace everyflag

#endif
