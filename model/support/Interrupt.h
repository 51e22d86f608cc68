// Turns Ctrl-C into a request to stop, which the whole tree of processes sees.

#ifndef EVERYFLAG_MODEL_SUPPORT_INTERRUPT_H
#define EVERYFLAG_MODEL_SUPPORT_INTERRUPT_H

#include <csignal>

namespace everyflag {

/// While one lives, the first Ctrl-C only makes wasInterrupted() true, here and
/// in the processes that are forked meanwhile. A second one ends the program.
class InterruptTrap {
public:
  InterruptTrap();
  ~InterruptTrap();
  InterruptTrap(const InterruptTrap &) = delete;
  InterruptTrap &operator=(const InterruptTrap &) = delete;

private:
  struct sigaction Earlier{};
};

bool wasInterrupted();

/// Ends the program by the signal, so that a shell's loop around it stops too.
[[noreturn]] void endAsInterrupted();

} // namespace everyflag

#endif
