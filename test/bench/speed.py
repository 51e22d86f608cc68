#!/usr/bin/env python3
"""Times `everyflag check` on a project, as ratios to Clang's parse of one of its configurations.

The configuration is a compile_commands.json, which has to be for PROJECT. Its files are parsed
with `clang++ -fsyntax-only`, those of nvcc in the host pass. The project is copied, not changed.
"""

import argparse
import json
import os
import random
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

CUDA = ["-x", "cuda", "--cuda-host-only", "-isystem", "/usr/local/cuda/include/cccl"]


class Cost(NamedTuple):
    cpu: float
    wall: float
    mebibytes: int
    status: int
    output: bytes


def cost(*command: str | Path, cwd: str | Path = ".") -> Cost:
    """Of the command and its children; the memory is that of the largest process."""
    start = time.monotonic()
    child = subprocess.Popen(command, cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    assert child.stdout
    output = child.stdout.read()
    _, status, used = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    seconds = used.ru_utime + used.ru_stime
    return Cost(seconds, time.monotonic() - start, used.ru_maxrss >> 10, child.returncode, output)


def clang_command(clang: str, entry: Any) -> list[str]:
    """Keeps the flags that decide what is parsed."""
    words = iter(entry.get("arguments") or shlex.split(entry["command"]))
    kept: list[str] = []
    language = ["-x", "c" if entry["file"].endswith(".c") else "c++"]
    for word in words:
        # A compiler launcher may pass a .cpp file to nvcc, with only its flags to show for it.
        if word == "cu" or word.startswith("-arch=sm_") or entry["file"].endswith(".cu"):
            language = CUDA
        if word in ("-isystem", "-include", "-I", "-D"):
            kept += [word, next(words)]
        elif word.startswith("-isystem="):
            kept += word.split("=", 1)
        elif word.startswith(("-D", "-U", "-I", "-std=", "-march=", "-mavx", "-fopenmp")):
            kept.append(word)
    return [clang, "-fsyntax-only", "-w", *language, *kept, entry["file"]]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("everyflag", type=lambda p: Path(p).resolve())
    parser.add_argument("project", type=lambda p: Path(p).resolve())
    parser.add_argument("commands", type=Path, help="a compile_commands.json")
    parser.add_argument("--clang", default="clang++-22")
    parser.add_argument("--sample", type=int, help="parse this many files, and scale the time")
    parser.add_argument("--cores", action="store_true", help="also time a run on two cores")
    parser.add_argument("--cppcheck", type=int, metavar="SECONDS",
                        help="also time cppcheck --force, for at most this long")
    parser.add_argument("--deep", type=Path, nargs="*", metavar="COMMANDS",
                        help="time only --deep, against this and these further configurations")
    args = parser.parse_args()

    entries = [entry for file in [args.commands, *(args.deep or [])]
               for entry in json.loads(file.read_text())]
    chosen = random.Random(0).sample(entries, min(len(entries), args.sample or len(entries)))
    parses = [cost(*clang_command(args.clang, e), cwd=e["directory"]) for e in chosen]
    baseline = statistics.mean(parse.cpu for parse in parses) * len(entries)
    failed = sum(parse.status != 0 for parse in parses)
    print(f"baseline: {baseline:.1f} CPU s for {len(entries)} files, from {len(chosen)}; "
          f"Clang rejects {failed}", flush=True)

    with tempfile.TemporaryDirectory() as scratch:
        tree = shutil.copytree(args.project, Path(scratch, "project"), symlinks=True)

        def check(cache: str, *words: str) -> Cost:
            home = f"XDG_CACHE_HOME={scratch}/{cache}"
            done = cost("env", home, args.everyflag, "check", *words, cwd=tree)
            if done.status not in (0, 1):
                sys.exit(f"everyflag check {shlex.join(words)} ended with status {done.status}")
            return done

        def show(label: str, done: Cost) -> Cost:
            print(f"{label}: {done.cpu / baseline:.4f} of the baseline; {done.cpu:.2f} CPU s, "
                  f"{done.mebibytes} MiB", flush=True)
            return done

        if args.deep is not None:
            show("cold --deep", check("deep", "-j1", "--deep"))
            return 0
        one = show("cold", check("one", "-j1"))
        show("warm", check("one", "-j1"))
        if args.cores:
            two = check("two", "-j2")
            print(f"two cores: {one.wall / two.wall:.2f} times as fast;",
                  "the same output" if one.output == two.output else "OTHER OUTPUT", flush=True)

        files = [Path(e["directory"], e["file"]) for e in chosen]
        edited = tree / next(f for f in files if f.is_relative_to(args.project)).relative_to(
            args.project)
        edited.write_bytes(edited.read_bytes() + b"\nextern int added_by_the_benchmark;\n")
        print(f"after an edit of one line: {check('one', '-j1').cpu / one.cpu:.3f} of the cold run")
        if args.cppcheck:
            limit = f"--cpu={args.cppcheck}"
            done = cost("prlimit", limit, "cppcheck", "--force", "-q", "-I.", ".", cwd=tree)
            show("cppcheck --force" + (", stopped unfinished" if done.status < 0 else ""), done)
    return 0


if __name__ == "__main__":
    sys.exit(main())
