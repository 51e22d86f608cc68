#include "checks/Triage.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/GlobPattern.h"
#include <set>

using llvm::StringRef;

namespace everyflag {

/// \p After is the text that follows the keyword.
static bool covers(StringRef After, StringRef Check) {
  if (!After.consume_front("("))
    return true;
  return llvm::any_of(
      llvm::split(After.split(')').first, ','), [&](StringRef Id) {
        const auto Glob =
            llvm::expectedToOptional(llvm::GlobPattern::create(Id.trim()));
        return Glob && Glob->match(Check);
      });
}

bool isSuppressed(StringRef Text, unsigned Line, StringRef Check) {
  unsigned Number = 0, OpenBlocks = 0;
  for (StringRef Rest : llvm::split(Text, '\n')) {
    if (++Number > Line)
      break;
    while (Rest.contains("NOLINT")) {
      Rest = Rest.split("NOLINT").second;
      const StringRef Keyword = Rest.take_while(llvm::isAlnum);
      if (!covers(Rest.drop_front(Keyword.size()), Check))
        continue;
      if ((Keyword.empty() && Number == Line) ||
          (Keyword == "NEXTLINE" && Number + 1 == Line))
        return true;
      OpenBlocks += Keyword == "BEGIN" ? 1 : 0;
      OpenBlocks -= Keyword == "END" && OpenBlocks > 0 ? 1 : 0;
    }
  }
  return OpenBlocks > 0;
}

static bool explains(const Finding &Cause, const Finding &F) {
  return Cause.Alongside.empty() && Cause.Level != Severity::Note &&
         F.Alongside.contains(Cause.Where.File) &&
         checkWithId(Cause.Check).Breaks == Breakage::Compiling &&
         llvm::all_of(Cause.Witness, [&](const auto &Setting) {
           return llvm::is_contained(F.Witness, Setting);
         });
}

std::vector<Finding>
triage(std::vector<Finding> Findings, Tree &Files,
       llvm::function_ref<void(const Finding &, const Exemption &)> Dropped) {
  const auto DropIf = [&](const Exemption &Why,
                          llvm::function_ref<bool(const Finding &)> Applies) {
    llvm::erase_if(Findings, [&](const Finding &F) {
      const bool Goes = Applies(F);
      if (Goes)
        Dropped(F, Why);
      return Goes;
    });
  };
  DropIf(Suppressed, [&](const Finding &F) {
    const auto IsSilenced = [&](const Place &Where) {
      const auto Text = llvm::expectedToOptional(Files.read(Where.File));
      return Text && isSuppressed(*Text, Where.Line, F.Check);
    };
    // The fault may lie in the build file that a note points at.
    return IsSilenced(F.Where) ||
           llvm::any_of(F.Notes, [&](const Remark &Note) {
             return fileTypeOf(Note.Where.File) == FileType::Other &&
                    IsSilenced(Note.Where);
           });
  });
  std::map<std::pair<std::string, unsigned>, std::set<std::string>> Causes;
  for (const Finding &F : Findings)
    if (F.Level != Severity::Note) {
      Causes[{F.Where.File, F.Where.Line}].insert(F.Check);
      Causes[{F.Covers, 0}].insert(F.Check);
    }
  DropIf(SameCause, [&](const Finding &F) {
    return llvm::any_of(F.RestsOn, [&](const auto &Line) {
      return Causes[Line].size() > Causes[Line].count(F.Check);
    });
  });

  DropIf(SameCause, [&](const Finding &F) {
    const auto IsNearer = [&](StringRef Other) {
      const Directness Sees = checkWithId(Other).Sees;
      return Sees != Directness::Unranked && Sees < checkWithId(F.Check).Sees;
    };
    return llvm::any_of(Causes[{F.Where.File, F.Where.Line}], IsNearer) ||
           llvm::any_of(Causes[{F.Where.File, 0}], IsNearer);
  });

  const std::vector<Finding> Rivals = Findings;
  DropIf(SameCause, [&](const Finding &F) {
    return !F.Alongside.empty() &&
           llvm::any_of(Rivals, [&](const Finding &Cause) {
             return explains(Cause, F);
           });
  });

  // A translated copy has no columns, and repeats the findings of its source.
  DropIf(SameCause, [&](const Finding &F) {
    return F.Where.Column == 0 &&
           llvm::any_of(Rivals, [&](const Finding &Other) {
             return Other.Where.Column != 0 && Other.Level >= F.Level &&
                    std::tie(Other.Where.Line, Other.Where.File, Other.Check,
                             Other.Subject) == std::tie(F.Where.Line,
                                                        F.Where.File, F.Check,
                                                        F.Subject);
           });
  });

  const auto Identity = [](const Finding &F) {
    return std::tie(F.Where, F.Check, F.Subject);
  };
  llvm::stable_sort(Findings, [&](const Finding &A, const Finding &B) {
    return Identity(A) == Identity(B) ? A.Level > B.Level
                                      : Identity(A) < Identity(B);
  });
  Findings.erase(llvm::unique(Findings,
                              [&](const Finding &A, const Finding &B) {
                                return Identity(A) == Identity(B);
                              }),
                 Findings.end());
  return Findings;
}

} // namespace everyflag
