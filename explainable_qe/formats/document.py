"""What every reader gives, and what every writer takes."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import field_validator

from explainable_qe.annotation.marks import Mark, Review
from explainable_qe.records import Failure, Segment
from explainable_qe.text.languages import base_code, known_languages
from explainable_qe.utils.settings import Settings

SYSTEM = "qe_system"
"""The column in which an export of several systems names each row's own."""


class Options(Settings):
    """What settles an ambiguous file. A column goes by its name, or by its number from 1."""

    source_column: str | None = None
    translation_columns: tuple[str, ...] = ()
    id_column: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    source_language: str | None = None
    target_language: str | None = None

    @field_validator("source_language", "target_language")
    @classmethod
    def _is_a_language(cls, language: str | None) -> str | None:
        """Any code of ISO 639's shape passes, since it has thousands."""
        if language and not (len(code := base_code(language)) in (2, 3) and code.isascii() and code.isalpha()):
            nearest = get_close_matches(language.title(), known_languages().values(), 1)
            remedy = f'Is it "{nearest[0]}"' if nearest else 'Give a code such as "de"'
            raise ValueError(f'"{language[:40]}" is not a language. {remedy}' + "?" * bool(nearest))
        return language


class JsonValue(str):
    """A cell that was not text, such as a number or a list, in JSON's notation. An empty one was null."""


class InputRow(NamedTuple):
    segment: Segment | Failure
    cells: dict[str, str]  # the user's columns, as they came
    system: str = ""  # only where there are several

    def dump(self) -> list[Any]:
        """As plain data, which `parse` reads from JSON."""
        typed = [name for name, cell in self.cells.items() if isinstance(cell, JsonValue)]
        return [vars(self.segment), self.cells, self.system, *typed]

    @classmethod
    def parse(cls, text: str) -> "InputRow":
        values, cells, system, *typed = json.loads(text)
        segment = Failure(**values) if "error" in values else Segment(**values)
        return cls(segment, cells | {name: JsonValue(cells[name]) for name in typed}, system)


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

    def column_of(self, role: str) -> str | None:
        """The name of the cell that holds a field of the segment, such as its "source"."""
        return self.roles.get(role) if self.roles else role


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
        """The source and the translation. Both are empty for a row that could not be read."""
        segment = self.row.segment
        return (segment.source, segment.translation) if isinstance(segment, Segment) else ("", "")

    @property
    def marks(self) -> list[Mark]:
        """Those that stand."""
        return [
            mark for mark in (self.review.marks if self.review else self.machine_marks) if mark.state != "dismissed"
        ]

    @property
    def unmarked_checks(self) -> list[str]:
        """The rules' messages that are not the reason of a mark, whether that stands or was dismissed."""
        reasons = {mark.reason for mark in (self.review.marks if self.review else self.machine_marks)}
        return [check["message"] for check in self.record.get("checks", ()) if check["message"] not in reasons]

    @property
    def post_edit(self) -> str | None:
        return self.review.post_edit if self.review else None

    def describe(self, mark: Mark) -> str:
        """An error's kind and words, and in a review who marked it."""
        who = {"open": "machine", "accepted": "machine, accepted by the reviewer", "added": "reviewer"}[mark.state]
        return mark.describe(*self.texts) + (f" ({who})" if self.review else "")

    def note(self, mark: Mark) -> str:
        """`describe`, with any reason, replacement and comment."""
        suggestion = "" if mark.replacement is None else f"Suggestion: {mark.replacement or 'delete it'}"
        details = mark.reason, suggestion, mark.comment and f"Comment: {mark.comment}"
        return " | ".join(filter(None, (self.describe(mark), *details)))


class Export(NamedTuple):
    documents: list[Document]
    columns: list[str]
    results: Iterable[Result]
    reviewed: bool = False
    parameters: int = 0  # of the models, which WMT asks for

    def document_of(self, result: Result) -> Document:
        return next((each for each in self.documents if each.name == result.row.system), self.documents[0])
