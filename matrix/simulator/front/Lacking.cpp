// Every other function of the vendor's, so that a program which calls one is
// told so. The list is made from model/packages/api.tsv.

#include "matrix/simulator/front/Front.h"
#include <unistd.h>

namespace everyflag::simulator {

[[gnu::noinline]] static int refuse(const char *Name, bool GivesStatus) {
  const int Result = always("", [&] { lack(Name); });
  // With no status to give, it could only make up a result.
  if (!GivesStatus)
    _exit(2);
  return Result;
}

#define LACKS(Name, Suffix, GivesStatus)                                       \
  EXPORTED __attribute__((weak)) int Name##Suffix() {                          \
    return refuse(#Name, GivesStatus);                                         \
  }

#include EVERYFLAG_LACKING

} // namespace everyflag::simulator
