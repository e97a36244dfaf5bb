"""A whole file at a glance."""

import heapq
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from html import escape
from typing import Any

from explainable_qe.annotation.categories import category_name
from explainable_qe.annotation.comparison import Entry
from explainable_qe.annotation.marks import Mark
from explainable_qe.views.text import element

BINS = 10
_WORST = 5


@dataclass
class Tally:
    """Takes no more room for more segments."""

    scored: int = 0
    failed: int = 0
    total: float = 0.0
    histogram: Counter[int] = field(default_factory=Counter)
    severities: Counter[str] = field(default_factory=Counter)
    categories: Counter[str] = field(default_factory=Counter)
    checks: Counter[str] = field(default_factory=Counter)
    worst: list[Entry] = field(default_factory=list)

    def add(self, record: dict[str, Any], marks: Sequence[Mark]) -> None:
        if "error" in record:
            self.failed += 1
            return
        self.scored += 1
        self.total += record["score"]
        self.histogram[min(round(record["score"]) * BINS // 100, BINS - 1)] += 1
        self.severities.update("major" if mark.is_major else "minor" for mark in marks)
        self.categories.update(category_name(mark.category) for mark in marks if mark.category)
        self.checks.update({check["kind"].replace("_", " ") for check in record["checks"]})
        entry = Entry(record["id"], record["source"], record["translation"], record["score"], tuple(marks))
        self.worst = heapq.nsmallest(_WORST, [*self.worst, entry], key=lambda each: each.score)

    def lines(self) -> list[str]:
        lines = [
            f"{self.scored:,} scored, mean {self.total / max(self.scored, 1):.1f}"
            + (f"; {self.failed:,} not scored." if self.failed else "."),
            f"Errors marked: {self.severities['major']:,} major, {self.severities['minor']:,} minor.",
        ]
        for title, counts in (("By category", self.categories), ("Rule checks", self.checks)):
            if counts:
                lines.append(f"{title}: {', '.join(f'{name} {count:,}' for name, count in counts.most_common())}.")
        return lines


def overview_html(tally: Tally) -> str:
    tallest = max(tally.histogram.values(), default=1)
    bars = "".join(
        element(
            "div",
            element("small", f"{tally.histogram[band]:,}")
            + element("i", style=f"height: {64 * tally.histogram[band] / tallest:.0f}px")
            + element("small", f"{band * 100 // BINS}+"),
        )
        for band in range(BINS)
    )
    lines = "".join(element("p", escape(line)) for line in tally.lines())
    return element("section", element("div", lines) + element("div", bars, class_="qe-histogram"), class_="qe-overview")
