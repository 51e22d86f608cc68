// cmake_language(DEFER): calls that wait for the end of a folder.

#include "model/build/cmake/Commands.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using llvm::StringRef;

namespace everyflag::cmake {

void Interpreter::defer(const Command &C) {
  // What follows the name of the command is expanded only when it runs.
  const llvm::ArrayRef<Argument> All = C.Arguments;
  const size_t Options =
      All.take_until([](const Argument &A) { return A.Text == "CALL"; }).size();
  const size_t Expanded = std::min(Options + 2, All.size());
  forEachCase(expand(All.slice(1, Expanded - 1)), [&](Words Args) {
    const std::string Folder =
        absolute(after(Args, "DIRECTORY"), sourceFolder());
    const auto Open = llvm::reverse(Deferred);
    const auto Owner = llvm::find_if(Open, [&](const auto &Each) {
      return Each.first->Source == Folder || Each.first->Binary == Folder;
    });
    if (Owner == Open.end())
      return R.skip("the folder that this call is deferred to is not one that "
                    "is being read",
                    Facts::BuildCode);
    std::deque<DeferredCall> &Waiting = Owner->second;
    const auto From = [&](StringRef Keyword) {
      return Args.drop_until([&](StringRef Word) { return Word == Keyword; });
    };

    if (const Words Call = From("CALL"); Call.size() > 1) {
      std::string Id = after(Args, "ID").str();
      if (Id.empty())
        Id = "__" + std::to_string(GeneratedIds++);
      if (const StringRef Name = after(Args, "ID_VAR"); !Name.empty())
        Vars.set(Name, Id);
      Command Later{StringRef(Call[1]).lower(), {}, C.Line};
      for (const std::string &Word : Call.drop_front(2))
        Later.Arguments.push_back({Argument::Bracket, Word});
      llvm::append_range(Later.Arguments, All.drop_front(Expanded));
      Waiting.push_back(
          {R.Path, Id, R.Here.File, std::move(Later),
           MacroArguments ? std::optional(*MacroArguments) : std::nullopt});
    } else if (const Words Ids = From("CANCEL_CALL"); !Ids.empty()) {
      for (DeferredCall &Each : Waiting)
        if (llvm::is_contained(Ids.drop_front(), Each.Id))
          Each.When = Each.When - R.Path;
    } else if (const Words List = From("GET_CALL_IDS"); List.size() == 2) {
      Value Result;
      for (const DeferredCall &Each : Waiting)
        Result.push_back({Each.When, Each.Id});
      Vars.set(List[1], R.narrow(Result));
    } else if (const Words Get = From("GET_CALL"); Get.size() == 3) {
      Value Result;
      Cond Earlier = Never;
      for (const DeferredCall &Each : Waiting) {
        if (Each.Id != Get[1])
          continue;
        Result.push_back({Each.When - Earlier, Each.Call.Name});
        for (const Argument &A : Each.Call.Arguments)
          Result.push_back({Each.When - Earlier, A.Text});
        Earlier |= Each.When;
      }
      Vars.set(Get[2], R.narrow(Result));
    } else {
      R.skip("this form of cmake_language() is not read", Facts::BuildCode);
    }
  });
}

void Interpreter::runDeferred() {
  // A call may defer further ones, or cancel those behind it.
  std::deque<DeferredCall> &Waiting = Deferred.back().second;
  while (!Waiting.empty() && R.step()) {
    const DeferredCall Next = std::move(Waiting.front());
    Waiting.pop_front();
    const llvm::SaveAndRestore Where(R.Here, Place{Next.File});
    const llvm::SaveAndRestore Fresh(Exits, ExitConditions());
    const llvm::SaveAndRestore Textual(MacroArguments,
                                       Next.OfMacro ? &*Next.OfMacro : nullptr);
    when(Next.When, [&] { run(Next.Call); });
  }
}

} // namespace everyflag::cmake
