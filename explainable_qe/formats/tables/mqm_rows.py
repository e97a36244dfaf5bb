"""Reading MQM ratings, which have a row for each error, as one row for each segment."""

import json
from collections.abc import Iterable, Iterator
from itertools import groupby

from explainable_qe.formats.reviews import REVIEW
from explainable_qe.formats.tables.columns import SCORE, normalized_name
from explainable_qe.formats.tables.export import ERRORS, PROBLEM

Record = tuple[int, dict[str, str], str]
"""A row's line, its cells, and why it cannot be read."""

EXACT_CELLS = "qe_cells"
"""In our export, each segment's first row has a JSON object here: the cells that the layout alters or lacks."""
EXACT_ROLES = {role: f"qe_{role}" for role in ("id", "source_language", "target_language")}
"""The fields of a segment that are among those cells, if `seg_id` and the texts do not give them."""

_OF_AN_ERROR = ("rater", "category", "severity", "comment")


def is_mqm(columns: Iterable[str]) -> bool:
    """A table that we made of such ratings has their columns too, but a row for each segment."""
    return {*map(normalized_name, columns)} >= {"system", "rater", "category", "severity"} and ERRORS not in columns


def without_tags(text: str) -> str:
    return text.replace("<v>", "").replace("</v>", "")


def mqm_segments(records: Iterable[Record]) -> Iterator[Record]:
    """The errors' columns of other people's ratings are joined by " | ". Ours give way to the review."""
    starts = 0

    def segment(record: Record) -> tuple[int, list[str]]:
        nonlocal starts
        cells = record[1]
        if EXACT_CELLS in cells:
            starts += bool(cells[EXACT_CELLS])  # two segments in a row may be the same
            return starts, [cells.get("system", ""), cells.get("seg_id", "")]
        return 0, [without_tags(cell) for name, cell in cells.items() if normalized_name(name) not in _OF_AN_ERROR]

    for _, group in groupby(records, segment):
        (line, first, fault), *others = group
        cells = {name: without_tags(cell) for name, cell in first.items()}
        for name in first:
            if normalized_name(name) in _OF_AN_ERROR:
                cells[name] = " | ".join([first[name], *(each.get(name, "") for _, each, _ in others)])
        if EXACT_CELLS in first:
            dropped = (*_OF_AN_ERROR, REVIEW, EXACT_CELLS, SCORE, PROBLEM)
            cells = {name: cell for name, cell in cells.items() if name not in dropped}
            cells[EXACT_ROLES["id"]] = cells.get("seg_id", "")
            try:
                cells |= {name: str(cell) for name, cell in json.loads(first[EXACT_CELLS] or "{}").items()}
            except (ValueError, AttributeError, RecursionError):
                fault = f"Its {EXACT_CELLS} is damaged. Export the file again."
            cells |= {REVIEW: first[REVIEW]} if first.get(REVIEW) else {}
            fault = fault or ("" if cells.get("source") or cells.get("target") else first.get(PROBLEM, ""))
        yield line, cells, fault
