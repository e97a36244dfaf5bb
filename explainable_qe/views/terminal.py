"""Summaries for a terminal."""

from collections.abc import Sequence
from typing import TextIO

import regex
from rich.console import Console
from rich.table import Table
from rich.text import Text

from explainable_qe.annotation.categories import category_name
from explainable_qe.annotation.comparison import Comparison, Entry
from explainable_qe.annotation.marks import runs
from explainable_qe.annotation.reasons import quoted
from explainable_qe.records import Side
from explainable_qe.utils.progress import printable
from explainable_qe.views.charts import categories_in
from explainable_qe.views.comparison import method, tables
from explainable_qe.views.overview import Tally

_STYLES = {"major": ("bold red", "[[", "]]"), "minor": ("yellow", "[", "]")}
_LONGEST, _REASONS = 400, 5


def print_summary(tally: Tally, out: TextIO) -> None:
    console = Console(file=out, highlight=False, markup=False, emoji=False)
    console.print("\n".join(tally.lines()))
    if tally.worst:
        console.print("\nThe worst segments. [[major]], [minor], ^ left out:")
    for entry in tally.worst:
        console.print(f"\n{entry.score:3.0f}  id {printable(entry.id)}", style="bold")
        console.print(_marked(entry, "source"), style="dim")
        console.print(_marked(entry, "translation"))
        _print_reasons(entry, console)


def print_comparison(comparison: Comparison, out: TextIO) -> None:
    console = Console(file=out, highlight=False, markup=False, emoji=False, width=None if out.isatty() else 200)
    for header, *rows in [*tables(comparison), _categories(comparison)]:
        table = Table(*map(printable, header), box=None, pad_edge=False)
        for row in rows:
            table.add_row(*(Text(printable(cell), overflow="fold") for cell in row))
        console.print(table, "")
    console.print(method(comparison), "\nWhere they differ most. [[major]], [minor], ^ left out:", sep="\n")
    for entries in comparison.differences:
        first = next(iter(entries.values()))
        console.print(f"\nid {printable(first.id)}:", _marked(first._replace(marks=()), "source"), style="dim")
        for name, entry in entries.items():
            console.print(f"{entry.score:3.0f}  {printable(name)}:", _marked(entry, "translation"))
            _print_reasons(entry, console)


def _categories(comparison: Comparison) -> list[Sequence[str]]:
    """A row for each category and a column for each system, after the header."""

    def cell(counts: dict[str, int] | None) -> str:
        return f"{sum(counts.values()):,} ({counts['major']:,})" if counts else "0"

    return [
        ("Errors (major)", *(system.name for system in comparison.systems)),
        *(
            (
                category_name(category).capitalize(),
                *(cell(each.categories.get(category)) for each in comparison.systems),
            )
            for category in categories_in(comparison.systems)
        ),
    ]


def _print_reasons(entry: Entry, console: Console) -> None:
    for mark in sorted(entry.marks, key=lambda mark: not mark.is_major)[:_REASONS]:
        fix = (
            ""
            if mark.replacement is None
            else f" Fix: {quoted(mark.replacement)}."
            if mark.replacement
            else " Fix: delete it."
        )
        console.print(printable(f"     {mark.title}: {mark.explain(entry.source, entry.translation)}{fix}"))
    if len(entry.marks) > _REASONS:
        console.print(f"     And {len(entry.marks) - _REASONS:,} more.")


def _marked(entry: Entry, side: Side) -> Text:
    text = Text()
    for part, severity in runs(getattr(entry, side), entry.marks, side):
        style, opening, closing = _STYLES[severity] if severity else ("", "", "")
        text.append(opening + (printable(regex.sub(r"\s+", " ", part)) or "^") + closing, style)
    return text[:_LONGEST] + "…" if len(text) > _LONGEST else text
