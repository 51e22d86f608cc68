// A regular expression for words that come up again and again.

#ifndef EVERYFLAG_MODEL_SUPPORT_NAMEPATTERN_H
#define EVERYFLAG_MODEL_SUPPORT_NAMEPATTERN_H

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Regex.h"
#include <mutex>

namespace everyflag {

/// llvm::Regex takes microseconds for each alternative, so answers are kept.
class NamePattern {
public:
  explicit NamePattern(llvm::StringRef Pattern,
                       llvm::Regex::RegexFlags Flags = llvm::Regex::NoFlags)
      : Compiled(Pattern, Flags) {}

  bool match(llvm::StringRef Word) const {
    const std::lock_guard Alone(Lock);
    const auto [It, New] = Answers.try_emplace(Word);
    if (New)
      It->second = Compiled.match(Word);
    return It->second;
  }

private:
  llvm::Regex Compiled;
  mutable std::mutex Lock;
  mutable llvm::StringMap<bool> Answers;
};

} // namespace everyflag

#endif
