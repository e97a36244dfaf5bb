"""Summaries for a terminal."""

from typing import TextIO

import regex
from rich.console import Console
from rich.table import Table
from rich.text import Text

from explainable_qe.annotation.comparison import Comparison, Entry
from explainable_qe.annotation.marks import runs
from explainable_qe.records import Side
from explainable_qe.utils.progress import printable
from explainable_qe.views.comparison import method, tables
from explainable_qe.views.overview import Tally

_STYLES = {"major": ("bold red", "[[", "]]"), "minor": ("yellow", "[", "]")}
_LONGEST = 400


def print_summary(tally: Tally, out: TextIO) -> None:
    console = Console(file=out, highlight=False, markup=False, emoji=False)
    console.print("\n".join(tally.lines()))
    if tally.worst:
        console.print("\nThe worst segments. [[major]], [minor], ^ left out:")
    for entry in tally.worst:
        console.print(f"\n{entry.score:3.0f}  id {printable(entry.id)}", style="bold")
        console.print(_marked(entry, "source"), style="dim")
        console.print(_marked(entry, "translation"))


def print_comparison(comparison: Comparison, out: TextIO) -> None:
    console = Console(file=out, highlight=False, markup=False, emoji=False, width=None if out.isatty() else 200)
    for header, *rows in tables(comparison):
        table = Table(*header, box=None, pad_edge=False)
        for row in rows:
            table.add_row(*(Text(printable(cell), overflow="fold") for cell in row))
        console.print(table, "")
    console.print(method(comparison), "\nWhere they differ most. [[major]], [minor], ^ left out:", sep="\n")
    for entries in comparison.differences:
        first = next(iter(entries.values()))
        console.print(f"\nid {printable(first.id)}:", _marked(first._replace(marks=()), "source"), style="dim")
        for name, entry in entries.items():
            console.print(f"{entry.score:3.0f}  {printable(name)}:", _marked(entry, "translation"))


def _marked(entry: Entry, side: Side) -> Text:
    text = Text()
    for part, severity in runs(getattr(entry, side), entry.marks, side):
        style, opening, closing = _STYLES[severity] if severity else ("", "", "")
        text.append(opening + (printable(regex.sub(r"\s+", " ", part)) or "^") + closing, style)
    return text[:_LONGEST] + "…" if len(text) > _LONGEST else text
