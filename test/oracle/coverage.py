#!/usr/bin/env python3
"""Compares what `everyflag coverage` says that each job compiles with the real preprocessor.

A copy of the project gets a `#define` of its own after each conditional directive. It is
configured with a job's options, and `-E -dM` on each compile command shows which were reached.
"""

import argparse
import fnmatch
import json
import os
import re
import shlex
import shutil
import sys
import tempfile
from bisect import bisect_right
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from real import Refused, run

Line = tuple[str, int]
COMMENT_OR_STRING = re.compile(
    r'//(?:\\\n|[^\n])*|/\*.*?\*/|R"(\w*)\(.*?\)\1"|"(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\\n])\'', re.S
)
CONDITIONAL = re.compile(r"\s*#\s*(if|el|endif)")


def mark(path: Path, number: int) -> list[int]:
    """Adds the marks to the file, and returns the line at which each one's stretch starts."""
    text = path.read_text(encoding="latin-1").removeprefix("\xef\xbb\xbf")
    bare = COMMENT_OR_STRING.sub(lambda m: "\\\n" * m[0].count("\n"), text).split("\n")
    lines, starts, is_open = [f"#define MARK_{number}_0"], [1], False
    for index, (line, code) in enumerate(zip(text.split("\n"), bare)):
        lines.append(line)
        is_open = is_open or bool(CONDITIONAL.match(code))
        if is_open and not code.endswith("\\"):
            lines.append(f"#define MARK_{number}_{len(starts)}")
            starts.append(index + 2)
            is_open = False
    path.write_text("\n".join(lines) + "\n", encoding="latin-1")
    return starts


def preprocessor_commands(command: str) -> Iterator[list[str]]:
    words = shlex.split(re.sub(r" -(o|MF|MT) \S+| -(c|MD)(?= )", "", command))
    if words[0].endswith("nvcc"):
        # nvcc -E shows only the device pass.
        yield [*words, "-E", "-Xcompiler=-dM"]
        yield [*words, "-E", "-Xcompiler=-dM", "-U__CUDA_ARCH__"]
    else:
        yield [*words, "-E", "-dM"]


def reached_marks(source: Path, settings: list[str], folder: Path) -> set[tuple[int, int]]:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    run(["cmake", str(source), "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", *settings], folder)
    marks: set[tuple[int, int]] = set()
    for entry in json.loads((folder / "compile_commands.json").read_text()):
        if re.search(r"\.(c|cc|cpp|cxx|cu|hip)$", entry["file"]) and os.path.exists(entry["file"]):
            for words in preprocessor_commands(entry["command"]):
                macros = run(words, Path(entry["directory"]))
                found = re.findall(r"#define MARK_(\d+)_(\d+)", macros)
                marks.update((int(file), int(stretch)) for file, stretch in found)
    return marks


def lines_of(report: Any, is_wanted: Callable[[Any], bool]) -> set[Line]:
    return {
        (file["file"], line)
        for file in report["files"]
        for stretch in file["stretches"]
        if is_wanted(stretch)
        for first, last in stretch["lines"]
        for line in range(first, last + 1)
    }


def describe(lines: set[Line]) -> str:
    files = [file for file, _ in lines]
    worst = sorted(set(files), key=lambda file: (-files.count(file), file))[:3]
    firsts = [min(line for line in lines if line[0] == file) for file in worst]
    return "".join(f" {file}:{line} ({files.count(file)})" for file, line in firsts)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("everyflag")
    parser.add_argument("project", type=Path)
    parser.add_argument("--job", action="append", help="a glob for the names of the jobs to try")
    parser.add_argument("-D", action="append", default=[], help="what this machine needs besides")
    parser.add_argument("--least", type=float, default=99, help="the percentage that has to agree")
    args = parser.parse_args()
    command = [os.path.abspath(args.everyflag), "coverage", "--format=json"]
    report = json.loads(run(command, args.project))
    code = lines_of(report, lambda stretch: True)
    holes = lines_of(report, lambda stretch: stretch["hole"] is not None)
    agreements = []
    with tempfile.TemporaryDirectory() as name:
        copy = Path(name, "source")
        shutil.copytree(args.project, copy, symlinks=True)
        names = [file["file"] for file in report["files"]]
        starts = {file: (n, mark(copy / file, n)) for n, file in enumerate(names)}
        for index, job in enumerate(report["jobs"]):
            if not any(fnmatch.fnmatch(job["name"], glob) for glob in args.job or ["*"]):
                continue
            marks: set[tuple[int, int]] = set()
            try:
                for build in job["builds"]:
                    given = {**build["options"], **build["toolchain"]}
                    if compiler := given.pop("CXX", None):
                        given.setdefault("CMAKE_CXX_COMPILER", compiler)
                    settings = [f"-D{s}" for s in [*map("=".join, given.items()), *args.D]]
                    source = (copy / build["build"]).parent
                    marks |= reached_marks(source, settings, Path(name, "build"))
            except Refused as why:
                print(f"{job['name']}: cannot be tried here: {why}")
                continue
            real = {
                (file, line)
                for file, line in code
                if (starts[file][0], bisect_right(starts[file][1], line) - 1) in marks
            }
            said = lines_of(report, lambda stretch: index in stretch["jobs"])
            agreements.append(100 * len(real & said) / max(len(said), 1))
            print(
                f"{job['name']}: {agreements[-1]:.2f}% of its {len(said)} lines are reached\n"
                f"  {len(said - real)} only by the model{describe(said - real)}\n"
                f"  {len(real - said)} only by the compiler{describe(real - said)}\n"
                f"  {len(real & holes)} of those are called holes{describe(real & holes)}"
            )
    return 0 if agreements and min(agreements) >= args.least else 1


if __name__ == "__main__":
    sys.exit(main())
