#!/usr/bin/env python3
"""Edits random projects at random, and holds each run with a cache to one without."""

import argparse
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from projects import Generator


def edited(text: str, chance: random.Random) -> str:
    """Some edits keep the directives and so the index, and some break the file."""
    lines = text.splitlines()
    at = chance.randrange(len(lines))
    kind = chance.choice(["blank", "comment", "code", "delete", "swap", "negate"])
    if kind == "blank":
        lines.insert(at, "")
    elif kind == "comment":
        lines[at] = "/* moved */ " + lines[at]
    elif kind == "code":
        lines.insert(at, chance.choice([line for line in lines if line[:1] != "#"] or [""]))
    elif kind == "delete" and len(lines) > 1:
        del lines[at]
    elif kind == "swap":
        lines[at], lines[at - 1] = lines[at - 1], lines[at]
    elif tests := [n for n, line in enumerate(lines) if line.startswith("#if ")]:
        at = chance.choice(tests)
        lines[at] = f"#if !({lines[at][4:]})"
    return "\n".join(lines) + "\n"


def write_project(folder: Path, seed: int) -> list[Path]:
    """Returns its sources and headers."""
    for name, text in Generator(seed).run().files.items():
        (folder / name).write_text(text)
    return sorted(file for file in folder.iterdir() if file.suffix in (".h", ".cpp"))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("everyflag", type=lambda path: Path(path).resolve())
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--edits", type=int, default=6)
    args = parser.parse_args()

    reports = set()
    for seed in range(args.seeds):
        with tempfile.TemporaryDirectory() as tree, tempfile.TemporaryDirectory() as caches:
            def check(cache: str) -> str:
                return subprocess.run(
                    [args.everyflag, "check", "--pedantic", "--format=json"],
                    cwd=tree, env=os.environ | {"XDG_CACHE_HOME": f"{caches}/{cache}"},
                    capture_output=True, text=True).stdout

            sources, chance = write_project(Path(tree), seed), random.Random(seed)
            check("warm")
            for number in range(args.edits):
                file = chance.choice(sources)
                file.write_text(edited(file.read_text(), chance))
                warm = check("warm")
                # Only the precompiled standard headers stay, which take a second to make.
                for entry in Path(caches).glob("cold/everyflag/check/*"):
                    if not entry.read_bytes().startswith(b"CPCH"):
                        entry.unlink()
                if not warm or warm != check("cold"):
                    sys.exit(f"seed {seed}, edit {number} of {file.name}: the reports differ")
                reports.add(warm)
    print(f"{args.seeds * args.edits} edits agree, in {len(reports)} different reports")
    return 0


if __name__ == "__main__":
    sys.exit(main())
