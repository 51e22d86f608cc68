#!/usr/bin/env python3
"""Breaks a CMake project in small ways, and counts how many of the breaks everyflag finds.

A mutant is confirmed if the real tools then fail to build one --config. A form of `check` finds it
if it gives an error or a warning that it did not give before. Needs Ninja and ccache.
"""

import argparse
import json
import random
import shutil
import statistics
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain, zip_longest
from pathlib import Path

from real_build import Build
from everyday import Edit, everyday_edits, original
from mutations import Mutation, in_cmake, in_source
from programs import cpu_seconds, run

FORMS: dict[str, list[str]] = {"hook": ["--staged"], "deep": ["--deep"], "plain": []}
EVERYDAY = "rename,parameter,type,declaration,include,file"
OF_CONDITIONS = "narrow,move,swap,source,link"
# To keep one verdict from taking as long as a whole build.
MOST_OBJECTS = 8


def varying_tests(builds: list[Build]) -> list[str]:
    macros = [build.macros() for build in builds]
    varying = {macro for own in macros for macro in own if any(macro not in m for m in macros)}
    numeric = {name for name, value in varying if value == "0"}
    tests = {name if name in numeric else f"defined({name})" for name, _ in varying}
    return sorted([*tests, *(f"!{test}" for test in tests)])


def edits_of_conditions(source: Path, builds: list[Build], chance: random.Random) -> Iterator[Edit]:
    def texts(file: Path, mutation: Mutation) -> dict[Path, str]:
        return {file: mutation.apply(original(file))}

    tests = varying_tests(builds)
    compiled = {file for build in builds for file in build.objects if file.is_relative_to(source)}
    for file in sorted([*compiled, *source.rglob("CMakeLists.txt"), *source.rglob("?*.cmake")]):
        text = original(file)
        for m in in_source(text, tests, chance) if file in compiled else in_cmake(text):
            yield Edit(m.kind, file, m.line, " ".join(m.new[0].split()), partial(texts, file, m),
                       None, builds, [file] * (file in compiled))


def in_turns(edits: list[Edit], kinds: list[str], args: argparse.Namespace) -> Iterator[Edit]:
    """In random order, with the kinds taking turns."""
    by_kind = [[edit for edit in edits if edit.kind == kind] for kind in kinds]
    for candidates in by_kind:
        random.Random(args.seed).shuffle(candidates)
    return filter(None, chain.from_iterable(zip_longest(*(c[:args.tries] for c in by_kind))))


@contextmanager
def applied(edit: Edit, source: Path) -> Iterator[list[Path]]:
    texts = edit.texts()
    try:
        for file, text in texts.items():
            file.write_text(text, "latin-1")
        run("git", "-C", source, "add", "--all")
        yield list(texts)
    finally:
        run("git", "-C", source, "reset", "--hard")


def verdict(edit: Edit, source: Path) -> str | None:
    """The victim's first error, if it had none before and the author's configuration has none."""
    for victim in edit.victims:
        attempts = [(victim.goals_for(edit.left_behind), "")]
        if edit.left_behind and not attempts[0][0]:
            continue
        if edit.symbol and len(naming := victim.goals_for(edit.naming)) <= MOST_OBJECTS:
            attempts.append((naming, edit.symbol))
        for goals, symbol in attempts:
            with applied(edit, source) as files:
                if not (error := victim.first_error(goals, symbol)):
                    continue
                if edit.author and edit.author.first_error(
                        edit.author.goals_for(files)[:MOST_OBJECTS]):
                    return None
            return None if victim.first_error(goals, symbol) else error
    return None


class Checker:
    """One form of `check`, and how it has done."""

    def __init__(self, everyflag: Path, source: Path, form: str) -> None:
        # The device checks are slow, and say nothing about whether code builds.
        self.command = [str(everyflag), "check", "--format=json", "--checks=-*device-*"]
        self.command += FORMS[form]
        self.source, self.form = source, form
        self.found: Counter[str] = Counter()
        self.times: list[float] = []
        self.before = self.findings()

    def findings(self) -> Counter[tuple[str, str]]:
        done = run(*self.command, cwd=self.source)
        if done.returncode not in (0, 1):
            sys.exit(f"everyflag ended with status {done.returncode}:\n{done.stderr}")
        return Counter((f["check"], f["message"]) for f in json.loads(done.stdout)["findings"])

    def judge(self, kind: str) -> str:
        seconds, now = cpu_seconds(self.findings)
        checks = sorted({check for check, _ in now - self.before})
        self.times.append(seconds)
        self.found[kind] += bool(checks)
        return f"{self.form}={','.join(checks) or 'missed'}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("everyflag", type=lambda p: Path(p).resolve())
    parser.add_argument("project", type=Path)
    parser.add_argument("work", type=lambda p: Path(p).resolve(), help="for a copy and its builds")
    parser.add_argument("--config", action="append", required=True, help="arguments of cmake")
    parser.add_argument("--kinds", default=f"{EVERYDAY},{OF_CONDITIONS}")
    parser.add_argument("--forms", default=",".join(FORMS))
    parser.add_argument("--count", type=int, default=4, help="confirmed mutants of each kind")
    parser.add_argument("--tries", type=int, default=20, help="candidates of each kind")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()

    source = args.work / "source"
    if not source.exists():
        shutil.copytree(args.project, source, symlinks=True, ignore=shutil.ignore_patterns(".git"))
        author = ["-c", "user.name=a", "-c", "user.email=a@example.com"]
        for command in (["init"], ["add", "--all"], ["commit", "--message=start"]):
            run("git", "-C", source, *author, *command)
    run("git", "-C", source, "reset", "--hard")
    builds = [Build(source, args.work / f"build{n}", text) for n, text in enumerate(args.config)]
    # The compilers' verdicts are kept, so that another everyflag can be measured without them.
    kept = args.work / "verdicts.json"
    verdicts: dict[str, str | None] = json.loads(kept.read_text()) if kept.exists() else {}
    checkers = [Checker(args.everyflag, source, form) for form in args.forms.split(",") if form]
    edits = [*everyday_edits(builds),
             *edits_of_conditions(source, builds, random.Random(args.seed))]
    print("candidates:", *(f"{kind} {n}" for kind, n in Counter(e.kind for e in edits).items()))
    confirmed: dict[str, set[str]] = defaultdict(set)
    for edit in in_turns(edits, args.kinds.split(","), args):
        place = f"{edit.kind} {edit.file.relative_to(source)}:{edit.line} {edit.subject}"
        if len(confirmed[edit.kind]) == args.count or place in confirmed[edit.kind]:
            continue
        key = json.dumps([place, *(args.config[builds.index(b)]
                                   for b in [edit.author, *edit.victims] if b)])
        if key not in verdicts:
            verdicts[key] = verdict(edit, source)
            kept.write_text(json.dumps(verdicts, indent=0))
        if not verdicts[key]:
            continue
        confirmed[edit.kind].add(place)
        with applied(edit, source):
            results = " ".join(checker.judge(edit.kind) for checker in checkers)
            patch = args.work / f"{edit.kind}{len(confirmed[edit.kind])}.patch"
            run("git", "-C", source, "diff", "--cached", f"--output={patch}")
        print(f"{place}: {results}", flush=True)
        if "=missed" in results:
            print(f"  {patch.name} gives {verdicts[key]}", flush=True)
    for checker in checkers if any(confirmed.values()) else []:
        kinds = [f"{kind} {checker.found[kind]} of {len(places)}"
                 for kind, places in confirmed.items() if places]
        print(f"{checker.form}: {checker.found.total()} of {len(checker.times)}",
              f"({', '.join(kinds)}); median {statistics.median(checker.times):.1f} CPU s")
    return 0


if __name__ == "__main__":
    sys.exit(main())
