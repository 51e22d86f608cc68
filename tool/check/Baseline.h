// The findings that a project has accepted for now.

#ifndef EVERYFLAG_TOOL_CHECK_BASELINE_H
#define EVERYFLAG_TOOL_CHECK_BASELINE_H

#include "tool/check/AcceptedUses.h"

namespace everyflag {

class Baseline {
public:
  /// \p Text is that of \p File, to whose folder its paths are relative.
  static llvm::Expected<Baseline> parse(const std::string &File,
                                        llvm::StringRef Text);
  explicit Baseline(std::string File) : File(std::move(File)) {}

  /// Whether a run could have found what an entry stands for.
  using Covered = llvm::function_ref<bool(const FindingKey &)>;

  /// Takes out of \p R one error or warning for each entry, and lists the
  /// entries that are left.
  void apply(Report &R, Covered WasSought) const;
  /// Replaces the entries that the run sought by its errors and warnings.
  void renew(Workspace &Space, const Report &R, Covered WasSought);
  /// The findings of \p R that apply() would hide, and that stand for several
  /// places.
  std::vector<HiddenFinding> hiddenWithUses(const Report &R,
                                            Covered WasSought) const;
  llvm::Error save() const;
  const std::string &file() const { return File; }
  size_t size() const { return Entries.size(); }

private:
  struct Entry {
    FindingKey Known;
    /// For people.
    std::string Message;
    AcceptedUses Uses;

    /// \p F has this entry's key.
    bool hides(const Reported &F, Covered WasSought) const;
    auto operator<=>(const Entry &) const = default;
  };
  /// For each finding, the index of its entry, if it has one.
  std::vector<std::optional<size_t>> match(const Report &R,
                                           Covered WasSought) const;

  std::string File;
  std::vector<Entry> Entries;
};

/// The one that the flags or the settings name. One that is to be written need
/// not exist yet.
llvm::Expected<Baseline> baselineOf(Workspace &Space, const Arguments &Args);

} // namespace everyflag

#endif
