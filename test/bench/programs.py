"""Runs and times the programs that the benchmarks need."""

import resource
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

Result = TypeVar("Result")


def run(*command: str | Path, cwd: str | Path = ".") -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, errors="replace")


def cpu_seconds(work: Callable[[], Result]) -> tuple[float, Result]:
    """Of the child processes that `work` starts and waits for."""
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = used()
    result = work()
    return used() - before, result


def check_out(clone: Path, tree: Path, revision: str) -> None:
    """Makes `tree`, unless it is there, and puts it at a revision of `clone`."""
    if not (tree / ".git").exists():
        run("git", "clone", "--shared", "--no-checkout", clone, tree).check_returncode()
    # A name such as HEAD^ means another commit once the tree has moved.
    revision = subprocess.check_output(["git", "-C", clone, "rev-parse", revision],
                                       text=True).strip()
    # A clone may lack its largest files, which makes this fail after it has written the others.
    run("git", "-C", tree, "checkout", "--force", "--detach", revision)
    if run("git", "-C", tree, "diff", "--quiet", "--cached", revision).returncode:
        run("git", "-C", tree, "read-tree", revision).check_returncode()
        run("git", "-C", tree, "checkout-index", "--all", "--force")
    run("git", "-C", tree, "clean", "-ffdx")
