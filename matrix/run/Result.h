// What became of a cell, as plain data that a report can hold.

#ifndef EVERYFLAG_MATRIX_RUN_RESULT_H
#define EVERYFLAG_MATRIX_RUN_RESULT_H

#include "model/build/Invocation.h"

namespace everyflag {

enum class Status : uint8_t { Planned, Passed, Failed, Skipped, Inconclusive };
inline constexpr std::array<llvm::StringLiteral, 5> StatusNames{
    "planned", "passed", "failed", "skipped", "inconclusive"};

/// In the order in which a cell goes through them.
enum class Stage : uint8_t { None, Configure, Build, Link, Test };
inline constexpr std::array<llvm::StringLiteral, 5> StageNames{
    "", "configure", "build", "link", "test"};

inline llvm::StringRef nameOf(Status S) {
  return StatusNames[static_cast<size_t>(S)];
}
inline llvm::StringRef nameOf(Stage S) {
  return StageNames[static_cast<size_t>(S)];
}

struct Outcome {
  Status State = Status::Planned;
  /// Where it failed or was given up.
  Stage Stopped = Stage::None;
  std::string Reason;
  bool TimedOut = false;
};

/// Paths are relative to the working folder.
struct CellResult : Outcome {
  std::string Id, Build;
  /// The value of every option, and those of them that are passed.
  Settings Options, Passed;
  /// `cuda` and `hip`, if it uses them.
  std::vector<std::string> Sdks;
  /// How many simulated GPUs its tests run on.
  std::optional<unsigned> Gpus;
  std::optional<std::string> ExpectedFailure;
  /// Why the plan has it, and a shell command that builds it by hand.
  std::string Purpose, Command;
  /// For a failure, the finding of `check` that predicted it; empty if none
  /// did, and nothing if that was not looked for.
  std::optional<std::string> Predicted;
  std::string Log;
  double Seconds = 0;
};

} // namespace everyflag

#endif
