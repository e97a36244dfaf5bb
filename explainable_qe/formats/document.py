"""What every reader gives, and what every writer takes."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from explainable_qe.annotation.marks import Mark, Review
from explainable_qe.records import Failure, Segment
from explainable_qe.utils.settings import Settings


class Options(Settings):
    """What settles an ambiguous file. A column goes by its name, or by its number from 1."""

    source_column: str | None = None
    translation_columns: tuple[str, ...] = ()
    id_column: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    source_language: str | None = None
    target_language: str | None = None


class InputRow(NamedTuple):
    segment: Segment | Failure
    cells: dict[str, str]  # the user's columns, as they came
    system: str = ""  # only where there are several


def segment_row(segment: Segment) -> InputRow:
    """For a format that has no columns of its own."""
    names = ("id", "source", "translation", "source_language", "target_language")
    return InputRow(segment, {name: str(value) for name in names if (value := getattr(segment, name)) is not None})


@dataclass(frozen=True)
class Document:
    """One system's segments. `rows` reads them from the start each time, and holds few in memory."""

    path: Path
    kind: str
    rows: Callable[[], Iterator[InputRow]]
    name: str
    encoding: str | None = None
    roles: dict[str, str] = field(default_factory=dict)  # the columns that were taken


class Result(NamedTuple):
    row: InputRow
    record: dict[str, Any]
    machine_marks: tuple[Mark, ...] = ()
    review: Review | None = None

    @property
    def failed(self) -> bool:
        return "error" in self.record

    @property
    def texts(self) -> tuple[str, str]:
        return self.record["source"], self.record["translation"]

    @property
    def marks(self) -> list[Mark]:
        """Those that stand."""
        return [
            mark for mark in (self.review.marks if self.review else self.machine_marks) if mark.state != "dismissed"
        ]

    @property
    def post_edit(self) -> str | None:
        return self.review.post_edit if self.review else None

    def describe(self, mark: Mark) -> str:
        who = {"open": "machine", "accepted": "machine, accepted by the reviewer", "added": "reviewer"}[mark.state]
        return mark.describe(*self.texts) + (f" ({who})" if self.review else "")


class Export(NamedTuple):
    documents: list[Document]
    columns: list[str]
    results: Iterable[Result]
    reviewed: bool = False
    parameters: int = 0  # of the models, which WMT asks for
