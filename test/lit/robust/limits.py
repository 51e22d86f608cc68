"""Writes projects that each go past one limit, beside a file with a plain fault."""

import sys
from itertools import combinations
from pathlib import Path

CMAKE = "project(demo CXX)\nadd_executable(demo good.cpp bad.cpp)\n"
MAKE = "demo: good.cpp bad.cpp\n\t$(CXX) $(X) $^\n"
DEEP_EXPRESSION = "$<1:" * 9000 + ">" * 9000
SOURCES = {"good.cpp": "#if __NVCC_\n#endif\n", "bad.cpp": ""}


def pigeons(holes: int) -> str:
    """An #if that puts one more pigeon than holes in a hole each, which is hard to refute."""
    birds = [[f"defined(P{bird}_{hole})" for hole in range(holes)] for bird in range(holes + 1)]
    seated = ["(" + " || ".join(bird) + ")" for bird in birds]
    alone = [f"!({a} && {b})" for hole in zip(*birds) for a, b in combinations(hole, 2)]
    return "#if " + " && ".join(seated + alone) + "\nint seated;\n#error\n#endif\n"


PROJECTS = {
    "cmake-blocks": {
        "CMakeLists.txt": CMAKE
        + "function(f)\n"
        + "if(TRUE)\n" * 190
        + "f()\n"
        + "endif()\n" * 190
        + "endfunction()\nf()\n"
    },
    "cmake-calls": {"CMakeLists.txt": CMAKE + "function(f)\nf()\nendfunction()\nf()\n"},
    "cmake-doubling": {"CMakeLists.txt": CMAKE + "set(X ab)\n" + 'set(X "${X}${X}")\n' * 60},
    "cmake-expression": {
        "CMakeLists.txt": CMAKE
        + f"target_compile_options(demo PRIVATE {DEEP_EXPRESSION})\n"
    },
    "cmake-loop": {"CMakeLists.txt": CMAKE + "while(TRUE)\nset(X 1)\nendwhile()\n"},
    "cmake-subfolders": {"CMakeLists.txt": CMAKE + "add_subdirectory(. again)\n"},
    "cmake-work": {
        "CMakeLists.txt": CMAKE
        + "foreach(A RANGE 50000)\nforeach(B RANGE 1000)\nset(X 1)\nendforeach()\nendforeach()\n"
    },
    "expansion": {
        "bad.cpp": "#define A0 1\n"
        + "".join(f"#define A{n + 1} (A{n} + A{n})\n" for n in range(40))
        + "#if A40\n#endif\n"
    },
    # The last header is read in 2**30 different states.
    "fan-out": {
        "bad.cpp": '#include "0.h"\n',
        "30.h": "".join(f"#ifdef B{n}\n#endif\n" for n in range(30)),
    }
    | {
        f"{n}.h": f'#undef B{n}\n#include "{n + 1}.h"\n#define B{n}\n#include "{n + 1}.h"\n'
        for n in range(30)
    },
    "includes": {"bad.cpp": '#include "0.h"\n'}
    | {f"{n}.h": f'#include "{n + 1}.h"\n' for n in range(500)},
    "lambdas": {"bad.cpp": "void f() {" + "g([] {" * 9000 + "});" * 9000 + "}\n"},
    "make-doubling": {"Makefile": "X := a b\n" + "X := $(X) $(X)\n" * 60 + MAKE},
    "make-evals": {"Makefile": "f = $(eval $$(call f))\n$(call f)\n" + MAKE},
    "make-makes": {"Makefile": MAKE + "\t$(MAKE)\n"},
    "make-recursion": {"Makefile": "f = $(call f,$(1))$(call f,$(1))\nX := $(call f,a)\n" + MAKE},
    "nesting": {"bad.cpp": "#ifdef A\nint a;\n" * 50000 + "#endif\n" * 50000},
    "parentheses": {"bad.cpp": "#if " + "(" * 100000 + "1" + ")" * 100000 + "\n#endif\n"},
    "size": {"bad.cpp": " " * (17 << 20)},
    "solver": {"bad.cpp": pigeons(12) + "int main() { return seated; }\n"},
}

for name, files in PROJECTS.items():
    folder = Path(sys.argv[1], name)
    folder.mkdir(parents=True)
    build = {} if "Makefile" in files else {"CMakeLists.txt": CMAKE}
    for file, text in (SOURCES | build | files).items():
        (folder / file).write_text(text)
