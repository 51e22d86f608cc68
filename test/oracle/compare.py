#!/usr/bin/env python3
"""Compiles every configuration of random projects, and compares with everyflag."""

import argparse
import itertools
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from projects import Generator, Project


@dataclass
class Truth:
    valid: int = 0
    broken: set[str] = field(default_factory=set)
    declared: set[str] = field(default_factory=set)
    arms: set[str] = field(default_factory=set)
    unused: set[str] = field(default_factory=set)


def shell(command: str, folder: Path) -> str:
    environment = os.environ | {"LC_ALL": "C", "MAKEFLAGS": "-k", "TMPDIR": str(folder.parent)}
    return subprocess.run(
        command,
        shell=True,
        cwd=folder,
        env=environment,
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ).stdout


def undeclared(output: str) -> set[str]:
    return set(re.findall(r"(?:error: .*?'|undefined reference to `(?:\w+::)?)(n\d+)['(]", output))


def compile_all(project: Project, folder: Path) -> Truth:
    truth = Truth()
    for values in itertools.product(*project.options.values()):
        settings = [f"{name}={value}" for name, value in zip(project.options, values)]
        if "Makefile" in project.files:
            output = shell(f"make {' '.join(settings)}", folder)
        else:
            output = shell(
                f"cmake -S . -B ../build -D{' -D'.join(settings)} && "
                "cmake --build ../build --clean-first",
                folder,
            )
        if "refused" not in output:
            truth.valid += 1
            truth.broken |= undeclared(output)
            truth.declared |= set(re.findall(r"message: declared (n\d+)", output))
            truth.unused |= set(re.findall(r"unused variable '(n\d+)'", output))
            truth.arms |= set(re.findall(r"message: arm ([\w.]+:\d+)", output))
    return truth


def ask(binary: str, folder: Path, *arguments: str) -> Any:
    command = [binary, *arguments, "--format=json"]
    return json.loads(subprocess.run(command, cwd=folder, stdout=subprocess.PIPE).stdout)


def name_in(finding: Any) -> str:
    return str(finding["message"].split("'")[1])


def compare(binary: str, project: Project, folder: Path, seen: Counter[str]) -> list[str]:
    truth = compile_all(project, folder)
    problems = []
    if (count := ask(binary, folder, "options")["valid"]) != str(truth.valid):
        problems.append(f"counts {count} valid configurations, not {truth.valid}")

    reported = set()
    for finding in ask(binary, folder, "check", "--checks=-guard-*")["findings"]:
        name = name_in(finding)
        reported.add(name)
        if name not in truth.broken:
            problems.append(f"false finding on {name}")
        elif finding["severity"] != "error":
            problems.append(f"the finding on {name} is not proved")
        elif name not in undeclared(shell(finding["reproduce"], folder)):
            problems.append(f"the witness for {name} does not break it")
    # A name that no configuration declares is no fault of a configuration.
    problems += [f"missed {name}" for name in sorted(truth.broken & truth.declared - reported)]

    for finding in ask(binary, folder, "check", "--pedantic", "--checks=-unde*")["findings"]:
        where = f"{finding['file']}:{finding['line']}"
        if finding["check"] == "guard-dead-branch" and where not in truth.arms:
            seen["dead arms"] += 1
        elif finding["check"] == "unused-in-branch" and name_in(finding) in truth.unused:
            seen["unused names"] += 1
        elif finding["check"] != "compile-error" or name_in(finding) not in truth.broken:
            problems.append(f"false {finding['check']} at {where}")
    seen["configurations"] += truth.valid
    seen["broken names"] += len(reported)
    seen["sound names"] += len(truth.declared - truth.broken)
    return problems


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", help="the everyflag program")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=100, help="how many projects")
    parser.add_argument("--keep", type=Path, help="copy the projects that disagree here")
    arguments = parser.parse_args()
    binary = os.path.abspath(shutil.which(arguments.binary) or arguments.binary)

    seen: Counter[str] = Counter()
    failed = 0
    for seed in range(arguments.first, arguments.first + arguments.count):
        project = Generator(seed).run()
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch, "project")
            folder.mkdir()
            for name, text in project.files.items():
                (folder / name).write_text(text)
            problems = compare(binary, project, folder, seen)
            if problems and arguments.keep:
                shutil.copytree(folder, arguments.keep / str(seed), dirs_exist_ok=True)
        for problem in problems:
            print(f"seed {seed}: {problem}", flush=True)
        failed += bool(problems)
    totals = ", ".join(f"{count} {what}" for what, count in sorted(seen.items()))
    print(f"{failed} of {arguments.count} projects disagree; {totals}")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
