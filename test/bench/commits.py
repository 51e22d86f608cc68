#!/usr/bin/env python3
"""Replays a project's last commits through `check --since`, and prints each finding and each time.

Most real commits break nothing, so this shows how often the hook would be in the way.
"""

import argparse
import json
import os
import statistics
import sys
import tempfile
from pathlib import Path

from programs import check_out, cpu_seconds, run
from speed import clang_command, cost

SOURCES = ".c .cc .cpp .cxx .cu .h .hh .hpp .cuh".split()


def parse_changed(args: argparse.Namespace, tree: Path, commit: str) -> float:
    """Clang's CPU time for the changed sources, each with the flags of the nearest command."""
    entries = json.loads(args.commands.read_text().replace(str(args.configured), str(tree)))
    changed = run("git", "diff", "--name-only", "--diff-filter=d", f"{commit}^", commit, cwd=tree)
    seconds = 0.0
    for file in (str(tree / name) for name in changed.stdout.splitlines()):
        if Path(file).suffix in SOURCES:
            entry = max(entries, key=lambda e: len(os.path.commonprefix([e["file"], file])))
            seconds += cost(*clang_command("clang++-22", entry | {"file": file}),
                            cwd=entry["directory"]).cpu
    return seconds


def replay(everyflag: Path, tree: Path, commit: str) -> tuple[int, float]:
    """How many errors and warnings the commit gets, and the CPU time that took."""
    seconds, done = cpu_seconds(
        lambda: run(everyflag, "check", f"--since={commit}^", "--format=json", cwd=tree))
    if done.returncode not in (0, 1):
        print(f"{commit[:10]} exit {done.returncode}: {done.stderr.strip()}", flush=True)
        return 1, seconds
    report = json.loads(done.stdout)
    print(f"{commit[:10]} {seconds:.1f} s, {report['suspects']['open']} left open", flush=True)
    for found in report["findings"]:
        print("  {file}:{line}: {severity}: {message} [{check}]".format(**found), flush=True)
    return len(report["findings"]), seconds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("everyflag", type=lambda path: Path(path).resolve())
    parser.add_argument("clone", type=Path)
    parser.add_argument("--count", type=int, default=30)
    parser.add_argument("--commands", type=Path, help="a compile_commands.json, to compare with")
    parser.add_argument("--configured", type=lambda path: Path(path).resolve(),
                        help="the checkout that those commands are for")
    args = parser.parse_args()
    if bool(args.commands) != bool(args.configured):
        parser.error("--commands and --configured go together")

    commits = run("git", "-C", args.clone, "rev-list", "--first-parent", "--min-parents=1",
                  f"--max-count={args.count}", "HEAD").stdout.split()
    results, ratios = [], []
    with tempfile.TemporaryDirectory() as scratch:
        tree = Path(scratch, args.clone.absolute().name)
        for commit in reversed(commits):
            check_out(args.clone, tree, commit)
            results.append(replay(args.everyflag, tree, commit))
            # The first run fills the cache.
            if args.commands and len(results) > 1 and (parse := parse_changed(args, tree, commit)):
                ratios.append(results[-1][1] / parse)
    if ratios:
        print(f"median {statistics.median(ratios):.1f} of Clang's parse of the changed sources, "
              f"on {len(ratios)} commits")
    times = [seconds for _, seconds in results]
    print(f"{sum(count > 0 for count, _ in results)} of {len(results)} commits have findings; "
          f"median {statistics.median(times):.1f} s, worst {max(times):.1f} s")
    return 0


if __name__ == "__main__":
    sys.exit(main())
