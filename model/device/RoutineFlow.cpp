#include "model/device/RoutineFlow.h"

namespace everyflag {

Inputs inputsOf(const Routine &In, uint32_t Begin, uint32_t End) {
  Inputs Result;
  const auto Add = [&](uint32_t From, uint32_t To) {
    for (uint32_t P = From; P < To; ++P) {
      if (!In.at(P).is(tok::identifier, tok::kw_this) ||
          In.at(P - 1).is(tok::period, tok::arrow))
        continue;
      if (const Declaration *D = In.variableAt(P))
        Result.Variables.insert(D);
      else
        Result.UsesOuter = true;
    }
  };
  Add(Begin, End);
  // The list grows on the way.
  for (size_t Next = 0; Next < Result.Variables.size();)
    if (const uint32_t P = Result.Variables[Next++]->Position; P > In.Close)
      Add(P + 1, In.endOfStatement(P));
  return Result;
}

std::vector<CountedLoop> loopsOf(const Routine &In) {
  std::vector<CountedLoop> Result;
  for (uint32_t P = In.Close; P < In.Extent.End; ++P) {
    if (!In.at(P).is(tok::kw_for))
      continue;
    const uint32_t Close = In.closer(P + 1), First = In.endOfStatement(P + 2);
    const bool IsOverRange = First == Close;
    // The name before the `:`, or the one that the test starts with.
    uint32_t Counter = IsOverRange ? P + 2 : First + 1;
    while (IsOverRange && Counter < Close && !In.at(Counter + 1).is(tok::colon))
      ++Counter;
    const Declaration *Variable =
        Counter < Close ? In.variableAt(Counter) : nullptr;
    if (!Variable)
      continue;
    const uint32_t Body = Close + 1;
    CountedLoop Loop{Variable, nullptr, IsOverRange, Body,
                     In.at(Body).is(tok::l_brace) ? In.closer(Body)
                                                  : In.endOfStatement(Body)};
    for (uint32_t Q = Counter + 1, End = In.endOfStatement(Counter); Q < End;
         ++Q)
      if (In.at(Q).is(tok::identifier) && In.at(Q).text() != "size")
        Loop.Bound = In.at(Q).Word;
    Result.push_back(Loop);
  }
  return Result;
}

} // namespace everyflag
