#include "model/device/MadeOnce.h"

namespace everyflag {
namespace {

/// What the vendor's call \p Work makes, unless that is memory.
std::optional<Resource> madeBy(const CallGraph &Calls, const Routine &In,
                               const DeviceWork &Work) {
  const ApiRole Api = roleOf(In.at(Work.Position).text());
  return Api.Does == Role::Make && Api.Makes != Resource::Memory &&
                 !Calls.isSelectedAt(In, Work.Position)
             ? std::optional(Api.Makes)
             : std::nullopt;
}

/// The `static` or `thread_local` of a variable that is no collection.
std::optional<uint32_t> startOfStatic(const Routine &In,
                                      const Declaration &Variable) {
  const llvm::ArrayRef<Token> Lead = In.File->leadUpTo(Variable.Position);
  const auto Collects = [](const Token &T) {
    return T.text().ends_with("map") ||
           llvm::is_contained({"vector", "array", "deque"}, T.text());
  };
  if (Variable.Position < In.Close || Lead.empty() ||
      !Lead.front().is(tok::kw_static, tok::kw_thread_local) ||
      llvm::any_of(Lead, Collects) ||
      In.at(Variable.Position + 1).is(tok::l_square))
    return std::nullopt;
  return Variable.Position - Lead.size();
}

std::optional<KeptResource> keptIn(const CallGraph &Calls, const Routine &In,
                                   const Declaration &Variable) {
  const std::optional<uint32_t> Start = startOfStatic(In, Variable);
  if (!Start)
    return std::nullopt;
  const uint32_t End = In.endOfStatement(Variable.Position);
  for (const DeviceWork &Work : Calls.eventsOf(In).Work) {
    const uint32_t P = Work.Position;
    const bool Initialises = *Start <= P && P < End;
    const bool Fills = !Work.Callee && In.at(P + 2).is(tok::amp) &&
                       In.variableAt(P + 3) == &Variable &&
                       In.at(P + 4).is(tok::comma, tok::r_paren);
    if ((!Initialises && !Fills) || Calls.isSelectedAt(In, P))
      continue;
    const Routine &Maker = Work.Callee ? *Work.Callee : In;
    for (const DeviceWork &Inner :
         Work.Callee ? llvm::ArrayRef(Calls.eventsOf(Maker).Work) : Work)
      if (const auto Kind = madeBy(Calls, Maker, Inner))
        return KeptResource{*Kind, Variable.Word, In.place(Variable.Position),
                            Maker.place(Inner.Position)};
  }
  return std::nullopt;
}

/// A stream of any device will do for copies.
bool launchesIn(const CallGraph &Calls, const SourceFile &File) {
  return llvm::any_of(Calls.Code.all(), [&](const Routine &Each) {
    return Each.File == &File &&
           llvm::any_of(Calls.eventsOf(Each).Work, [](const DeviceWork &Work) {
             return Work.Needs == Reliance::Launch;
           });
  });
}

} // namespace

std::vector<KeptResource> findKeptResources(CallGraph &Calls) {
  std::vector<KeptResource> Result;
  for (const Routine &In : Calls.Code.all())
    if (!In.IsClient && !Calls.eventsOf(In).Work.empty())
      for (const Declaration &Variable : In.variables())
        if (const auto Found = keptIn(Calls, In, Variable);
            Found &&
            (Found->Kind != Resource::Stream || launchesIn(Calls, *In.File)))
          Result.push_back(*Found);
  return Result;
}

} // namespace everyflag
