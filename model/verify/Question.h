// What a check asks of Clang, and what it gets back.
//
// A check that suspects `pool` to be undeclared with USE_FAST=OFF asks:
//
//   Sought  = undeclaredName(the use of `pool`)
//   When    = !USE_FAST      the fault should show here
//   Control = USE_FAST       and be gone here
//
// The answer is Confirmed if the error is there in the simplest configuration
// of When, and gone in the nearest one of Control. It is Refuted if the use is
// in the tree and resolves. In every other case it is Unknown, with a reason.

#ifndef EVERYFLAG_MODEL_VERIFY_QUESTION_H
#define EVERYFLAG_MODEL_VERIFY_QUESTION_H

#include "model/index/Project.h"
#include "model/logic/Witness.h"
#include "model/verify/Parse.h"

namespace everyflag {

enum class Verdict : uint8_t {
  Confirmed,
  Refuted,
  Unknown,
  /// Another question with the same cause is confirmed, so this one is moot.
  SameCause,
};

/// What one parse shows of a claim.
struct Judgement {
  Verdict Is = Verdict::Unknown;
  /// Unless it is Confirmed, a clause such as "it is declared".
  std::string Reason = {};
  /// Where it is confirmed, and the name or signature that is there.
  std::string File = {};
  uint32_t Offset = 0;
  std::string Detail = {};
};

/// What to look for in a parse. Claims.h has those that the checks use.
class Claim {
public:
  virtual ~Claim() = default;

  /// Asks for the function bodies and the data that judge() needs.
  virtual void prepare(ParseInput &Input) const = 0;
  /// \p Result is of a parse that came to its end.
  virtual Judgement judge(const ParseResult &Result) const = 0;
  /// Whether the fault that \p Faulty confirms is absent from \p Control.
  virtual bool isGone(const ParseResult & /*Faulty*/,
                      const ParseResult &Control) const {
    return judge(Control).Is != Verdict::Confirmed;
  }
  /// False if the bodies that other claims ask for would change the result.
  virtual bool sharesParses() const { return true; }
};

/// How often suspects of a kind are real. Each waits for those with better
/// odds.
enum class Odds : uint8_t { Good, Fair, Long };

struct Question {
  IndexedBuild *Build = nullptr;
  const Compilation *Unit = nullptr;
  std::shared_ptr<const Claim> Sought;

  /// Where the unit should show the fault. Its first look is in any of these
  /// configurations that other questions can share.
  Cond When = Never;
  /// Without When, the only configuration to parse. With it, the one to confirm
  /// the fault in; that is the simplest of When if there is none.
  std::optional<Witness> Example = std::nullopt;
  /// Where the example had better not be, since something there was not read.
  Cond Avoided = Never;
  /// Where the unit should be free of the fault. If that is nowhere, the
  /// example alone decides.
  Cond Control = Never;

  /// Is given the example and its control once the first look shows the fault.
  /// If it gives a reason why no parse could prove it, the answer is Unknown.
  std::function<std::optional<std::string>(
      const Witness &, const std::optional<Configuration> &)>
      Objection = nullptr;

  Odds Chance = Odds::Fair;
  /// Questions with one cause are asked in turn, until one is confirmed. Empty
  /// for a question that stands alone.
  std::string Cause = {};
  /// Whoever asks takes turns with the others at the parses that are left.
  llvm::StringRef Asker = {};
};

/// A cause that is the same for the same objects.
template <typename... Ts> std::string causeOf(const Ts *...Objects) {
  return pack(reinterpret_cast<uintptr_t>(Objects)...);
}

/// About \p Unit in \p Values and in no other configuration.
inline Question questionIn(IndexedBuild &Build, const Compilation &Unit,
                           Configuration Values,
                           std::shared_ptr<const Claim> Sought) {
  return {.Build = &Build,
          .Unit = &Unit,
          .Sought = std::move(Sought),
          .Example = Witness{std::move(Values), {}}};
}

struct Answer : Judgement {
  /// The limit that it is Unknown for, if one is.
  std::optional<Limit> Reached = std::nullopt;
  /// If it is Confirmed: the configuration that shows the fault, its parse,
  /// and the nearest configuration without the fault.
  Witness Example = Witness();
  std::shared_ptr<const ParseResult> Parse = nullptr;
  std::optional<Configuration> Control = std::nullopt;
};

} // namespace everyflag

#endif
