// One reading of a build: the state and the bookkeeping that the readers share.
//
// A reader is an interpreter that runs every arm of an `if`. Path says where
// the current command runs: in the `else()` of `if(A)` it is `!A`. What the
// command adds to the model, refuses or skips, it does so only there.

#ifndef EVERYFLAG_MODEL_BUILD_READING_H
#define EVERYFLAG_MODEL_BUILD_READING_H

#include "model/build/Algebra.h"
#include "model/build/BuildSystem.h"

namespace everyflag {

class Reading : public Algebra {
public:
  /// In the units of Solver::effort.
  static constexpr uint64_t EffortOfStep = 10;

  Reading(Tree &Files, BuildModel &Model, Survey &Findings, const Pins &Pinned);

  Tree &Files;
  BuildModel &Model;
  Survey &Surveyed;
  const Pins &Pinned;
  /// The variables that a tool around the build, such as pip, passes to it.
  std::map<std::string, Value> FromWrapper;
  /// The command being read.
  Place Here;
  /// Where the user gives each folder that declareFolder() has offered.
  llvm::StringMap<Cond> GivenFolders;
  /// The files that a command writes to which could not be followed.
  llvm::StringSet<> WrittenUnread;

  /// What a probe really gave, if that is pinned under \p Key. The oracle does
  /// so.
  std::optional<std::string> recorded(const llvm::Twine &Key) const;
  /// Tells apart the probes that share \p Name but differ in \p Inputs.
  std::string distinct(const std::string &Name, const std::string &Inputs);

  /// An uncertainty at the current command, for the caller to keep.
  Uncertainty uncertain(const llvm::Twine &Reason, Facts Touches,
                        Cond When) const;
  /// Lists the current command under `unchecked`. Wherever it runs, \p Touches
  /// is in doubt for the whole build.
  void skip(const llvm::Twine &Reason, Facts Touches,
            std::optional<Limit> Reached = std::nullopt);
  /// Lists it too, but returns the uncertainty for the caller to keep with the
  /// part of the build that it can change.
  [[nodiscard]] Uncertainty
  skipLocally(const llvm::Twine &Reason, Facts Touches,
              std::optional<Limit> Reached = std::nullopt);
  /// Configurations that get here, and in which \p If holds, are not valid.
  void refuse(Cond If, const llvm::Twine &Message);
  /// Stops the reading: the build tool would reject the file too.
  void fail(const Place &Where, const llvm::Twine &Message);
  /// The text of a build file. Without one, the reading has failed.
  std::optional<llvm::StringRef> readBuildFile(llvm::StringRef File);
  void noteTooLarge(Limit Reached) override;
  /// \p V, or an unknown if it is too large to be the value of \p Name.
  Value bounded(llvm::StringRef Name, Value V);
  /// Counts one command. False once reading should stop.
  bool step();
  /// Completes the model, or returns the failure.
  llvm::Error finish();

  /// \p Text with each symbol spelt as an identifier that marks an unknown.
  std::string forCompiler(llvm::StringRef Text);
  /// \p Target as people read it, without the project's folder in front.
  std::string targetName(llvm::StringRef Target) const;
  void addUnit(llvm::StringRef Path, llvm::StringRef Target, Cond When,
               std::shared_ptr<const Flags> Command);

private:
  void list(Uncertainty U);

  /// Indices into Model.Unread, since loops come to one command many times.
  std::map<std::tuple<Place, std::string, Facts>, size_t> Listed;
  uint64_t Steps = 0;
  bool Exhausted = false;
  std::optional<std::string> Failure;
  llvm::StringMap<std::vector<std::string>> Variants;
};

/// Runs \p Read twice, first as the survey, and returns the second model.
llvm::Expected<BuildModel> readTwice(Tree &Files, const BuildSystem &System,
                                     llvm::StringRef File, const Pins &Pinned,
                                     Survey Findings,
                                     llvm::function_ref<void(Reading &)> Read);

} // namespace everyflag

#endif
