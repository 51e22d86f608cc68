#include "tool/cli/Commands.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/PrettyStackTrace.h"

int main(int Count, char **Words) {
  const llvm::InitLLVM Process(Count, Words);
  llvm::setBugReportMsg(
      "everyflag crashed; please report it with the lines below.\n");
  return everyflag::runCommandLine(Count, Words);
}
