#!/usr/bin/env python3
"""Times `everyflag check` on generated projects with ten times the files, options or arms."""

import argparse
import sys
import tempfile
from pathlib import Path

from speed import Cost, cost

# Of plain code in each file.
LINES = 400
SUSPECT = """struct Pool {
#if DEMO_0
  int spare;
#endif
};
struct Plain : Pool {};
#define FIELD(name) int name;
struct Other { FIELD(spare) };
static int count(Other other) { auto copy = other; return copy.spare; }
"""


def generate(folder: Path, files: int, options: int, arms: int, suspects: int = 0) -> int:
    """Returns the number of lines. With `suspects`, each file has one for Clang to refute."""
    names = [f"DEMO_{n}" for n in range(options)]
    texts = {
        "CMakeLists.txt": "project(demo CXX)\n"
        + "".join(f'option({name} "" OFF)\n' for name in names)
        + "configure_file(config.h.in config.h)\nfile(GLOB sources *.cpp)\n"
        + "add_library(demo ${sources})\ninclude_directories(${PROJECT_BINARY_DIR})\n",
        "config.h.in": "".join(f"#cmakedefine01 {name}\n" for name in names),
        "demo.h": '#pragma once\n#include "config.h"\n'
        + "".join(f"#if {name}\nint use{n}(int);\n#endif\n" for n, name in enumerate(names)),
    }
    for file in range(files):
        text = '#include "demo.h"\n' + SUSPECT * suspects + f"int part{file}(int x) {{\n"
        for arm in range(arms):
            one, other = (file + arm) % options, (file + 7 * arm + 1) % options
            text += f"#if {names[one]} && {names[other]}\n  x += use{one}(x);\n#endif\n"
        texts[f"part{file}.cpp"] = text + "  x = x * 3 + 1;\n" * LINES + "  return x;\n}\n"
    for name, text in texts.items():
        (folder / name).write_text(text)
    return sum(text.count("\n") for text in texts.values())


def measure(everyflag: Path, size: dict[str, int], tries: int = 3) -> tuple[int, Cost]:
    with tempfile.TemporaryDirectory() as scratch:
        lines = generate(Path(scratch), **size)
        done = min(cost(everyflag, "check", "--no-cache", "-j1", scratch) for _ in range(tries))
    if done.status:
        sys.exit(f"{size}: status {done.status}\n{done.output.decode()}")
    return lines, done


def compare(label: str, first: Cost, lines: int, done: Cost) -> None:
    print(f"{label}: {done.cpu / first.cpu:.1f} times the time and "
          f"{done.mebibytes / first.mebibytes:.1f} times the memory; "
          f"{lines} lines in {done.cpu:.2f} CPU s and {done.mebibytes} MiB", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("everyflag", type=Path)
    everyflag = parser.parse_args().everyflag
    base = {"files": 100, "options": 100, "arms": 10}
    _, first = measure(everyflag, base)
    for what, count in base.items():
        compare(f"{count * 10} {what}", first, *measure(everyflag, base | {what: count * 10}))
    parsed = base | {"files": 230, "suspects": 1}
    compare("2300 files that need a parse", measure(everyflag, parsed, 1)[1],
            *measure(everyflag, parsed | {"files": 2300}, 1))
    return 0


if __name__ == "__main__":
    sys.exit(main())
