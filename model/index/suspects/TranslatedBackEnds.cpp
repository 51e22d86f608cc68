#include "model/index/suspects/TranslatedBackEnds.h"

#include "model/build/Unread.h"
#include "model/packages/Api.h"

namespace everyflag {

static bool usesApiOf(const SourceFile &File, Vendor Owner) {
  return llvm::any_of(File.Code, [&](const Token &T) {
    return T.is(tok::identifier) && findApiName(T.text()) &&
           vendorOfName(T.text()) == Owner;
  });
}

std::optional<TranslatedBackEnd> findTranslatedBackEnd(IndexedBuild &Build,
                                                       const SourceFile &File,
                                                       const MacroTest &Test,
                                                       Cond Off) {
  const std::optional<Vendor> Owner = vendorOfSwitch(Test.At.text());
  if (!Owner || !usesApiOf(File, *Owner))
    return std::nullopt;
  const Uncertainties Unread = unreadFor(Build.Model, Facts::Sources);
  for (const auto &[Other, Sites] : Build.Index.Scope.GeneratedMacros) {
    if (vendorOfSwitch(Other->getName()).value_or(*Owner) == *Owner)
      continue;
    const Cond On = Build.Index.after(*Sites.front().File, Other)
                        ->where([](const Macro &M) { return !M.isWord("0"); });
    for (const Uncertainty &Source : Unread) {
      const Cond When = On & Off & Source.When;
      if (Build.valid().implies(Source.When, On))
        if (std::optional<Witness> Example = findWitness(Build.valid(), When))
          return TranslatedBackEnd{Other, Source.Where, When,
                                   std::move(*Example)};
    }
  }
  return std::nullopt;
}

} // namespace everyflag
