#!/usr/bin/env python3
"""Plants device faults in a copy of a project, and counts how many of them everyflag finds.

A fault drops a guard or a set-device call, or moves it behind the work that it is there for. Only a
selection is taken that is followed, in its block and before the next one, by a launch or by a call
that depends on the current device. Nothing is run, so a fault may be harmless: the caller may have
selected the same device. It is found if a new finding, or a note of one, is in its file.
"""

import argparse
import json
import random
import re
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from programs import run

SUFFIXES = {".c", ".cc", ".cpp", ".cxx", ".cu", ".hip", ".h", ".hh", ".hpp", ".cuh"}
SELECTS = r"(?:\w*[sS]et_?(?:cuda_|hip_|CUDA)?[dD]evice\(|" \
          r"\w*(?:[dD]evice\w*(?:[gG]uard|[sS]cope|raii)|CUDAGuard) \w+ ?[({])"
# A whole statement on one line, perhaps in a macro that checks its result.
SELECTION = re.compile(rf"\s*(?:const )?(?:\w+\()?[\w:]*?{SELECTS}.*[)}}];\s*(//.*)?$")
# Without the selection of a constant, the code is as right for device 0 as it was for that one.
CONSTANT = re.compile(r"[({]\d+[)}]")
WORK = re.compile(
    r"<<<|\b(?:cuda|hip)(?:Malloc(?:Pitch)?|(?:Stream|Event)Create\w*|DeviceSynchronize|"
    r"MemGetInfo|Launch\w*Kernel\w*|IpcOpen\w+|DeviceEnablePeerAccess|Memset|Memcpy)\(")


@dataclass
class Fault:
    kind: str
    file: Path
    line: int
    text: str


def end_of_work(lines: list[str], selection: int) -> int | None:
    """The line that ends the first statement with work, at the depth of the selection."""
    depth, works = 0, False
    for number in range(selection + 1, len(lines)):
        line = lines[number].split("//")[0]
        depth += line.count("{") + line.count("(") - line.count("}") - line.count(")")
        if depth < 0 or (not works and re.search(SELECTS, line)):
            return None
        works |= bool(WORK.search(line))
        following = "".join(lines[number + 1:number + 2]).lstrip()
        if works and depth == 0 and line.rstrip().endswith((";", "}")) \
                and not following.startswith("else"):
            return number
    return None


def faults_in(file: Path) -> Iterator[Fault]:
    lines = file.read_text("latin-1").splitlines(keepends=True)
    for at, line in enumerate(lines):
        if SELECTION.match(line) and not CONSTANT.search(line) and (end := end_of_work(lines, at)):
            before, work, after = lines[:at], lines[at + 1:end + 1], lines[end + 1:]
            yield Fault("drop", file, at + 1, "".join([*before, "\n", *work, *after]))
            if not any(re.match(r"\s*(return|#)", each) for each in work):
                yield Fault("move", file, at + 1, "".join([*before, *work, line, *after]))


def findings(everyflag: Path, tree: Path) -> Counter[tuple[str, str]]:
    """Each message, with each file that its finding names."""
    done = run(everyflag, "check", "--format=json", "--checks=-*,*device*", "-j1", cwd=tree)
    if done.returncode not in (0, 1):
        sys.exit(f"everyflag ended with status {done.returncode}:\n{done.stderr}")
    return Counter((finding["message"], file) for finding in json.loads(done.stdout)["findings"]
                   for file in {place["file"] for place in [finding, *finding["notes"]]})


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("everyflag", type=lambda p: Path(p).resolve())
    parser.add_argument("project", type=Path)
    parser.add_argument("--count", type=int, default=10, help="faults to plant, one at a time")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()

    planted: Counter[str] = Counter()
    found: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        tree = Path(scratch, "project")
        shutil.copytree(args.project, tree, symlinks=True, ignore=shutil.ignore_patterns(".git"))
        faults = [fault for file in sorted(tree.rglob("*"))
                  if file.suffix in SUFFIXES and file.is_file() and not file.is_symlink()
                  for fault in faults_in(file)]
        random.Random(args.seed).shuffle(faults)
        before = findings(args.everyflag, tree) if faults else Counter()
        for fault in faults[:args.count]:
            original, name = fault.file.read_bytes(), str(fault.file.relative_to(tree))
            fault.file.write_text(fault.text, "latin-1")
            is_found = any(file == name for _, file in findings(args.everyflag, tree) - before)
            fault.file.write_bytes(original)
            planted[fault.kind] += 1
            found[fault.kind] += is_found
            print("found" if is_found else "missed", fault.kind, f"{name}:{fault.line}", flush=True)
    kinds = ", ".join(f"{kind} {found[kind]} of {count}" for kind, count in sorted(planted.items()))
    print(f"found {found.total()} of {planted.total()} ({kinds}); {len(faults)} candidates")
    return 0


if __name__ == "__main__":
    sys.exit(main())
