// The result of `check`, and the formats that it is printed in.

#ifndef EVERYFLAG_TOOL_REPORT_H
#define EVERYFLAG_TOOL_REPORT_H

#include "checks/Finding.h"
#include "llvm/Support/JSON.h"

namespace everyflag {

struct Report {
  std::vector<Finding> Findings;
  std::vector<Unchecked> Skipped;
  size_t CheckedArms = 0, TotalArms = 0;
};

/// Unless \p Everything, only the first few unchecked items are listed.
void printText(const Report &R, bool Everything, llvm::raw_ostream &Out);
void printJson(const Report &R, llvm::raw_ostream &Out);

/// \p Text as a JSON string, which has to be valid UTF-8; null if it is empty.
llvm::json::Value jsonTextOrNull(llvm::StringRef Text);
std::string jsonText(llvm::StringRef Text);

} // namespace everyflag

#endif
