// A fault that a check has not proved yet, and the record of what became of it.
//
// Every suspect ends in one of four ways: it is reported, Clang refutes it, an
// exemption drops it, or it is left open and listed under `unchecked`.

#ifndef EVERYFLAG_CHECKS_SUSPECT_H
#define EVERYFLAG_CHECKS_SUSPECT_H

#include "checks/Check.h"
#include "checks/Finding.h"
#include "model/verify/CompiledCode.h"

namespace everyflag {

struct Suspect {
  /// \p That is a clause, as in "'pool' can be undeclared".
  Suspect(const SourceFile &File, std::vector<uint32_t> Offsets,
          const llvm::Twine &That)
      : File(&File), Offsets(std::move(Offsets)), That(That.str()) {}
  Suspect(const SourceFile &File, const Token &At, const llvm::Twine &That)
      : Suspect(File, std::vector{At.Offset}, That) {}
  Suspect(const SourceFile &File, const Directive &At, const llvm::Twine &That)
      : Suspect(File, std::vector{At.Begin}, That) {}
  Suspect(Place Where, const llvm::Twine &That)
      : Where(std::move(Where)), That(That.str()) {}

  Place place() const { return File ? File->place(Offsets.front()) : Where; }
  bool isOnLine(const Place &Line) const;
  /// The arms that are not fully checked while it is open: its own, or if no
  /// `#if` is around it, DecidedBy.
  std::vector<ArmId> arms() const;
  /// From now on it also stands for \p Other, which has the same fate.
  void absorb(Suspect Other) { Others.push_back(std::move(Other)); }

  const SourceFile *File = nullptr;
  std::vector<uint32_t> Offsets;
  /// Without a File.
  Place Where;
  std::string That;
  /// Other arms that decide it, such as those of a name's declarations.
  std::vector<std::pair<const SourceFile *, uint32_t>> DecidedBy;
  std::vector<Suspect> Others;
};

/// For `why`: a suspect on its line that is not reported.
struct Dismissal {
  std::string Check;
  /// As in "asked whether 'pool' can be undeclared".
  std::string That;
  /// As in "Clang refutes it: it is declared".
  std::string Outcome;
  auto operator<=>(const Dismissal &) const = default;
};
inline auto fieldsOf(Dismissal &D) {
  return std::tie(D.Check, D.That, D.Outcome);
}
std::string outcomeOf(const Exemption &Why);

/// What the checks of one process have made of a project.
struct CheckResults {
  std::deque<Finding> Findings;
  std::vector<Unchecked> Skipped;
  std::set<Dismissal> Dismissed;
  /// How many suspects went to Clang, and how many of all are left open.
  uint64_t Verified = 0, LeftOpen = 0;
  std::set<ArmId> OpenArms;
  CompiledCode Compiled;
  /// Set when a check could not do its job at all.
  std::optional<std::string> Failure;
  /// Whether a parse was given up, which another run might not have to.
  bool GaveUpParse = false;

  void merge(CheckResults Other);
};

} // namespace everyflag

#endif
