"""Errors as people count and review them: one Mark for each, on either side or on both."""

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from pydantic import Field, NonNegativeInt, model_validator

from explainable_qe.records import Assessment, Failure, Offsets, Severity, Side
from explainable_qe.utils.settings import Settings

PENALTIES = {"major": 5.0, "minor": 1.0}
OMISSION = "Accuracy/Omission"
CATEGORIES = (
    "Accuracy/Mistranslation",
    OMISSION,
    "Accuracy/Addition",
    "Accuracy/Untranslated text",
    "Fluency/Grammar",
    "Fluency/Spelling",
    "Fluency/Punctuation",
    "Terminology/Inappropriate for context",
    "Style/Awkward",
    "Other",
)


class Mark(Settings):
    """An omission has an empty range in the translation, or none. A machine's mark is "open" until a person decides."""

    translation: tuple[NonNegativeInt, NonNegativeInt] | None = None
    source: tuple[NonNegativeInt, NonNegativeInt] | None = None
    severity: Severity
    category: str = Field(default="", max_length=80)
    confidence: float | None = Field(default=None, ge=0, le=1)
    state: Literal["open", "accepted", "dismissed", "added"] = "open"

    @model_validator(mode="after")
    def _has_a_place(self) -> "Mark":
        places = [place for place in (self.translation, self.source) if place]
        if not places or any(start > end for start, end in places):
            raise ValueError("a mark needs a range that ends after it starts")
        return self

    @property
    def is_omission(self) -> bool:
        return not self.translation or self.translation[0] == self.translation[1]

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


class Review(Settings):
    """A person's work on one segment. Marks stay on the translation as it came, beside the post-edit."""

    marks: tuple[Mark, ...] = Field(max_length=5000)
    post_edit: str | None = None
    done: bool = False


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
    """Marked source words that belong to a span of the translation are one error with it."""
    words, owned = assessment.pair.source.words, {word for span in assessment.spans for word in span.left_out}
    marks = []
    for span in assessment.spans:
        if span.side == "source" and span.places[0] in owned:
            continue
        here: Offsets = span.start, span.end
        tied = (words[min(span.left_out)][0], words[max(span.left_out)][1]) if span.left_out else None
        translation, source = (None, here) if span.side == "source" else (here, tied)
        category = OMISSION if span.is_omission else ""
        marks.append(
            Mark(
                translation=translation,
                source=source,
                severity=span.severity,
                category=category,
                confidence=span.confidence,
            )
        )
    return tuple(marks)


def runs(text: str, marks: Iterable[Mark], side: Side) -> list[tuple[str, Severity | None]]:
    """The text, once, in stretches of one severity. An omission is an empty one. Of two marks, major wins."""
    places: list[tuple[int, int, Severity]] = [
        (place[0], place[1], mark.severity) for mark in marks if (place := getattr(mark, side))
    ]
    edges = sorted({0, len(text), *(edge for place in places for edge in place[:2])})
    stretches: list[tuple[str, Severity | None]] = []
    for edge, following in zip(edges, [*edges[1:], None], strict=True):
        stretches += [("", severity) for start, end, severity in places if start == end == edge]
        if following:
            over = [severity for start, end, severity in places if start <= edge < end]
            stretches.append((text[edge:following], min(over, default=None)))
    return stretches
