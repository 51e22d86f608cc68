#include "checks/Context.h"
#include "checks/Repairs.h"

namespace everyflag {
namespace {

constexpr Exemption WordMeansOff{"word-means-off",
                                 "The macro is a word such as OFF or NO, so "
                                 "reading it as 0 gives the intended result."};

bool isEmpty(const Macro &M) {
  return !M.IsFunction && !M.Value && M.Body.empty();
}

/// A string, or a number with a point in it.
bool isNotInteger(const Macro &M) {
  return !M.IsFunction && M.Body.size() == 1 &&
         (M.Body[0].is(tok::string_literal) ||
          (M.Body[0].is(tok::numeric_constant) &&
           M.Body[0].text().contains('.')));
}

bool meansOff(llvm::StringRef Word) {
  return llvm::is_contained({"off", "false", "no", "n", "none"}, Word.lower());
}

Cond holeIn(const Visit &V, uint32_t Arm) {
  const auto It = llvm::find_if(
      V.Holes, [&](const auto &Hole) { return Hole.first == Arm; });
  return It == V.Holes.end() ? Never : It->second;
}

bool meansOnIfDefined(IndexedBuild &Build, const SourceFile &File,
                      size_t Index) {
  return llvm::all_of(Build.Index.visitsOf(&File), [&](const Visit *V) {
    return !V->Tested[Index] || V->Tested[Index]
                                    ->where([](const Macro &M) {
                                      return !isEmpty(M) && !M.isWord("1");
                                    })
                                    .isFalse();
  });
}

void checkTest(Context &C, IndexedBuild &Build, const SourceFile &File,
               size_t Index) {
  const MacroTest &Test = File.Tests[Index];
  const auto IsWord = [&](const Macro &M) {
    return M.Body.size() == 1 && Build.Index.Scope.isBareWord(M.Body[0].Word);
  };
  const auto IsMisreadWord = [&](const Macro &M) {
    return IsWord(M) && !meansOff(M.Body[0].text());
  };
  auto Proof =
      findEvidence(Build, Build.compiling(), File, [&](const Visit &V) {
        const MacroState *State = V.Tested[Index];
        if (!State)
          return Never;
        Cond Bad = (State->where(isEmpty) & holeIn(V, Test.Arm)) |
                   State->where(IsMisreadWord);
        if (llvm::is_contained(V.NotUnderstood, Test.Arm))
          Bad |= State->where(isNotInteger);
        return Bad.isFalse() ? Never : Bad & V.evaluated(Test.Arm);
      });
  if (!Proof) {
    const auto WhereWord = [&](const Visit &V) {
      return V.Tested[Index]
                 ? V.Tested[Index]->where(IsWord) & V.evaluated(Test.Arm)
                 : Never;
    };
    if (C.isWatched(File) &&
        findEvidence(Build, Build.compiling(), File, WhereWord))
      C.drop(
          {File, Test.At, "'" + Test.At.text() + "' is a word, not a number"},
          WordMeansOff);
    return;
  }
  const Macro &Meaning = *Proof->meaning(*Proof->In->Tested[Index]);
  const std::string Word = Test.At.text().str();
  std::string Message = "'" + Word + "' is ";
  if (isEmpty(Meaning))
    Message += "empty " + Proof->phrase() +
               ", which is a syntax error here; test 'defined(" + Word + ")'";
  else
    Message += spell(Meaning.Body) + " " + Proof->phrase() +
               (isNotInteger(Meaning) ? ", which is not an integer"
                                      : ", which counts as 0 here") +
               "; define it as a number";
  if (llvm::any_of(Build.Model.Options, [&](const Option &O) {
        return !O.Declared && O.Name == Word && spell(Meaning.Body) == "ON";
      }))
    Proof->Caveat = "the build does not offer that value";
  Finding &F = C.report(*Proof, {File, Test.At}, Message);
  noteDefinition(F, Meaning, "defined here");
  // A test that --fix cannot mend is mended at the definition, with all others.
  const bool IsFixable = meansOnIfDefined(Build, File, Index);
  F.Shares = {"value of " + Word, IsFixable ? FewFindings : 1};
  if (IsFixable)
    F.Fix = testDefined(File, Test);
}

void run(Context &C) {
  C.forEachFile([&](IndexedBuild &Build, const SourceFile &File) {
    for (const auto [Index, Test] : llvm::enumerate(File.Tests))
      if (!Test.ByDefined)
        checkTest(C, Build, File, Index);
  });
}

const Registration Registered({
    .Id = "guard-bad-value",
    .Finds = "#if X where X can be empty, or a word such as ON",
    .Details = R"(
#if needs an integer. A plain #cmakedefine leaves its macro empty, which is a
syntax error in just the configurations that turn it on. -DX=${X} passes the
word ON, which the preprocessor reads as 0, so the feature silently stays off.
Use #cmakedefine01 or $<BOOL:...>, or test with defined().

`#if X + 0` is valid even where X is empty, so it is not reported.
)",
    .Bad = R"(
// config.h.in has: #cmakedefine USE_LOG
#if USE_LOG
)",
    .Good = R"(
#ifdef USE_LOG
)",
    .Run = run,
    .Exemptions = {&WordMeansOff},
});

} // namespace
} // namespace everyflag
