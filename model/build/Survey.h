// What a first reading of the build files learns about their free strings.
//
//   set(BACKEND cpu CACHE STRING "")
//   if(BACKEND STREQUAL "cuda")
//
// Only the second line shows that BACKEND is an option with the values cpu and
// cuda, and by then the first has been read. Hence the two readings.

#ifndef EVERYFLAG_MODEL_BUILD_SURVEY_H
#define EVERYFLAG_MODEL_BUILD_SURVEY_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include <optional>
#include <string>
#include <vector>

namespace everyflag {

/// How the build uses one variable that the user could set.
struct Usage {
  /// The words that it is compared with, or searched for.
  std::vector<std::string> Words;
  /// The values that the build itself lists, which replace Words.
  std::vector<std::string> Choices;
  bool TestedAsBoolean = false;
  bool Searched = false;
  /// Make takes it as a list, so its words stand between spaces.
  bool SplitIntoWords = false;
  /// It ends up inside a flag or a path, so it is no mere switch.
  bool Pasted = false;
  /// The build overwrites it, so it is no option unless declared as one.
  bool Overwritten = false;
  /// Set if it is declared with the same default in every configuration.
  std::optional<std::string> Default;
  bool DeclaredBoolean = false;
  /// For a package's folder: whether the build fills in one that is not given,
  /// and whether it stops without one.
  bool HasFallback = false, IsRequired = false;

  void addWord(llvm::StringRef Word) {
    if (!llvm::is_contained(Words, Word))
      Words.push_back(Word.str());
  }
};

/// Build files are read twice. The first reading gives each free string a
/// placeholder value and records here what happens to it; the second declares
/// options with the values found.
struct Survey {
  bool Complete = false;
  llvm::StringMap<Usage> Variables;
  /// What the build sets for itself, in code that a pin may keep from running.
  llvm::StringSet<> Internal;
  /// The compilers that the build files expect to stand in as CXX.
  llvm::StringSet<> MentionedDrivers;
  /// Some build file reads CMAKE_MATCH_0.
  bool MentionsWholeMatch = false;
  /// Empty unless there are too many goals for all to be values of an option.
  std::string FirstGoalLeftOut;
};

} // namespace everyflag

#endif
