// What the Python interpreter computes, and the builds that it reads.

#include "model/build/BuildRun.h"
#include "model/build/BuildSystem.h"
#include "test/unit/Fixture.h"
#include <gmock/gmock.h>

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

namespace everyflag {
namespace {

/// \p Code follows two switches, and may change the arguments of an extension.
Fixture package(const std::string &Code, FileTexts More = {}) {
  More.insert({{"a.cpp", ""}, {"b.cpp", ""}, {"k.cu", ""}});
  More["setup.py"] = R"(import glob, itertools, os, platform, sys, torch
from pathlib import Path
from setuptools import setup, Extension
from torch.utils.cpp_extension import *
A = os.getenv("A", "0") == "1"
B = os.getenv("B", "0") == "1"
make, sources, flags, more, commands = CppExtension, ["a.cpp"], [], {}, {}
)" + Code + R"(
setup(ext_modules=[make("p.t", sources, extra_compile_args=flags, **more)],
      cmdclass=commands)
)";
  return Fixture(More);
}

/// Where \p Test is true after \p Code.
std::string holds(const std::string &Code, const std::string &Test,
                  FileTexts More = {}) {
  return package(Code + "\nif " + Test + ": flags.append('-DX')",
                 std::move(More))
      .defines("a.cpp", "X=1");
}

TEST(Python, ComputesAsPythonDoes) {
  for (const char *Test : {
           "f'{1 + 2}-{None}' == '3-None'",
           "'%s_%d%%' % ('a', -7 // 2) == 'a_-4%'",
           "'{}{x}{{{}}}'.format(1, 2, x='y') == '1y{2}'",
           "' a b '.split() == ['a', 'b'] != ('a', 'b')",
           "'a.b.c'.split('.', 1)[-1].upper() == 'B.C'",
           "'abc.cpp'[:-4].replace('b', 'xx') == 'axxc'",
           "'k.cu'.endswith(('.hip', '.cu'))",
           "(1, 10) > (1, 9) >= (1,)",
           "tuple(map(int, '12.4'.split('.'))) == (12, 4)",
           "[x * y for x in range(1, 3) for y in [1, 5] if y > x] == [5, 10]",
           "dict(zip('ab', [1, 2]), c=3).get('b') == {**{'k': 2}}['k']",
           "sorted({'b', 'a', 'b'} - {'c'}) == ['a', 'b']",
           "list(enumerate('ab', 1))[1] == (2, 'b')",
           "list(itertools.product('ab', 'c'))[1] == ('b', 'c')",
           "(0 or '' or 'x') == (1 and 'x') and max(1, 3, 2) == 3",
           "(lambda a, b=2, *c, **d: b + c[0] + d['e'])(1, *[3, 4], e=5) > 11",
           "isinstance([], (str, list)) and not isinstance('', int)",
           "os.path.splitext('a.b/c.cu') == ('a.b/c', '.cu')",
           "os.path.join('a', '/b', 'c') == '/b/c'",
           "str(Path('./a') / 'b.cu') == 'a/b.cu'",
           "Path('a/b.cu').stem == 'b'",
       })
    EXPECT_EQ(holds("", Test), "always") << Test;
}

TEST(Python, FollowsEveryBranch) {
  EXPECT_EQ(holds("x = 1\nif A: x = 2\nelif B: x = 3", "x == 3"), "A=0 && B=1");
  EXPECT_EQ(holds("x = y = []\nif A: y += [1]", "x"), "A=1");
  EXPECT_EQ(holds("x = [1, 2]\nif A: x.remove(1)", "x[0] == 2"), "A=1");
  EXPECT_EQ(holds("x = {}\nif B: x['k'] = 1", "'k' in x"), "B=1");
  EXPECT_EQ(holds("def f():\n if A: return 1\n return 2", "f() == 2"), "A=0");
  EXPECT_EQ(holds("def f():\n yield 1\n if A: yield 2", "2 in f()"), "A=1");
  EXPECT_EQ(holds("x = 0\ndef f():\n global x\n x = 1\nif A: f()", "x"), "A=1");
  EXPECT_EQ(holds("for x in 1, 2:\n if A: break\nelse: x = 3", "x == 1"),
            "A=1");
  EXPECT_EQ(holds("x = 0\nwhile x < 3: x += 1 + A", "x == 4"), "A=1");
  EXPECT_EQ(holds("x, *y, z = 1, 2, 3, A", "y == [2, 3] and z"), "A=1");
  EXPECT_EQ(holds("try:\n if A: raise E\n x = 1\nexcept E: x = 2", "x == 2"),
            "A=1");
  EXPECT_EQ(holds("class C:\n def __init__(self, v): self.v = v\n"
                  "class D(C):\n def __init__(self): super().__init__(B)",
                  "D().v"),
            "B=1");
  EXPECT_THAT(holds("", "'--debug' in sys.argv"), HasSubstr("sys.argv"));
  EXPECT_EQ(holds("", "sys.platform == 'win32'"), "platform=Windows");
}

TEST(Python, AddsConditionalListsWithoutGoingThroughThem) {
  std::string Sum = "flags = []";
  for (int I = 0; I < 40; ++I)
    Sum += " + (['-DF" + std::to_string(I) + "'] if os.getenv('F" +
           std::to_string(I) + "') else [])";
  Fixture F = package(Sum);
  EXPECT_EQ(F.defines("a.cpp", "F39=1"), "F39=1");
  EXPECT_EQ(F.unread("a.cpp"), "never");
}

TEST(Python, ReadsTheProjectsModules) {
  const FileTexts Tools{{"tools/on.py", "from .base import *\nON = not OFF"},
                        {"tools/base.py", "import os\nOFF = os.getenv('C')"}};
  EXPECT_EQ(holds("from tools import on", "not on.ON", Tools), "C=1");
  EXPECT_EQ(holds("from importlib import util\n"
                  "s = util.spec_from_file_location('m', 'tools/base.py')",
                  "util.module_from_spec(s).OFF", Tools),
            "C=1");
}

TEST(Python, ListsTheProjectsFiles) {
  const FileTexts Files{{"s/a.cu", ""}, {"s/d/b.cu", ""}, {"s/d/e/c.h", ""}};
  for (const char *Test :
       {"glob.glob('./s/*.cu') == ['./s/a.cu']",
        "glob.glob('s/**/*.cu') == ['s/d/b.cu']",
        "len(glob.glob('s/**/*.cu', recursive=True)) == 2",
        "[p.name for p in Path(__file__).parent.rglob('*.h')] == ['c.h']",
        "[f for _, _, fs in os.walk('s/d') for f in fs] == ['b.cu', 'c.h']",
        "os.path.isdir('s/d') and not os.path.exists('s/x')"})
    EXPECT_EQ(holds("", Test, Files), "always") << Test;
}

TEST(Python, MakesOptionsOfTheEnvironment) {
  EXPECT_THAT(
      package(R"(
if "C" in os.environ: pass
if int(os.environ.get("D", 1)): pass
if os.getenv("E", "auto").lower() in ("x", "y"): pass
if os.getenv("F", "1" if A else "0") == "1": pass
if os.getenv("SIZE"): flags += ["-DSIZE=" + os.environ["SIZE"]]
if os.getenv("GPU_ARCH_LIST") or os.getenv("TOOL_HOME"): pass
os.environ["G"] = "1"
if os.getenv("G"): pass)")
          .options(),
      ElementsAre("A=0|1", "B=0|1", "C=|1", "D=1|0", "E=auto|x|y", "F=|1|0"));
}

TEST(Python, RefusesWhatRaisesOrExits) {
  EXPECT_EQ(package("if A: raise ValueError('no')").refused(), "A=1");
  EXPECT_EQ(package("assert not B").refused(), "B=1");
  EXPECT_EQ(package("if A: sys.exit(1)").refused(), "A=1");
  EXPECT_EQ(package("try: assert A\nexcept: pass").refused(), "never");
}

TEST(Python, DoubtsWhatItDoesNotRead) {
  const auto Doubt = [](const std::string &Code, Facts Of) {
    return package("import acme\n" + Code).unread("a.cpp", Of);
  };
  EXPECT_EQ(Doubt("if A: flags += acme.flags()", Facts::Macros), "A=1");
  EXPECT_EQ(Doubt("if A: acme.tune(flags)", Facts::Macros), "A=1");
  EXPECT_EQ(Doubt("if A: sources += acme.sources", Facts::Sources), "A=1");
  EXPECT_EQ(Doubt("if A: more = acme.more()", Facts::Macros), "A=1");
  EXPECT_EQ(Doubt("if A: os.system('./make-sources')", Facts::Sources), "A=1");
  EXPECT_EQ(Doubt("if A: os.environ.update(CFLAGS='-DX')", Facts::Macros),
            "A=1");
  EXPECT_EQ(Doubt("if A: open('gen.h', 'w')", Facts::Sources), "A=1");
  EXPECT_EQ(Doubt("if A:\n match B:\n  case 1: pass", Facts::Macros), "A=1");
  EXPECT_EQ(Doubt("class C(BuildExtension):\n def run(self): pass\n"
                  "if A: commands['build_ext'] = C",
                  Facts::Macros),
            "A=1");
  EXPECT_EQ(Doubt("print(flags, acme.version())\nopen('version.py', 'w')\n"
                  "commands['build_ext'] = BuildExtension.with_options(x=1)",
                  Facts::BuildCode),
            "never");
}

TEST(Python, StopsWhatDoesNotEnd) {
  const TemporaryLimit Brief(Limit::BuildSteps, 50000);
  for (const char *Code :
       {"while True: pass", "def f(): f()\nf()", "x = [1]\nwhile 1: x += x",
        "x = 'a'\nwhile 1: x += x", "x = []\nx += [x, x]\nx == [x, x]"}) {
    Fixture F = package("setup(ext_modules=[make('t', sources)])\n" +
                        std::string(Code));
    EXPECT_EQ(F.unread("a.cpp", Facts::Sources), "always") << Code;
  }
}

TEST(Python, OffersOnlyThePyTorchsThatTheScriptAsksAbout) {
  const auto Kinds = [](const std::string &Code) {
    return package("make = CUDAExtension\n" + Code).options().back();
  };
  EXPECT_EQ(Kinds(""), "B=0|1");
  EXPECT_EQ(Kinds("torch.version.hip"), "torch=cuda|rocm");
  EXPECT_EQ(Kinds("CUDA_HOME"), "torch=cuda|cpu");
  EXPECT_EQ(package("CUDA_HOME\nmake = CUDAExtension").refused(), "torch=cpu");
}

TEST(Python, GivesEachCompilerItsFlags) {
  Fixture F = package(R"(
make = CUDAExtension
sources.append("k.cu")
flags = {"cxx": ["-DHOST"], "nvcc": ["-DWITH_CUDA"]}
more["define_macros"] = [("BOTH", 2 if torch.version.hip else None)])");
  EXPECT_EQ(F.defines("a.cpp", "HOST=1"), "always");
  EXPECT_EQ(F.defines("k.cu", "HOST=1"), "never");
  EXPECT_EQ(F.defines("k.cu", "WITH_CUDA=1"), "torch=cuda");
  EXPECT_EQ(F.defines("k.cu", "WITH_HIP=1"), "torch=rocm");
  EXPECT_EQ(F.defines("k.cu", "BOTH=2"), "torch=rocm");
  EXPECT_EQ(F.defines("a.cpp", "USE_ROCM=1"), "torch=rocm");
  EXPECT_EQ(F.defines("a.cpp", "TORCH_EXTENSION_NAME=t"), "always");
  EXPECT_EQ(F.usesNvcc("k.cu"), "torch=cuda");
  EXPECT_EQ(F.usesNvcc("a.cpp"), "never");
}

TEST(Python, DefinesNdebugAsPythonDoes) {
  Fixture F = package("if A: more['undef_macros'] = ['NDEBUG']\n"
                      "sources.append('k.cu')");
  EXPECT_NE(F.defines("a.cpp", "NDEBUG=1"), "never");
  EXPECT_EQ(F.defines("a.cpp", ""), "A=1");
  EXPECT_EQ(F.defines("k.cu", "NDEBUG=1"), "never");
}

TEST(Python, FollowsACopyOfASource) {
  Fixture F = package("import shutil\nif A:\n shutil.copy('b.cpp', 'b.cu')\n"
                      " sources.append('b.cu')");
  EXPECT_EQ(F.usesNvcc("b.cu"), "A=1");
  EXPECT_THAT(F.skipped(), testing::Not(Contains(HasSubstr("writes"))));
}

TEST(Python, PassesOptionsToPipInTheEnvironment) {
  Fixture F = package("torch.version.hip");
  const Settings Passed{{"A", "1"}, {"torch", "rocm"}};
  EXPECT_EQ(invocationOf(F.build().Model, Passed, "p.t").command("/"),
            "d=$(mktemp -d) && A=1 pip wheel --no-build-isolation --no-deps -w "
            "\"$d\" ./p # with a PyTorch for rocm");
  BuildRun Run;
  Run.Build = &F.build().Model;
  Run.Options = Passed;
  EXPECT_EQ(Run.Build->System->configureCommand(Run).back(), "torch=rocm");
  EXPECT_THAT(Run.Build->System->buildCommand(Run), Contains("A=1"));
}

} // namespace
} // namespace everyflag
