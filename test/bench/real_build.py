"""One configuration of a CMake project, as the real tools see it."""

import json
import os
import re
import shlex
import sys
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from programs import run

LINE_MARKER = re.compile(r'^# (\d+) "(.*)".*\n', re.M)
CONDITIONAL = re.compile(r"\s*#\s*(if|el|endif)")
# How many of the objects that include a file are compiled to see whether it is broken.
OBJECTS = 2


def preprocessing(entry: Any) -> list[str]:
    """The entry's command, made to print its text with the macros and includes left in."""
    words, kept = iter(shlex.split(entry["command"])), []
    for word in words:
        if word in ("-o", "-MT", "-MF"):
            next(words)
        elif word not in ("-c", "-MD", "-dc"):
            kept.append(word)
    return [*kept, "-E", *(["-Xcompiler=-dD,-dI"] if "nvcc" in kept[0] else ["-dD", "-dI"])]


def whole_arms(file: Path, seen: set[int]) -> set[int]:
    """A macro's call prints on one line, so each line speaks for all up to the next `#if`."""
    lines = file.read_text("latin-1").split("\n")
    bounds = [n for n, line in enumerate(lines, 1) if CONDITIONAL.match(line)]
    spans = [range(a + 1, b) for a, b in zip([0, *bounds], [*bounds, len(lines) + 1])]
    return {line for span in spans if not seen.isdisjoint(span) for line in span}


class Build:
    def __init__(self, source: Path, folder: Path, arguments: str) -> None:
        self.source, self.folder = source, folder
        configure = ["cmake", "-GNinja", f"-S{source}", f"-B{folder}"]
        for name in ("C", "CXX", "CUDA"):
            configure += [f"-DCMAKE_{name}_COMPILER_LAUNCHER=ccache",
                          f"-DCMAKE_{name}_FLAGS_RELEASE=-DNDEBUG"]
        done = run(*configure, "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", *shlex.split(arguments))
        if done.returncode:
            sys.exit(f"{arguments} does not configure:\n{done.stderr[-2000:]}")
        kept = folder / "compiled.json"
        if not kept.exists():
            kept.write_text(json.dumps(self.preprocess()))
        lines, objects, foreign = json.loads(kept.read_text())
        # For each file of the source and build trees: the lines compiled, and for which objects.
        self.lines: dict[Path, set[int]] = {
            Path(file): whole_arms(Path(file), set(seen)) for file, seen in lines.items()}
        self.objects: dict[Path, list[str]] = {Path(file): names for file, names in objects.items()}
        # The words in the headers of other projects.
        self.foreign: set[str] = set(foreign)

    def preprocess(self) -> tuple[dict[str, list[int]], dict[str, list[str]], list[str]]:
        lines: dict[str, set[int]] = defaultdict(set)
        objects: dict[str, set[str]] = defaultdict(set)
        foreign: set[str] = set()
        for entry in json.loads((self.folder / "compile_commands.json").read_text()):
            words = shlex.split(entry["command"])
            output = words[words.index("-o") + 1]
            parts = LINE_MARKER.split(run(*preprocessing(entry), cwd=entry["directory"]).stdout)
            for first, name, text in zip(parts[1::3], parts[2::3], parts[3::3]):
                file = os.path.normpath(os.path.join(entry["directory"], name))
                if not file.startswith((f"{self.source}/", f"{self.folder}/")):
                    foreign.update([] if name.startswith("<") else [text])
                elif os.path.isfile(file):
                    objects[file].add(output)
                    lines[file].update(
                        n for n, line in enumerate(text.split("\n"), int(first)) if line.strip())
        return ({file: sorted(seen) for file, seen in lines.items()},
                {file: sorted(names) for file, names in objects.items()},
                sorted({word for text in foreign for word in re.findall(r"\w+", text)}))

    def macros(self) -> set[tuple[str, str]]:
        """Those of the command lines and the generated headers, with their values."""
        text = (self.folder / "compile_commands.json").read_text()
        found = re.findall(r" -D(\w+)(?:=(\w+))?(?= )", text)
        for file in self.objects:
            if file.is_relative_to(self.folder):
                found += re.findall(r"^#define (\w+) *([01]?) *$", file.read_text(), re.M)
        return {(name, value) for name, value in found if not name.endswith("_EXPORTS")}

    def goals_for(self, files: Iterable[Path]) -> list[str]:
        """A few objects that have each of the files."""
        return sorted({name for file in files for name in sorted(
            self.objects.get(file, []), key=lambda name: file.stem not in name)[:OBJECTS]})

    def first_error(self, goals: list[str], symbol: str = "") -> str | None:
        """No goals stand for all. The objects have to define each `symbol` that they need."""
        done = run("ninja", "-C", self.folder, *goals)
        if symbol and not done.returncode:
            listed = run("nm", "--demangle", *goals, cwd=self.folder).stdout
            found = re.findall(rf"^[\w ]{{16}} (\w) ((?:\w+::)*{symbol}\b.*)", listed, re.M)
            needed = {name for _, name in found} - {name for kind, name in found if kind != "U"}
            return f"no object defines {min(needed)}" if needed else None
        errors = re.findall(r".*(?:\berror\b.*:|undefined reference|multiple definition).*",
                            done.stdout)
        return errors[0] if done.returncode and errors else None
