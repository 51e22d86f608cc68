#!/usr/bin/env python3
"""Compares the CPU time of `everyflag matrix --plan=all` with a plain loop over the same cells."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from programs import cpu_seconds

Cell = dict[str, Any]


def plain_environment(scratch: Path) -> dict[str, str]:
    """What a person would set by hand on a machine with no GPU."""
    stubs = Path(os.environ.get("CUDA_PATH", "/usr/local/cuda"), "lib64", "stubs")
    environment = {"HCC_AMDGPU_TARGET": "gfx90a", "CUDAARCHS": "80", **os.environ}
    if not shutil.which("nvidia-smi"):
        for stub in stubs.glob("*.so"):
            (scratch / f"{stub.name}.1").symlink_to(stub)
        environment["LD_LIBRARY_PATH"] = f"{os.environ.get('LD_LIBRARY_PATH', '')}:{scratch}"
    return environment


def plain_build(cell: Cell, scratch: Path, environment: dict[str, str], test_goal: str) -> bool:
    source, folder = Path(cell["build"]).parent, scratch / cell["id"]
    settings = [f"{name}={value}" for name, value in cell["settings"].items()]
    steps: list[list[str | Path]]
    if cell["build"].endswith("CMakeLists.txt"):
        steps = [
            ["cmake", "-GNinja", "-S", source, "-B", folder, *(f"-D{s}" for s in settings)],
            ["cmake", "--build", folder, "-j1"],
            ["ctest", "--test-dir", folder],
        ]
    else:
        shutil.copytree(source, folder)
        make: list[str | Path] = ["make", "-C", folder, *settings]
        steps = [make, [*make, test_goal]] if test_goal else [make]
    passed = all(
        subprocess.run(step, env=environment, capture_output=True).returncode == 0 for step in steps
    )
    shutil.rmtree(folder, ignore_errors=True)
    return passed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("everyflag")
    parser.add_argument("project")
    parser.add_argument("--test-goal", default="check", help="of the Makefile; empty for none")
    args, flags = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        command = [args.everyflag, "matrix", args.project, "--plan=all", "--format=json", *flags]
        cold = {**os.environ, "XDG_CACHE_HOME": name, "CCACHE_DIR": f"{name}/ccache"}
        shared, run = cpu_seconds(lambda: subprocess.run(command, env=cold, stdout=subprocess.PIPE))
        cells = json.loads(run.stdout)["cells"]
        environment = plain_environment(scratch)
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            plain, passed = cpu_seconds(
                lambda: list(
                    pool.map(lambda c: plain_build(c, scratch, environment, args.test_goal), cells)
                )
            )
    print(f"{len(cells)} cells, {sum(passed)} pass")
    print(f"plain loop {plain:.0f} s, matrix {shared:.0f} s, ratio {shared / plain:.2f}")
    differing = [c["id"] for c, ok in zip(cells, passed) if ok != (c["status"] == "passed")]
    if differing:
        print("the two disagree on", *differing)
    return 1 if differing else 0


if __name__ == "__main__":
    sys.exit(main())
