"""Reads and writes the corpus's tables: its projects, their findings and their figures."""

import csv
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any, TypeVar

LABELS = ("true", "noise", "false", "unsure")


@dataclass
class Project:
    repo: str
    commit: str
    # "tuned" if the checks were developed on it, "batch" if it came with nine others for a first
    # run, and otherwise "later".
    group: str

    @property
    def name(self) -> str:
        return self.repo.split("/")[1]


@dataclass
class Finding:
    check: str
    severity: str
    file: str
    line: int
    column: int
    # One of LABELS; empty until somebody has read the finding.
    label: str
    reason: str
    message: str

    @property
    def place(self) -> tuple[str, int, int, str]:
        return self.file, self.line, self.column, self.check


@dataclass
class Figures:
    repo: str
    # "done", or why there is no report.
    outcome: str
    arms: int
    read: int
    compiled: int
    open: int
    seconds: float


Row = TypeVar("Row", Project, Finding, Figures)


class Table(csv.Dialect):
    """Tabs, and no quoting: a row can be found with grep and edited by hand."""

    delimiter = "\t"
    lineterminator = "\n"
    quoting = csv.QUOTE_NONE


def load(kind: type[Row], path: Path) -> list[Row]:
    if not path.exists():
        return []
    types: dict[str, Any] = {field.name: field.type for field in fields(kind)}
    rows = csv.DictReader(path.read_text().splitlines(), dialect=Table)
    return [kind(**{key: types[key](text) for key, text in row.items()}) for row in rows]


def save(path: Path, rows: list[Row]) -> None:
    if not rows:
        path.unlink(missing_ok=True)
        return
    with path.open("w") as file:
        writer = csv.DictWriter(file, list(asdict(rows[0])), dialect=Table)
        writer.writeheader()
        writer.writerows(asdict(row) for row in rows)


class Corpus:
    """The tables in one folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.projects = load(Project, folder / "projects.tsv")
        self.figures = {row.repo: row for row in load(Figures, folder / "figures.tsv")}
        self.findings = {p.repo: load(Finding, self.file_of(p)) for p in self.projects}

    def file_of(self, project: Project) -> Path:
        return self.folder / "findings" / f"{project.name}.tsv"

    def store(self, ran: list[Project]) -> None:
        (self.folder / "findings").mkdir(exist_ok=True)
        for project in ran:
            save(self.file_of(project), self.findings[project.repo])
        figures = [self.figures[p.repo] for p in self.projects if p.repo in self.figures]
        save(self.folder / "figures.tsv", figures)
