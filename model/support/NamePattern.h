// A regular expression for words that come up again and again.

#ifndef EVERYFLAG_MODEL_SUPPORT_NAMEPATTERN_H
#define EVERYFLAG_MODEL_SUPPORT_NAMEPATTERN_H

#include "model/support/Invariant.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Regex.h"
#include <mutex>
#include <regex.h>

namespace everyflag {

/// The C library's matcher takes one step for each letter, where llvm::Regex
/// takes one for each letter and alternative.
class NamePattern {
public:
  explicit NamePattern(llvm::StringRef Pattern,
                       llvm::Regex::RegexFlags Flags = llvm::Regex::NoFlags) {
    [[maybe_unused]] const int Problem =
        regcomp(&Compiled, Pattern.str().c_str(),
                REG_EXTENDED | REG_NOSUB |
                    (Flags == llvm::Regex::IgnoreCase ? REG_ICASE : 0));
    EVERYFLAG_INVARIANT(Problem == 0, "the program's own patterns are valid");
  }
  ~NamePattern() { regfree(&Compiled); }
  NamePattern(const NamePattern &) = delete;
  NamePattern &operator=(const NamePattern &) = delete;

  bool match(llvm::StringRef Word) const {
    const std::lock_guard Alone(Lock);
    const auto [It, New] = Answers.try_emplace(Word);
    if (New)
      It->second = regexec(&Compiled, It->getKeyData(), 0, nullptr, 0) == 0;
    return It->second;
  }

private:
  regex_t Compiled{};
  mutable std::mutex Lock;
  mutable llvm::StringMap<bool> Answers;
};

} // namespace everyflag

#endif
