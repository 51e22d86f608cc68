// Tells where a unit gets to an `#include` of some kind, such as one whose
// header is absent. Units share most of their visits, and each is searched
// once.

#ifndef EVERYFLAG_MODEL_INDEX_INCLUSIONSEARCH_H
#define EVERYFLAG_MODEL_INDEX_INCLUSIONSEARCH_H

#include "model/index/Visit.h"

namespace everyflag {

class InclusionSearch {
public:
  explicit InclusionSearch(std::function<bool(const Inclusion &)> Matches)
      : Matches(std::move(Matches)) {}

  struct Found {
    /// Given that the visit is reached.
    Cond When = Never;
    /// The outermost of the first ones. Null if there is none.
    const Inclusion *First = nullptr;
  };
  Found in(const Visit &V) {
    if (const auto It = Known.find(&V); It != Known.end())
      return It->second;
    Found Result;
    const auto Add = [&](Cond When, const Inclusion *At) {
      Result.When |= When;
      if (!Result.First && !When.isFalse())
        Result.First = At;
    };
    for (const Inclusion &I : V.Inclusions)
      if (Matches(I))
        Add(I.When, &I);
    for (const Inclusion &I : V.Inclusions)
      if (const Found Inner = I.Inner ? in(*I.Inner) : Found(); Inner.First)
        Add(I.When & Inner.When, Inner.First);
    return Known[&V] = Result;
  }

private:
  std::function<bool(const Inclusion &)> Matches;
  llvm::DenseMap<const Visit *, Found> Known;
};

} // namespace everyflag

#endif
