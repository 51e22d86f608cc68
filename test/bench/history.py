#!/usr/bin/env python3
"""Replays a table of fixes. A row counts if its finding is there before the fix and gone after it.

The table has tab-separated columns repo, fix_commit, check, file and line, with a heading. The file
and the line are those of the fix's first parent.
"""

import argparse
import csv
import fnmatch
import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from programs import check_out

# These are notes by design.
PEDANTIC = ("unused-in-branch", "needless-driver-header", "set-device-redundant")
# These are about a file as a whole.
ANY_LINE = ("missing-package-dependency", "missing-link-library", "untranslated-header")
LINE_SLACK = 3


def clone_of(args: argparse.Namespace, row: dict[str, str]) -> Path:
    owner, name = row["repo"].split("/")
    clone = Path(args.clones.format(owner=owner, name=name))
    return clone if "{" in args.clones else clone / name


def findings(args: argparse.Namespace, row: dict[str, str], revision: str, own: bool) -> list[Any]:
    with tempfile.TemporaryDirectory() as scratch:
        tree = Path(scratch, "project")
        check_out(clone_of(args, row), tree, revision)
        (tree / "everyflag.toml").unlink(missing_ok=True)
        command = [args.everyflag, "check", "--format=json"]
        command += ["--pedantic"] * (row["check"] in PEDANTIC)
        command += [f"--checks=-*,{row['check']}"] * own
        done = subprocess.run(command, cwd=tree, capture_output=True, text=True)
        if done.returncode > 1 or done.returncode < 0:
            raise subprocess.SubprocessError(done.stderr.strip() or f"signal {-done.returncode}")
        found = json.loads(done.stdout)["findings"]
    return [f for f in found if f["check"] == row["check"] and lines_in(f, row["file"])]


def lines_in(finding: Any, file: str) -> list[int]:
    return [place["line"] for place in [finding, *finding["notes"]] if place["file"] == file]


def verdict(args: argparse.Namespace, row: dict[str, str]) -> str:
    before = findings(args, row, row["fix_commit"] + "^", args.own_check)
    hits = [
        finding["message"]
        for finding in before
        for line in lines_in(finding, row["file"])
        if row["check"] in ANY_LINE or abs(line - int(row["line"])) <= LINE_SLACK
    ]
    if not hits:
        return "missed"
    # Lines move with the fix, so a finding is known by its message.
    said = Counter(finding["message"] for finding in before)
    # Other checks can only hide a finding, so one that is gone without them is gone.
    left = Counter(finding["message"] for finding in findings(args, row, row["fix_commit"], True))
    return "found" if any(left[message] < said[message] for message in hits) else "still there"


def verdict_undone(args: argparse.Namespace, row: dict[str, str]) -> str:
    """Whether `--since` reports a change that takes the fix back. One cause gives one finding, so
    that may be at another use of the row's symbol."""
    with tempfile.TemporaryDirectory() as tree:
        check_out(clone_of(args, row), Path(tree), row["fix_commit"] + "^")
        done = subprocess.run([args.everyflag, "check", "--format=json",
                               f"--since={row['fix_commit']}"], cwd=tree, capture_output=True)
    if done.returncode not in (0, 1):
        raise subprocess.SubprocessError(done.stderr.decode().strip())
    found = json.loads(done.stdout)["findings"]
    hits = [finding for finding in found if lines_in(finding, row["file"])
            or f"'{row.get('symbol')}'" in finding["message"]]
    return "found" if hits else "missed"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("everyflag", type=lambda p: Path(p).resolve())
    parser.add_argument("table", type=Path)
    parser.add_argument("clones", help="a folder of clones, or a path with {owner} and {name}")
    parser.add_argument("--only", default="*", help="globs for a row's check, repo or commit")
    parser.add_argument("--skip", default="", help="the same, for rows to leave out")
    parser.add_argument("--own-check", action="store_true", help="run only each row's check")
    parser.add_argument("--undo", action="store_true", help="take each fix back, under --since")
    args = parser.parse_args()

    def matches(row: dict[str, str], globs: str) -> bool:
        keys = [row["check"], row["repo"], row["fix_commit"]]
        return any(fnmatch.filter(keys, glob) for glob in globs.split(","))

    totals: Counter[str] = Counter()
    for row in csv.DictReader(args.table.read_text().splitlines(), delimiter="\t"):
        if not matches(row, args.only) or matches(row, args.skip):
            continue
        try:
            result = verdict_undone(args, row) if args.undo else verdict(args, row)
        except subprocess.SubprocessError as problem:
            result = f"failed ({problem})"
        totals[result] += 1
        place = f"{row['file']}:{row['line']}"
        print(result, row["repo"], row["fix_commit"][:8], row["check"], place, flush=True)
    print(f"found {totals['found']} of {totals.total()}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
