// Walks from goals through rules to the recipes that they run.

#include "model/build/make/Reader.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SaveAndRestore.h"

using llvm::StringRef;
namespace path = llvm::sys::path;

namespace everyflag::make {
namespace {

/// The target-specific assignments in force, by index, and where they are.
using Inherited = std::map<size_t, Cond>;

/// First finds where each target is needed, and only then reads its recipe, so
/// that a file which many goals share is one unit.
class Walk {
public:
  explicit Walk(Reader &M) : M(M), R(M.R) {
    SearchPath = M.Graph.SearchPath;
    llvm::append_range(SearchPath, M.valueOf("VPATH"));
    SearchPath = R.split(SearchPath, ":");
  }

  /// Returns whether some source is now needed where it was not before.
  bool need(StringRef Target, Cond When, const Inherited &Outer = {}) {
    Node &N = nodeFor(normalName(Target));
    for (const auto &[Assignment, Where] : Outer)
      N.Assignments[Assignment] |= Where & When;
    if (!R.possible(When - N.Needed))
      return false;
    N.Needed |= When;
    const Inherited Inner = N.Assignments;
    bool Compiles = false;
    for (const Rule &Each : N.Applicable)
      for (const Value *List : {&Each.Prerequisites, &Each.OrderOnly})
        for (const Element &E : *List) {
          Compiles |= !Each.Commands->empty() && isSource(E.Text);
          Compiles |= need(E.Text, When & Each.When & E.When, Inner);
        }
    return Compiles || llvm::any_of(N.Applicable, [](const Rule &Each) {
             return llvm::any_of(*Each.Commands, [](const RecipeLine &Line) {
               return StringRef(Line.Text).contains("MAKE") &&
                      !StringRef(Line.Text).contains("clean");
             });
           });
  }

  void runRecipes() {
    // A source or a header has to be written before the recipes that read it.
    for (const bool Written : {true, false})
      for (const auto &[Target, N] : Nodes)
        for (const Rule &Each : N.Applicable)
          if (!Each.Commands->empty() &&
              Written == (fileTypeOf(Target) != FileType::Other))
            M.when(N.Needed & Each.When, [&] { runRecipe(Target, N, Each); });
  }

private:
  struct Node {
    Cond Needed = Never;
    std::vector<Rule> Applicable;
    Inherited Assignments;
  };

  static bool isSource(StringRef Name) {
    return fileTypeOf(Name) != FileType::Other &&
           fileTypeOf(Name) != FileType::Header;
  }

  /// The file's name as a recipe gets it; empty if there is no such file.
  std::string search(StringRef Name) {
    if (!R.Files.locate(joinPath(M.Folder, Name)).empty())
      return Name.str();
    for (const Element &Folder : SearchPath)
      if (std::string Path = Folder.Text + "/" + Name.str();
          !R.Files.locate(joinPath(M.Folder, Path)).empty())
        return Path;
    return "";
  }

  std::optional<Rule> instantiate(const Rule &Pattern, StringRef Target) {
    const std::string Shape = normalName(Pattern.Target);
    // A pattern without a slash is matched against the file's name alone.
    const StringRef Name =
        StringRef(Shape).contains('/') ? Target : path::filename(Target);
    const std::string Folder = Target.drop_back(Name.size()).str();
    const auto Stem = matchPattern(Shape, Name);
    if (!Stem || Stem->empty() || Pattern.Commands->empty() ||
        (Shape == "%" && path::has_extension(Target)))
      return std::nullopt;
    Rule Result = Pattern;
    Result.Stem = Folder + Stem->str();
    Result.Prerequisites =
        transform(Pattern.Prerequisites, [&](StringRef Text) {
          return Text.contains('%') ? Folder + fillPattern(Text, *Stem)
                                    : Text.str();
        });
    return Result;
  }

  bool oughtToExist(StringRef Name) {
    return Symbols::in(Name) || M.Graph.Explicit.contains(normalName(Name)) ||
           !search(Name).empty() ||
           !isWithin(R.Files.root(), joinPath(M.Folder, Name));
  }

  Cond canBeMade(StringRef Name, unsigned Chain) {
    if (oughtToExist(Name))
      return Always;
    Cond Result = Never;
    for (const Rule &Pattern : M.Graph.Patterns) {
      const auto Made = Pattern.BuiltIn
                            ? std::nullopt
                            : instantiate(Pattern, normalName(Name));
      if (Made && Chain > 0)
        Result |= applies(*Made, Chain - 1);
      else if (Made && llvm::all_of(Made->Prerequisites, [&](const Element &E) {
                 return !search(E.Text).empty() ||
                        llvm::any_of(M.Graph.Patterns, [&](const Rule &Next) {
                          return !Next.BuiltIn && &Next != &Pattern &&
                                 instantiate(Next, normalName(E.Text));
                        });
               }))
        R.skip("the chain of pattern rules through " + Name +
                   " is too long to follow",
               Facts::Sources, Limit::PatternChain);
    }
    return Result;
  }

  Cond applies(const Rule &Made, unsigned Chain) {
    // Headers often come from a step that the rules do not show.
    return Made.When - anyElement(Made.Prerequisites, [&](StringRef Name) {
             return fileTypeOf(Name) == FileType::Header
                        ? Never
                        : !canBeMade(Name, Chain);
           });
  }

  Node &nodeFor(const std::string &Target) {
    const auto [It, New] = Nodes.try_emplace(Target);
    Node &N = It->second;
    if (!New)
      return N;
    Cond HasRecipe = Never;
    if (const auto Found = M.Graph.Explicit.find(Target);
        Found != M.Graph.Explicit.end())
      N.Applicable = Found->second;
    for (const Rule &Each : N.Applicable)
      HasRecipe |= Each.Commands->empty() ? Never : Each.When;
    std::vector<Rule> Matching;
    for (const Rule &Pattern : M.Graph.Patterns)
      if (auto Made =
              HasRecipe.isTrue() ? std::nullopt : instantiate(Pattern, Target))
        Matching.push_back(std::move(*Made));
    // A rule that needs no other one wins, then the shortest stem, and then the
    // makefile's first rule.
    const auto RankOf = [&](const Rule &Made) {
      return std::tuple(llvm::any_of(Made.Prerequisites,
                                     [&](const Element &E) {
                                       return fileTypeOf(E.Text) !=
                                                  FileType::Header &&
                                              !oughtToExist(E.Text);
                                     }),
                        Made.Stem.size(), Made.BuiltIn);
    };
    llvm::stable_sort(Matching, [&](const Rule &A, const Rule &B) {
      return RankOf(A) < RankOf(B);
    });
    for (Rule &Made : Matching) {
      if (HasRecipe.isTrue())
        break;
      Made.When =
          R.simplify(applies(Made, limit(Limit::PatternChain)) - HasRecipe);
      HasRecipe |= Made.When;
      if (!Made.When.isFalse())
        N.Applicable.push_back(std::move(Made));
    }
    for (const auto [Index, A] : llvm::enumerate(M.Graph.Assignments))
      if (matchPattern(normalName(A.Pattern), Target))
        N.Assignments[Index] = A.When;
    return N;
  }

  void runRecipe(StringRef Target, const Node &N, const Rule &Chosen) {
    Value Inputs = Chosen.Prerequisites;
    for (const Rule &Each : N.Applicable)
      if (&Each != &Chosen)
        appendUnder(Inputs, Each.Prerequisites, Each.When);
    Inputs = transform(R.narrow(Inputs), [&](StringRef Name) {
      const std::string Found = search(Name);
      return Found.empty() ? Name.str() : Found;
    });
    std::vector<std::pair<std::string, std::optional<MakeVariable>>> Saved;
    const auto Bind = [&](const std::string &Name, const Value &Words) {
      Saved.emplace_back(Name, M.Vars.bind(Name, Words));
    };
    for (const auto &[Name, Words] :
         {std::pair<std::string, Value>{"@", literal(Target)},
          {"*", literal(Chosen.Stem)},
          {"<", R.slice(Inputs, 0, 1)},
          {"^", mergeEqual(Inputs)},
          {"+", Inputs},
          {"?", Inputs}}) {
      Bind(Name, Words);
      Bind(Name + "D", transform(Words, [](StringRef W) {
             return path::has_parent_path(W) ? path::parent_path(W).str() : ".";
           }));
      Bind(Name + "F", transform(Words, [](StringRef W) {
             return path::filename(W).str();
           }));
    }
    for (const auto &[Index, When] : N.Assignments) {
      const TargetAssignment &A = M.Graph.Assignments[Index];
      Saved.emplace_back(A.Name, M.Vars.find(A.Name, false));
      // A target's own assignment counts even after an `override`.
      M.Vars.All[A.Name].Overridden = Never;
      M.assign({{When, A.Name}}, A.Operator, A.Text, false);
    }
    for (const RecipeLine &Line : *Chosen.Commands)
      M.when(Line.When, [&] {
        const llvm::SaveAndRestore Where(R.Here, Line.Where);
        readCommands(M, Target, M.expand(Line.Text));
      });
    for (auto &[Name, Old] : llvm::reverse(Saved))
      M.Vars.restore(Name, std::move(Old));
  }

  Reader &M;
  Reading &R;
  Value SearchPath;
  std::map<std::string, Node> Nodes;
};

} // namespace

static Value defaultGoal(Reader &M) {
  Value Goal = M.valueOf(".DEFAULT_GOAL");
  appendUnder(Goal, M.Graph.DefaultGoal, !present(Goal));
  return Goal;
}

void makeGoals(Reader &M, const Value &Goals) {
  Value All = Goals;
  appendUnder(All, defaultGoal(M), !present(Goals));
  Walk W(M);
  for (const Element &Goal : All)
    W.need(Goal.Text, Goal.When);
  W.runRecipes();
}

std::vector<std::string> findOtherGoals(Reader &M) {
  Walk W(M);
  for (const Element &Goal : defaultGoal(M))
    W.need(Goal.Text, Goal.When);
  // Targets that nothing depends on come first: they cover the most.
  llvm::StringSet<> Inner;
  for (const auto &[Target, Rules] : M.Graph.Explicit)
    for (const Rule &Each : Target.front() == '.' ? std::vector<Rule>() : Rules)
      for (const Element &E : Each.Prerequisites)
        Inner.insert(normalName(E.Text));
  std::vector<std::string> Goals;
  for (const bool WantInner : {false, true})
    for (const auto &[Target, Rules] : M.Graph.Explicit) {
      const bool Special =
          Target.front() == '.' && !StringRef(Target).contains('/');
      if (Inner.contains(Target) == WantInner &&
          Goals.size() <= limit(Limit::MakeGoals) && !Special &&
          !Symbols::in(Target) &&
          !llvm::is_contained({".o", ".d", ".obj"}, path::extension(Target)) &&
          fileTypeOf(Target) == FileType::Other && W.need(Target, Always))
        Goals.push_back(Target);
    }
  W.runRecipes();
  return Goals;
}

} // namespace everyflag::make
