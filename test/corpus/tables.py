"""The corpus's figures as Markdown tables, for the terminal and for docs/accuracy.md."""

import re
from collections import Counter
from collections.abc import Iterable

from records import LABELS, Corpus, Figures, Finding, Project

GROUPS = {"tuned": "developed on", "later": "added later", "batch": "of the first runs"}
# The manual gives only the sum of this group, which is large.
SUMMED = "batch"


def markdown(heading: list[str], rows: Iterable[list[str]]) -> str:
    lines = ["| " + " | ".join(cells) + " |" for cells in [heading, *rows]]
    lines.insert(1, "|---" * len(heading) + "|")
    return "\n".join(lines) + "\n"


def share_true(findings: list[Finding], severity: str) -> str:
    labels = [finding.label for finding in findings if finding.severity == severity]
    return f"{labels.count('true')} of {len(labels)}" if labels else ""


def percent(part: int, whole: int) -> str:
    return f"{100 * part // whole}%" if whole else ""


def project_row(title: str, figures: list[Figures], findings: list[Finding]) -> list[str]:
    arms = sum(row.arms for row in figures)
    return [
        title,
        f"{arms:,}",
        percent(sum(row.read for row in figures), arms),
        percent(sum(row.compiled for row in figures), arms),
        f"{sum(row.open for row in figures):,}",
        share_true(findings, "error"),
        share_true(findings, "warning"),
        f"{sum(row.seconds for row in figures):,.0f}",
    ]


def by_project(corpus: Corpus, projects: list[Project], summed: str = "") -> str:
    rows = []
    for group, description in GROUPS.items():
        members = [p for p in projects if p.group == group]
        for project in members if group != summed else []:
            figures = corpus.figures[project.repo]
            title = project.repo + ("" if figures.outcome == "done" else f" ({figures.outcome})")
            rows.append(project_row(title, [figures], corpus.findings[project.repo]))
        if members:
            rows.append(project_row(
                f"**the {len(members)} {description}**",
                [corpus.figures[p.repo] for p in members],
                [finding for p in members for finding in corpus.findings[p.repo]]))
    heading = ["Project", "Arms", "Read", "Compiled", "Open suspects", "True errors",
               "True warnings", "CPU seconds"]
    return markdown(heading, rows)


def by_check(corpus: Corpus, projects: list[Project]) -> str:
    everything = [finding for p in projects for finding in corpus.findings[p.repo]]

    def row(title: str, findings: list[Finding]) -> list[str]:
        counts = Counter(finding.label for finding in findings)
        return [title, share_true(findings, "error"), share_true(findings, "warning"),
                *(str(counts[label] or "") for label in LABELS[1:])]

    checks = sorted({finding.check for finding in everything})
    rows = [row(check, [f for f in everything if f.check == check]) for check in checks]
    return markdown(["Check", "True errors", "True warnings", "Noise", "False", "Unsure"],
                    [*rows, row("**all**", everything)])


def put_into(page: str, corpus: Corpus) -> str:
    """Replaces the table after each `<!-- corpus: NAME -->` line of the page."""
    for name, text in (("projects", by_project(corpus, corpus.projects, SUMMED)),
                       ("checks", by_check(corpus, corpus.projects))):
        page = re.sub(rf"(<!-- corpus: {name} -->\n)(\|.*\n)*", lambda old: old[1] + text, page)
    return page
