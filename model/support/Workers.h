// Runs jobs in child processes, so that a crash, a hang or a runaway allocation
// costs only that job.

#ifndef EVERYFLAG_MODEL_SUPPORT_WORKERS_H
#define EVERYFLAG_MODEL_SUPPORT_WORKERS_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include <array>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace everyflag {

/// How many jobs may run at once in a process and all its descendants. As in
/// Make, each process has one slot of its own, and a pipe holds the others.
class JobSlots {
public:
  /// \p Count is 0 for one on each core.
  explicit JobSlots(unsigned Count);
  ~JobSlots();
  JobSlots(const JobSlots &) = delete;
  JobSlots &operator=(const JobSlots &) = delete;

  bool take();
  void giveBack();
  /// Is readable when one is free.
  int descriptor() const { return Ends[0]; }

private:
  std::array<int, 2> Ends{-1, -1};
};

/// The calling process must have no other thread. No child outlives it.
class Workers {
public:
  /// Is given the job's result, or nothing if it did not come to its end.
  using Receiver = std::function<void(std::optional<std::string>)>;

  explicit Workers(JobSlots &Free) : Free(Free) {}
  ~Workers();

  /// Waits for a free slot first. \p Receive is called in this process.
  void start(llvm::function_ref<std::string()> Job, Receiver Receive);
  /// Ends all jobs. The receiver of one that is cut short gets nothing.
  void cancel();
  /// Waits for a job's output, for \p Also to be readable, or for the time to
  /// pass. Says whether \p Also is readable.
  bool listen(int Also, int Milliseconds = -1);

private:
  struct Child {
    int Id, Pipe;
    Receiver Receive;
    std::string Output = {};
  };

  JobSlots &Free;
  std::vector<Child> Running;
};

/// For a job: silences it, and ends it after \p Seconds of CPU time, or once it
/// has allocated Limit::ParseMebibytes.
void confine(unsigned Seconds);

} // namespace everyflag

#endif
