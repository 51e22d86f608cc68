#!/usr/bin/env python3
"""Runs everyflag on the corpus, and prints how its findings differ from the recorded ones.

It exits 1 if a true finding has vanished, or if a finding has no label.
"""

import argparse
import fnmatch
import json
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import tables
from records import LABELS, Corpus, Figures, Finding, Project

# The exit status of timeout(1).
TIMED_OUT = 124
SOURCES = ".c .cc .cpp .cxx .cu .hip .h .hh .hpp .hxx .cuh .inl .inc .ipp .tpp".split()


def cpu_seconds() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def yardstick_seconds(file: Path) -> float:
    before = cpu_seconds()
    subprocess.run(["clang++-22", "-fsyntax-only", file], check=True)
    return cpu_seconds() - before


def say_if_slow(project: Project, run: Any) -> None:
    allowed = 5 + run["lines"] / 10000
    if (taken := run["seconds"] / run["yardstick"]) > allowed:
        print(f"slow: {project.name} takes {taken:.1f} yardsticks, and may take {allowed:.1f}")


def measure(args: argparse.Namespace, project: Project) -> Any:
    """One run with an empty cache, on a copy of the project's commit."""
    with tempfile.TemporaryDirectory() as scratch:
        tree = Path(scratch, project.name)
        git = ["git", "-C", str(tree)]
        subprocess.run(["git", "clone", "--quiet", "--shared", "--no-checkout",
                        args.clones / project.name, tree], check=True)
        subprocess.run([*git, "read-tree", project.commit], check=True)
        # A clone may lack its largest files.
        subprocess.run([*git, "checkout-index", "--all"], stderr=subprocess.DEVNULL)
        lines = sum(file.read_bytes().count(b"\n") for file in tree.rglob("*")
                    if file.suffix in SOURCES and file.is_file())
        yardstick = yardstick_seconds(args.yardstick) if args.yardstick else None
        before = cpu_seconds()
        done = subprocess.run(
            ["env", f"XDG_CACHE_HOME={scratch}/cache", "timeout", str(args.timeout),
             args.everyflag, "check", "--format=json"],
            cwd=tree, capture_output=True, text=True)
        # A build may name a folder beside the project.
        report = done.stdout.replace(scratch, "..")
        return {"status": done.returncode, "seconds": cpu_seconds() - before,
                "lines": lines, "yardstick": yardstick,
                "report": json.loads(report) if done.returncode in (0, 1) else None}


def result_of(args: argparse.Namespace, project: Project) -> tuple[Figures, list[Finding]]:
    kept = args.reports / f"{project.name}.json" if args.reports else None
    run = json.loads(kept.read_text()) if kept and kept.exists() else measure(args, project)
    if kept:
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_text(json.dumps(run, indent=1))
    if run.get("yardstick"):
        say_if_slow(project, run)
    report, seconds = run["report"], round(run["seconds"], 1)
    if not report:
        outcome = "stopped" if run["status"] == TIMED_OUT else f"exit {run['status']}"
        return Figures(project.repo, outcome, 0, 0, 0, 0, seconds), []
    arms = report["arms"]
    figures = Figures(project.repo, "done", arms["total"], arms["checked"],
                      arms.get("compiled", 0), report.get("suspects", {}).get("open", 0), seconds)
    return figures, [
        Finding(f["check"], f["severity"], f["file"], f["line"], f["column"], "", "",
                " ".join(f["message"].split()))
        for f in report["findings"]]


def compare(project: Project, old: list[Finding], new: list[Finding]) -> bool:
    """Carries the labels over and prints the differences. False if they need attention."""
    def say(what: str, f: Finding) -> None:
        print(f"{what}: {project.name} {f.file}:{f.line} [{f.check}] {f.message}")

    left, fresh = list(old), []
    # Several findings can share a place, so those whose message is unchanged pair up first.
    for finding in sorted(new, key=lambda f: all(f.message != o.message for o in old)):
        there = [o for o in left if o.place == finding.place]
        if not there:
            fresh.append(finding)
            continue
        earlier = min(there, key=lambda o: o.message != finding.message)
        left.remove(earlier)
        finding.label, finding.reason = earlier.label, earlier.reason
        if earlier.severity != finding.severity:
            say(f"{earlier.severity} became {finding.severity} ({earlier.label})", finding)
        elif earlier.message != finding.message:
            say(f"reworded ({earlier.label})", finding)
    for finding in left:
        say(f"vanished ({finding.label} {finding.severity})", finding)
    for finding in fresh:
        say(f"appeared ({finding.severity})", finding)
    return all(f.label != "true" for f in left) and all(f.label in LABELS for f in new)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("everyflag", type=lambda path: Path(path).resolve())
    parser.add_argument("clones", type=Path, help="has a clone of each project, by its name")
    parser.add_argument("--only", default="*", help="globs for the projects' names")
    parser.add_argument("--reports", type=Path, help="keep the reports here, and reuse those in it")
    parser.add_argument("--timeout", type=int, default=300, help="seconds for one project")
    parser.add_argument("--yardstick", type=Path, help="a C++ file whose parse is the unit of time")
    parser.add_argument("--record", action="store_true", help="make this run the recorded one")
    parser.add_argument("--page", type=Path, help="put the tables into this Markdown page")
    parser.add_argument("--corpus", type=Path, default=Path(__file__).parent)
    args = parser.parse_args()

    corpus = Corpus(args.corpus)
    chosen = [project for project in corpus.projects
              if any(fnmatch.fnmatch(project.name, glob) for glob in args.only.split(","))]
    if absent := [project.repo for project in chosen if not (args.clones / project.name).is_dir()]:
        parser.error(f"{args.clones} has no clone of {', '.join(absent)}")
    recorded = sum(corpus.figures[p.repo].seconds for p in chosen if p.repo in corpus.figures)
    settled = True
    for project in chosen:
        corpus.figures[project.repo], findings = result_of(args, project)
        settled &= compare(project, corpus.findings[project.repo], findings)
        corpus.findings[project.repo] = findings
        sys.stdout.flush()
    print("", tables.by_project(corpus, chosen), tables.by_check(corpus, chosen), sep="\n")
    seconds = sum(corpus.figures[project.repo].seconds for project in chosen)
    print(f"CPU time: {seconds:.0f} s; the recorded run took {recorded:.0f} s")
    if args.record:
        corpus.store(chosen)
    if args.page:
        args.page.write_text(tables.put_into(args.page.read_text(), corpus))
    return 0 if settled else 1


if __name__ == "__main__":
    sys.exit(main())
