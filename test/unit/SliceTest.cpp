#include "model/verify/Parse.h"

#include <gmock/gmock.h>

namespace everyflag {
namespace {

using llvm::StringRef;

/// Asks about the declaration that has the word `asked`.
ParseInput inputWith(StringRef Text, Reach How = Reach::Body,
                     const char *Language = "c++") {
  ParseInput Input;
  Input.Root = "/project";
  Input.Main = "/project/main";
  Input.Language = {"-x", Language, "-nostdinc++",
                    StringRef(Language) == "c" ? "-std=gnu17" : "-std=gnu++20"};
  Input.Files[Input.Main] = "int first;\n" + Text.str();
  Input.Focus[{Input.Main, Input.Files[Input.Main].find("asked")}] = How;
  return Input;
}

std::vector<std::string> errorsOf(const ParseInput &Input) {
  const ParseResult Result = parse(Input, "");
  EXPECT_FALSE(Result.Crashed);
  std::vector<std::string> Messages;
  Messages.reserve(Result.Errors.size());
  for (const CompileError &E : Result.Errors)
    Messages.push_back(E.Message);
  return Messages;
}

/// The whole unit has one error, in a declaration that nothing needs. So a
/// slice with none has left that out, and has all the rest that it needs.
void expectSliceCompiles(StringRef Text, const char *Language = "c++") {
  ParseInput Input = inputWith(Text.str() + "\nint needless = missing;",
                               Reach::Body, Language);
  EXPECT_THAT(errorsOf(Input), testing::IsEmpty()) << Text.str();
  Input.WithBodies.insert(Input.Main);
  EXPECT_THAT(errorsOf(Input), testing::SizeIs(1)) << Text.str();
}

TEST(Slice, KeepsEachFormOfDeclaration) {
  for (const char *Text : {
           "int a, *b = &a, c[2]{1, 2}; int asked() { return c[0] + *b; }",
           "typedef int (*Hook)(int); int (max)(int); Hook asked() { return "
           "max; }",
           "typedef struct { int n; } Plain, *Handle; int asked(Handle h) { "
           "return h->n; }",
           "enum { One, Two = One + 1 }; enum class E { X }; int asked() { "
           "return Two + int(E::X); }",
           "namespace a::b { inline namespace v { int f(); } } namespace c = "
           "a::b; using c::f; int asked() { return f(); }",
           "namespace a { int n; } using namespace a; extern \"C\" { int f(); "
           "} int asked() { return n + f(); }",
           "struct Late *make(); Late *asked() { return nullptr; }",
           "template <class T, class U = int> struct P; template <class T, "
           "class U> struct P {}; P<char> asked;",
           "#define MAKE(x) int get_##x();\nMAKE(a) MAKE(b) int asked() { "
           "return get_b(); }",
           "struct S { S(); int a, b; }; S::S() : a{1}, b(2) {} int after(); "
           "int asked() { return after() + S().b; }",
           "template <int N, bool = N < 3> int f() { return N; } int g(); int "
           "asked() { return f<1>() + g(); }",
           "template <class T> requires requires(T t) { t + t; } T f(T t) { "
           "return t; } int asked() { return f(1); }",
           "void f() try { } catch (int) { } catch (...) { } int g(); int "
           "asked() { f(); return g(); }",
           "int count __attribute__((unused)); auto twice = [](int n) { return "
           "count + n; }; int asked() { return twice(1); }",
       })
    expectSliceCompiles(Text);
}

TEST(Slice, KeepsWhatIsFoundWithoutItsName) {
  for (const char *Text : {
           "namespace n { struct V {}; V operator+(V, V); } n::V asked(n::V v) "
           "{ return v + v; }",
           "struct V { operator int() const; int operator()(int); }; int "
           "asked(V v) { return v + v(1); }",
           "struct V { friend bool operator==(V, V) { return true; } }; bool "
           "asked(V v) { return v == v; }",
           "struct R { int *begin(); int *end(); }; void asked(R r) { for (int "
           "n : r) {} }",
           "struct Pair { int a, b; }; int asked() { auto [x, y] = Pair{1, 2}; "
           "return x + y; }",
           "template <class> struct T; template <> struct T<int> { int n; }; "
           "int asked(T<int> t) { return t.n; }",
           "struct B { virtual int f() = 0; }; struct D : B { int f(); }; void "
           "asked() { D d; }",
           "template <class T> struct W { template <class U> W(U); }; W(int) "
           "-> W<long>; void asked() { W w(1); }",
           "long operator\"\"_k(unsigned long long); long asked() { return "
           "4_k; }",
           "int helper(); auto deduced() { return helper(); } int asked() { "
           "return deduced(); }",
           "constexpr int two() { return 2; } constexpr int four() { return "
           "two() * 2; } int asked[four()];",
       })
    expectSliceCompiles(Text);
}

TEST(Slice, KeepsTheNestedTypesOfC) {
  expectSliceCompiles(
      "struct outer { struct inner { int n; } i; enum { RED } colour; };\n"
      "int asked(struct inner *p) { return p->n + RED; }",
      "c");
}

TEST(Slice, LeavesOutMembersAndBodiesThatNothingNeeds) {
  EXPECT_THAT(errorsOf(inputWith("struct S { S(); Missing field; void "
                                 "idle(Missing); using Alias = Missing;\n"
                                 "  int used() { return missing; } };\n"
                                 "struct Other { int used(Missing); }; int "
                                 "Other::used(Missing) { return 0; }\n"
                                 "int asked(S &s) { return s.used(); }")),
              testing::IsEmpty());
}

TEST(Slice, ShowsTheErrorsOfWhatIsAskedAbout) {
  EXPECT_THAT(
      errorsOf(inputWith("struct S { S(); int size(); };\n"
                         "int asked(S s) { return s.size(1) + s.count; }")),
      testing::SizeIs(2));
}

TEST(Slice, InstantiatesATemplateOnlyOnRequest) {
  const StringRef Text =
      "template <class T> int inner(T asked) { return asked.size; }\n"
      "template <class T> int outer(T t) { return inner(t); }\n"
      "int user() { return outer(1); }\n"
      "int usersUser() { return user() + missing; }";
  EXPECT_THAT(errorsOf(inputWith(Text)), testing::IsEmpty());
  EXPECT_THAT(errorsOf(inputWith(Text, Reach::Instantiators)),
              testing::ElementsAre(testing::HasSubstr("not a structure")));
}

TEST(Slice, FollowsUsersUpToCodeThatIsAlwaysEmitted) {
  EXPECT_THAT(errorsOf(inputWith("inline int asked() { return 1; }\n"
                                 "static int local() { return asked(); }\n"
                                 "int emitted() { return local() + reached; }\n"
                                 "int caller() { return emitted() + beyond; }",
                                 Reach::Emitters)),
              testing::ElementsAre(testing::HasSubstr("reached")));
}

TEST(Slice, IsTheWholeUnitIfBracketsDoNotBalance) {
  EXPECT_THAT(errorsOf(inputWith(
                  "int needless = missing; namespace open { int asked;")),
              testing::Contains(testing::HasSubstr("missing")));
}

TEST(Slice, SaysWhatItLeftOut) {
  const ParseInput Input = inputWith("int idle; int asked;");
  EXPECT_THAT(parse(Input, "").LeftOut.at(Input.Main),
              testing::ElementsAre(testing::Pair(11, 19)));
}

} // namespace
} // namespace everyflag
