"""Errors as people count and review them: one Mark for each, on either side or on both."""

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from pydantic import Field, NonNegativeInt, model_validator

from explainable_qe import records
from explainable_qe.annotation.categories import error_title
from explainable_qe.annotation.reasons import quoted
from explainable_qe.records import OMISSION, Assessment, Failure, MarkedError, Severity, Side
from explainable_qe.utils.settings import Settings

PENALTIES = {"critical": 10.0, "major": 5.0, "minor": 1.0}
CATEGORIES = (  # those that a reviewer may choose
    records.MISTRANSLATION,
    records.OMISSION,
    records.ADDITION,
    records.UNTRANSLATED,
    records.GRAMMAR,
    records.SPELLING,
    records.PUNCTUATION,
    records.REGISTER,
    records.INCONSISTENCY,
    records.ENCODING,
    records.TERMINOLOGY,
    records.AWKWARD,
    records.LOCALE,
    records.MARKUP,
    records.OTHER,
)
_LONGEST_COMMENT = 10_000


class Mark(Settings):
    """An omission has an empty range in the translation, or none. A machine's mark is "open" until a person decides."""

    translation: tuple[NonNegativeInt, NonNegativeInt] | None = None
    source: tuple[NonNegativeInt, NonNegativeInt] | None = None
    severity: Literal[Severity, "critical"]  # only a person calls an error critical
    category: str = Field(default="", max_length=80)
    confidence: float | None = Field(default=None, ge=0, le=1)
    state: Literal["open", "accepted", "dismissed", "added"] = "open"
    reason: str = ""  # the machine's
    replacement: str | None = None  # the suggested text for its range in the translation
    comment: str = Field(default="", max_length=_LONGEST_COMMENT)  # a person's

    @classmethod
    def of(cls, error: MarkedError) -> "Mark":
        return cls(
            translation=error.translation.offsets if error.translation else None,
            source=error.source.offsets if error.source else None,
            severity=error.severity,
            category=error.category,
            confidence=error.confidence,
            reason=error.reason,
            replacement=next((text for place, text in error.replacements if place == error.translation), None),
        )

    @model_validator(mode="after")
    def _has_a_place(self) -> "Mark":
        places = [place for place in (self.translation, self.source) if place]
        if not places or any(start > end for start, end in places):
            raise ValueError("a mark needs a range that ends after it starts")
        return self

    @property
    def is_omission(self) -> bool:
        return not self.translation or self.translation[0] == self.translation[1]

    @property
    def is_major(self) -> bool:
        """Whether it is major or worse."""
        return self.severity != "minor"

    def fits(self, source: str, translation: str) -> bool:
        return (self.source or (0, 0))[1] <= len(source) and (self.translation or (0, 0))[1] <= len(translation)

    def words(self, source: str, translation: str) -> str:
        """What is wrong, or what was left out."""
        text, place = (source, self.source) if self.is_omission else (translation, self.translation)
        return text[slice(*place)] if place else ""

    def describe(self, source: str, translation: str) -> str:
        kind = self.category if self.category not in ("", OMISSION) else "omission" if self.is_omission else "error"
        words = self.words(source, translation)
        return f"{self.severity} {kind}" + (f": {words}" if words else "")

    def explain(self, source: str, translation: str) -> str:
        """Its reason, or its words if it has none, as when a person added it. Then any comment."""
        words = self.words(source, translation)
        return " ".join(filter(None, [self.reason or (words and quoted(words)), self.comment]))

    @property
    def title(self) -> str:
        return error_title(self.severity, self.category or (OMISSION if self.is_omission else ""))


class Review(Settings):
    """A person's work on one segment. Marks stay on the translation as it came, beside the post-edit."""

    marks: tuple[Mark, ...] = Field(max_length=5000)
    post_edit: str | None = None
    done: bool = False
    comment: str = Field(default="", max_length=_LONGEST_COMMENT)
    rater: str | None = Field(default=None, max_length=200)
    score: float | None = Field(default=None, ge=0, le=100)


class Scored(NamedTuple):
    """An assessment as plain data, for a store or another process."""

    record: dict[str, Any]
    marks: tuple[Mark, ...] = ()

    @classmethod
    def of(cls, result: Assessment | Failure) -> "Scored":
        return cls(result.to_dict(), () if isinstance(result, Failure) else marks_of(result))

    def dump(self) -> list[Any]:
        return [self.record, [mark.model_dump(mode="json", exclude_defaults=True) for mark in self.marks]]

    @classmethod
    def parse(cls, dumped: list[Any]) -> "Scored":
        return cls(dumped[0], tuple(map(Mark.model_validate, dumped[1])))


def marks_of(assessment: Assessment) -> tuple[Mark, ...]:
    return tuple(map(Mark.of, assessment.errors))


def runs(text: str, marks: Iterable[Mark], side: Side) -> list[tuple[str, Severity | None]]:
    """The text, once, in stretches of one severity. An omission is an empty one. Of two marks, major wins."""
    places: list[tuple[int, int, Severity]] = [
        (place[0], place[1], "major" if mark.is_major else "minor") for mark in marks if (place := getattr(mark, side))
    ]
    edges = sorted({0, len(text), *(edge for place in places for edge in place[:2])})
    stretches: list[tuple[str, Severity | None]] = []
    for edge, following in zip(edges, [*edges[1:], None], strict=True):
        stretches += [("", severity) for start, end, severity in places if start == end == edge]
        if following:
            over = [severity for start, end, severity in places if start <= edge < end]
            stretches.append((text[edge:following], min(over, default=None)))
    return stretches
