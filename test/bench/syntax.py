#!/usr/bin/env python3
"""Compares the CPU time of `matrix --stage=syntax` with `--stage=build` on the same cells."""

import argparse
import json
import os
import subprocess
import sys
import tempfile

from programs import cpu_seconds


def measure(command: list[str], stage: str) -> tuple[float, dict[str, str]]:
    """The time from an empty cache, and the status of each cell."""
    with tempfile.TemporaryDirectory() as cache:
        cold = {**os.environ, "XDG_CACHE_HOME": cache, "CCACHE_DIR": f"{cache}/ccache"}
        words = [*command, f"--stage={stage}", "--format=json", "--checks=-*", "--trials=0"]
        seconds, run = cpu_seconds(lambda: subprocess.run(words, env=cold, stdout=subprocess.PIPE))
    return seconds, {cell["id"]: cell["status"] for cell in json.loads(run.stdout)["cells"]}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("everyflag")
    parser.add_argument("project")
    args, flags = parser.parse_known_args()
    command = [args.everyflag, "matrix", args.project, *flags]
    syntax, checked = measure(command, "syntax")
    build, built = measure(command, "build")
    print(f"{len(built)} cells: build {build:.0f} s, syntax {syntax:.0f} s")
    print(f"ratio {syntax / build:.2f}")
    differing = [cell for cell, status in built.items() if checked[cell] != status]
    if differing:
        print("the two disagree on", *differing)
    return 1 if differing else 0


if __name__ == "__main__":
    sys.exit(main())
