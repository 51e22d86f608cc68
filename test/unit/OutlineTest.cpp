#include "model/index/Outline.h"
#include "llvm/ADT/StringExtras.h"
#include <gmock/gmock.h>

namespace everyflag {
namespace {

/// The declared names in order: `Owner::name`, or `(name)` for a local.
std::string declared(const std::string &Code) {
  Tokenizer Words;
  const SourceFile File(Words, "a.cpp", Code);
  std::vector<std::string> Result;
  for (const Declaration &D : outlineOf(File).Declarations) {
    const std::string Word = D.Word->getName().str();
    if (D.In == Scope::Local)
      Result.push_back("(" + Word + ")");
    else
      Result.push_back(D.Owner ? D.Owner->getName().str() + "::" + Word : Word);
  }
  return llvm::join(Result, " ");
}

TEST(Outline, VariablesAndFunctions) {
  EXPECT_EQ(
      declared("static const int a = b * c, *d[2]; std::map<int, X> e{f};"),
      "a d e");
  EXPECT_EQ(declared("API int f(const T &x, int y = g(z)) noexcept { long k = "
                     "x * y; h(k); }"),
            "f (x) (y) (k)");
  EXPECT_EQ(declared("typedef void (*Callback)(int); using Alias = Other; "
                     "using ns::name;"),
            "Callback Alias name");
}

TEST(Outline, ClassesAndEnumerations) {
  EXPECT_EQ(declared("namespace n { class API C final : public B<int> { "
                     "public: C(int v) : m(v) {} int m; }; }"),
            "n::C (v) C::m");
  EXPECT_EQ(declared("enum class E : int { A = X, B }; enum { P };"),
            "E E::A E::B P");
  EXPECT_EQ(declared("template <class T, int N> struct S { T get() const; }; "
                     "template <> struct S<int, 1>;"),
            "(T) (N) S S::get");
  EXPECT_EQ(declared("void C::run(int n) { m = n; }"), "(n)");
}

TEST(Outline, Statements) {
  EXPECT_EQ(declared("void f() { for (auto &[k, v] : m) if (int r = g(k)) "
                     "return; else x = 1; }"),
            "f (k) (v) (r)");
  EXPECT_EQ(declared("void f() { run([&](int i) { auto j = i; }); done: "
                     "CHECK(a < b) int c; }"),
            "f (i) (j) (c)");
  EXPECT_EQ(declared("TEST(Suite, Name) { int x; } int y;"), "(x) y");
}

TEST(Outline, ArmsThatShareABody) {
  EXPECT_EQ(declared("#if A\nvoid f(int x) {\n#else\nvoid f() {\n#endif\nint "
                     "y; }\nint z;"),
            "f (x) (f) (y) z");
}

TEST(Outline, SurvivesNonsense) {
  EXPECT_EQ(declared("}}); int a; " + std::string(100000, '{')), "a");
}

} // namespace
} // namespace everyflag
