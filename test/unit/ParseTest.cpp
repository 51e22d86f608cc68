#include "model/verify/Parse.h"

#include <gmock/gmock.h>

namespace everyflag {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

ParseInput inputWith(llvm::StringRef Text) {
  ParseInput Input;
  Input.Root = "/project";
  Input.Main = "/project/main.cpp";
  Input.Language = {"-x", "c++", "-nostdinc++"};
  Input.Files[Input.Main] = Text;
  Input.WithBodies.insert(Input.Main);
  return Input;
}

/// Of the last place that has \p Word, or else \p Macro.
NameFate fateOf(llvm::StringRef Text, llvm::StringRef Word,
                llvm::StringRef Macro = "") {
  ParseInput Input = inputWith(Text);
  const WatchedName Watched{
      Input.Main,
      static_cast<uint32_t>(Text.rfind(Macro.empty() ? Word : Macro)),
      Word.str()};
  Input.Watched.insert(Watched);
  return parse(Input, "").Fates.at(Watched);
}

TEST(NameFate, ResolvedInEveryKindOfUse) {
  for (const char *Text :
       {"int name; int f() { return name; }",
        "struct S { int name; }; int f(S s) { return s.name; }",
        "struct name {}; name *p;",
        "template <class> struct name {}; name<int> *p;",
        "namespace name { int n; } int m = name::n;",
        "struct S { int name; S() : name(0) {} };",
        "struct S { int name; }; S s{.name = 1};",
        "#define name 1\nint n = name;",
        ("template <class T> int f(T t); struct S { int name; };\n"
         "template <class T> int f(T t) { return t.name; } int n = f(S());")})
    EXPECT_EQ(fateOf(Text, "name"), NameFate::Resolved) << Text;
}

TEST(NameFate, FollowsAMacroToItsBody) {
  EXPECT_EQ(fateOf("int name;\n#define GET name\nint n = GET;", "name", "GET"),
            NameFate::Resolved);
}

TEST(NameFate, DroppedByAMacro) {
  EXPECT_EQ(fateOf("#define LOG(x)\nvoid f() { LOG(name); }", "name"),
            NameFate::Dropped);
}

TEST(NameFate, DependentWithoutAnInstance) {
  EXPECT_EQ(fateOf("template <class T> int f(T t) { return t.name; }", "name"),
            NameFate::Dependent);
}

TEST(NameFate, LostWithTheClassAroundIt) {
  EXPECT_EQ(fateOf("int Mesh;\n"
                   "template <class> class Mesh { int f() { return name; } };",
                   "name"),
            NameFate::Lost);
}

TEST(NameFate, UnseenInAnArmThatIsOff) {
  EXPECT_EQ(fateOf("#if 0\nint n = name;\n#endif\n", "name"), NameFate::Unseen);
}

TEST(CompileError, HasItsKindAndNames) {
  const std::vector<CompileError> Errors =
      parse(
          inputWith("int a = absent; int a; void f(int); void g() { f(); } }"),
          "")
          .Errors;
  ASSERT_EQ(Errors.size(), 4U);
  EXPECT_EQ(Errors[0].Kind, ErrorKind::Undeclared);
  EXPECT_THAT(Errors[0].Names, ElementsAre("absent"));
  EXPECT_EQ(Errors[1].Kind, ErrorKind::Redeclared);
  EXPECT_EQ(Errors[2].Kind, ErrorKind::WrongArity);
  EXPECT_EQ(Errors[3].Kind, ErrorKind::UnbalancedBrace);
}

TEST(StandInTypes, KeepDeclarationsValid) {
  ParseInput Input = inputWith("struct Ring { Comm comm; }; int size(Comm);");
  Input.StandInTypes = {"Comm"};
  EXPECT_THAT(parse(Input, "").Errors, IsEmpty());
}

TEST(StandInTypes, TaintOnlyTheErrorsThatInvolveThem) {
  ParseInput Input = inputWith("int size(Comm c) { return c.ranks; }\n"
                               "int a = size(0);\n"
                               "int b = size();\n");
  Input.StandInTypes = {"Comm"};
  const std::vector<CompileError> Errors = parse(Input, "").Errors;
  ASSERT_EQ(Errors.size(), 3U);
  EXPECT_TRUE(Errors[0].IsTainted);
  EXPECT_TRUE(Errors[1].IsTainted);
  EXPECT_FALSE(Errors[2].IsTainted);
}

} // namespace
} // namespace everyflag
