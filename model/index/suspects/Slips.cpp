#include "model/index/suspects/Slips.h"

#include "model/index/Token.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace everyflag {

bool isOneEditApart(StringRef A, StringRef B, bool OrDigit) {
  while (!A.empty() && !B.empty() && A.front() == B.front())
    A = A.drop_front(), B = B.drop_front();
  while (!A.empty() && !B.empty() && A.back() == B.back())
    A = A.drop_back(), B = B.drop_back();
  if (!OrDigit &&
      (llvm::any_of(A, llvm::isDigit) || llvm::any_of(B, llvm::isDigit)))
    return false;
  return (A.size() <= 1 && B.size() <= 1) ||
         (A.size() == 2 && B.size() == 2 && A[0] == B[1] && A[1] == B[0]);
}

std::string lettersOf(StringRef Word) {
  std::string Result = Word.lower();
  llvm::erase(Result, '_');
  return Result;
}

bool isSlipFor(StringRef Word, StringRef Meant,
               const llvm::StringSet<> &Vocabulary, bool IsFromBuild) {
  if (Word.starts_with("_") || Meant.starts_with("_"))
    return false;
  if (lettersOf(Word) == lettersOf(Meant))
    return IsFromBuild;
  if (!isOneEditApart(Word, Meant))
    return false;
  // `FOO_SSE` beside `FOO_SVE`, or `FOO_ZEN_B` beside `FOO_ZEN_A`, is no slip.
  const std::vector<std::string> Right = wordsOf(Meant),
                                 Written = wordsOf(Word);
  return llvm::any_of(Right,
                      [&](const std::string &Part) {
                        return !llvm::is_contained(Written, Part) &&
                               Part.size() > 2 &&
                               llvm::none_of(Part, llvm::isDigit);
                      }) &&
         llvm::any_of(Written, [&](const std::string &Part) {
           return !llvm::is_contained(Right, Part) &&
                  (IsFromBuild ? Part.size() > 3 || !Vocabulary.contains(Part)
                               : Part.size() > 3 && !Vocabulary.contains(Part));
         });
}

} // namespace everyflag
