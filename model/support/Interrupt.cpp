#include "model/support/Interrupt.h"

#include <sys/mman.h>
#include <unistd.h>

namespace everyflag {

static volatile sig_atomic_t *Requested = nullptr;

InterruptTrap::InterruptTrap() {
  static void *const Shared =
      mmap(nullptr, sizeof(sig_atomic_t), PROT_READ | PROT_WRITE,
           MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (Shared != MAP_FAILED)
    Requested = static_cast<sig_atomic_t *>(Shared);
  struct sigaction Once{};
  Once.sa_handler = [](int) { *Requested = 1; };
  Once.sa_flags = SA_RESETHAND | SA_RESTART;
  sigaction(SIGINT, Requested ? &Once : nullptr, &Earlier);
}

InterruptTrap::~InterruptTrap() { sigaction(SIGINT, &Earlier, nullptr); }

bool wasInterrupted() { return Requested && *Requested != 0; }

void endAsInterrupted() {
  std::signal(SIGINT, SIG_DFL);
  raise(SIGINT);
  _exit(128 + SIGINT);
}

} // namespace everyflag
