// Holds the preprocessor of all arms to Clang's, which sees one configuration
// at a time, on random macros, conditionals and includes.
//
// Two things are left out, since ours is known to differ in them: unsigned
// numbers, and a macro that varies and has an operator with no brackets around
// it.

#include "model/verify/Parse.h"
#include "test/unit/Fixture.h"

#include <gmock/gmock.h>
#include <random>

namespace everyflag {
namespace {

class RandomDirectives : public testing::TestWithParam<unsigned> {
protected:
  /// Each arm has a name of its own, at which Clang has an error if it gets
  /// there.
  std::string block(unsigned Depth, bool MayInclude) {
    std::string Text = "int " + arm() + " = ;\n";
    for (unsigned Left = 2 + below(3); Left > 0; --Left) {
      const std::string Macro = pick({"M", "N"});
      const unsigned Kind = below(Depth == 0 ? 3 : 7);
      if (Kind == 0)
        Text += "#undef " + Macro + "\n";
      else if (Kind == 1 && MayInclude)
        Text += "#include \"" + pick({"once.h", "guarded.h"}) + "\"\n";
      else if (Kind < 3)
        Text += "#undef " + Macro + "\n#define " + Macro + " (" +
                expression(1, false) + ")\n";
      else
        Text += conditional(Depth - 1, MayInclude);
    }
    return Text;
  }

  unsigned Arms = 0;

private:
  unsigned below(size_t Bound) { return Random() % Bound; }
  std::string pick(std::initializer_list<const char *> Choices) {
    return Choices.begin()[below(Choices.size())];
  }
  std::string arm() { return "arm" + std::to_string(Arms++) + "_"; }

  /// The order in which operands are evaluated differs between compilers, so
  /// each random choice is a statement of its own.
  std::string expression(unsigned Depth, bool InTest) {
    const unsigned Kind = below(Depth == 0 ? 2 : 8);
    if (Kind == 0 && InTest)
      return "defined(" + pick({"A", "B", "M", "N"}) + ")";
    if (Kind < 2)
      return pick(
          {"A", "B", "C", "C", "M", "N", "0", "1", "3L", "0x10", "'a'"});
    std::string Text = expression(Depth - 1, InTest);
    if (Kind == 2)
      return pick({"!", "~", "- "}) + Text;
    if (Kind == 3)
      return pick({"(", "SAME(", "TWICE("}) + Text + ")";
    if (Kind == 4) {
      Text += " ? " + expression(Depth - 1, InTest);
      return Text + " : " + expression(Depth - 1, InTest);
    }
    Text += pick({" && ", " || ", " == ", " != ", " < ", " >= ", " + ", " - ",
                  " * ", " & ", " | ", " ^ "});
    return Text + expression(Depth - 1, InTest);
  }

  std::string test() {
    // What `defined` does in the argument of a macro is undefined.
    for (;;)
      if (std::string Text = expression(2, true);
          !llvm::StringRef(Text).contains("defined") ||
          !llvm::StringRef(Text).contains("E("))
        return Text;
  }

  std::string conditional(unsigned Depth, bool MayInclude) {
    std::string Text = below(4) == 0 ? pick({"#ifdef ", "#ifndef "}) : "#if ";
    Text += Text == "#if " ? test() : pick({"A", "B", "M", "N"});
    Text += "\n" + block(Depth, MayInclude);
    for (unsigned Left = below(3); Left > 0; --Left) {
      Text += "#elif " + test() + "\n";
      Text += block(Depth, MayInclude);
    }
    if (below(2) == 0)
      Text += "#else\n" + block(Depth, MayInclude);
    return Text + "#endif\n";
  }

  std::mt19937 Random{GetParam()};
};

constexpr const char *Build = R"(project(demo CXX)
option(A "" OFF)
option(B "" OFF)
set(C 0 CACHE STRING "")
set_property(CACHE C PROPERTY STRINGS 0 1 5)
add_executable(demo main.cpp)
target_compile_definitions(demo PRIVATE $<$<BOOL:${A}>:A> $<$<BOOL:${B}>:B=0> C=${C})
)";

TEST_P(RandomDirectives, TakeTheArmsThatClangTakes) {
  FileTexts Files{{"CMakeLists.txt", Build}};
  Files["once.h"] = "#pragma once\n" + block(1, false);
  Files["guarded.h"] =
      "#ifndef GUARDED_H\n#define GUARDED_H\n" + block(1, false) + "#endif\n";
  Files["main.cpp"] = "#define SAME(x) x\n#define TWICE(x) ((x) + (x))\n"
                      "#define M 1\n#define N 2\n" +
                      block(2, true) +
                      "#include \"once.h\"\n"
                      "#include \"guarded.h\"\n";
  Fixture Made(Files);
  SourceIndex &Index = Made.build().Index;
  ASSERT_EQ(Made.build().Model.Options.size(), 3U);

  for (unsigned Cell = 0; Cell < 12; ++Cell) {
    ParseInput Input;
    Input.Root = "/p";
    Input.Main = "/p/main.cpp";
    Input.Language = {"-x", "c++", "-nostdinc++"};
    for (const auto &[Name, Text] : Files)
      Input.Files["/p/" + Name] = Text;
    Configuration Values;
    for (const Option &O : Made.build().Model.Options) {
      const unsigned Choice =
          O.Name == "C" ? Cell / 4 : (Cell >> (O.Name == "B")) & 1;
      Values[O.Variables.front()] = Choice;
      if (O.Name == "C")
        Input.Arguments.push_back("-DC=" + O.Values[Choice]);
      else if (Choice == 1)
        Input.Arguments.emplace_back(O.Name == "A" ? "-DA" : "-DB=0");
    }

    std::set<std::string> Ours, Clangs;
    Evaluator Holds(Index.logic(), Values);
    for (unsigned Number = 0; Number < Arms; ++Number) {
      const std::string Name = "arm" + std::to_string(Number) + "_";
      for (const SourceFile *File : Made.project().Code.all())
        if (const size_t At = File->Text.find(Name);
            At != std::string::npos &&
            Holds(Index.compiled(File, File->armAt(At))))
          Ours.insert(Name);
    }
    Input.KeepsAll = true;
    for (const CompileError &E : parse(Input, "").Errors) {
      const llvm::StringRef Before =
          llvm::StringRef(Input.Files.at(E.File)).take_front(E.Offset);
      Clangs.insert(Before.rsplit("int ").second.rtrim(" =").str());
    }
    ASSERT_FALSE(Clangs.empty());
    ASSERT_EQ(Ours, Clangs) << llvm::join(Input.Arguments, " ") << "\n"
                            << Files["main.cpp"] << "// once.h\n"
                            << Files["once.h"] << "// guarded.h\n"
                            << Files["guarded.h"];
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomDirectives, testing::Range(0U, 60U));

} // namespace
} // namespace everyflag
