"""The frozen records that carry everything between the layers."""

from bisect import bisect_left, bisect_right
from dataclasses import asdict, dataclass
from functools import cached_property
from operator import itemgetter
from typing import Any, Generic, Literal, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")
Offsets = tuple[int, int]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]
Side = Literal["translation", "source"]
Severity = Literal["minor", "major"]
SourceTerm = tuple[str, int, tuple[str, ...]]  # as the source writes it, where it starts, and its approved translations

# MQM's error categories, under the names that WMT's ratings use.
MISTRANSLATION = "Accuracy/Mistranslation"
OMISSION = "Accuracy/Omission"
ADDITION = "Accuracy/Addition"
UNTRANSLATED = "Accuracy/Untranslated text"
GRAMMAR = "Fluency/Grammar"
SPELLING = "Fluency/Spelling"
PUNCTUATION = "Fluency/Punctuation"
REGISTER = "Fluency/Register"
INCONSISTENCY = "Fluency/Inconsistency"
ENCODING = "Fluency/Character encoding"
TERMINOLOGY = "Terminology/Inappropriate for context"
AWKWARD = "Style/Awkward"
LOCALE = "Locale convention"
MARKUP = "Design/Markup"
OTHER = "Other"
WORD_CATEGORIES = (MISTRANSLATION, ADDITION, UNTRANSLATED, GRAMMAR, SPELLING)  # those that a model tells apart


class Levels(NamedTuple, Generic[T]):
    """Something for the n words of a translation, its n + 1 gaps and the m words of its source."""

    words: T
    gaps: T
    source: T


@dataclass(frozen=True)
class Text:
    """A string as it was given, and its words as code point offsets."""

    raw: str
    words: tuple[Offsets, ...]
    stand_ins: tuple[str | None, ...] = ()  # if it has markup: what models read for each word, or None for itself

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def tokens(self) -> tuple[str, ...]:
        return tuple(self.raw[start:end] for start, end in self.words)

    @cached_property
    def readable(self) -> tuple[str, ...]:
        """The tokens as models read them: a stand-in for each placeholder, and "" for each tag."""
        if not self.stand_ins:
            return self.tokens
        return tuple(
            token if other is None else other for token, other in zip(self.tokens, self.stand_ins, strict=True)
        )

    def is_markup(self, word: int) -> bool:
        return bool(self.stand_ins) and self.stand_ins[word] is not None

    def part(self, first: int, last: int) -> "Text":
        """The words from `first` up to `last`, as a text of their own."""
        words = self.words[first:last]
        if not words:
            return Text("", ())
        origin = words[0][0]
        offsets = tuple((start - origin, end - origin) for start, end in words)
        return Text(self.raw[origin : words[-1][1]], offsets, self.stand_ins[first:last])

    def overlapping(self, start: int, end: int) -> range:
        """The words that overlap the characters from `start` to `end`."""
        return range(
            bisect_right(self.words, start, key=itemgetter(1)), bisect_left(self.words, end, key=itemgetter(0))
        )

    def gap_offset(self, gap: int) -> int:
        """Where a gap lies: at the end of the word before it."""
        return self.words[gap - 1][1] if gap else 0


class Pair(NamedTuple):
    """A source and its translation, split into words."""

    source: Text
    translation: Text

    @property
    def sizes(self) -> Levels[int]:
        return Levels(len(self.translation), len(self.translation) + 1, len(self.source))


class Chunk(NamedTuple):
    """A range of source words and the range of translation words that goes with it. One may be empty."""

    source: Offsets
    translation: Offsets

    def of(self, pair: Pair) -> Pair:
        return Pair(pair.source.part(*self.source), pair.translation.part(*self.translation))

    def select(self, values: Levels[Floats]) -> Levels[Floats]:
        first, last = self.translation
        return Levels(values.words[first:last], values.gaps[first : last + 1], values.source[slice(*self.source)])


@dataclass(frozen=True)
class Segment:
    """What a user asks about. Languages are ISO 639 codes, detected when left out."""

    source: str
    translation: str
    id: str | int | None = None
    source_language: str | None = None
    target_language: str | None = None
    line: int | None = None
    max_length: int | None = None  # of the translation, in characters
    plural_form: Literal["single", "several"] | None = None  # of a plural message: whether it serves one count or more
    terms: tuple[SourceTerm, ...] = ()  # from a glossary
    earlier: tuple[str, str] | None = None  # the id and the different translation of an earlier row with this source


@dataclass(frozen=True)
class Failure:
    """A row that could not be scored."""

    id: str
    line: int
    error: str

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True, eq=False)
class Estimate:
    """One opinion of a pair: a score from 0 to 100, and each place's probability of an error, and of a major one."""

    score: float
    errors: Levels[Floats]
    major: Levels[Floats] | None = None
    explainer: str | None = None
    lead: "Estimate | None" = None  # of a mix of models, the opinion of the one that best finds major errors
    categories: Floats | None = None  # [translation words, WORD_CATEGORIES]: the probability of each, if it is wrong

    def to_dict(self) -> dict[str, Any]:
        record: dict[str, Any] = {"score": round(self.score, 6)}
        for name, values in zip(("word_errors", "gap_errors", "source_errors"), self.errors, strict=True):
            record[name] = values.astype(float).round(6).tolist()
        return record | ({"explainer": self.explainer} if self.explainer else {})


class Place(NamedTuple):
    """Characters that a rule points at. Without a severity, the rule names them but does not mark them."""

    side: Side
    start: int
    end: int
    severity: Severity | None = None
    replacement: str | None = None  # the right text for a place in the translation, if the rule knows it


@dataclass(frozen=True)
class Check:
    """A rule that fired. `score_factor` is the share of the score that it leaves.

    Its places make one error, with its category, and with its message as the reason. A place without a severity is
    that error's counterpart.
    """

    kind: str
    message: str
    score_factor: float = 1.0
    places: tuple[Place, ...] = ()
    category: str = OTHER


@dataclass(frozen=True)
class Location:
    """Whole words on one side, or a gap in the translation."""

    side: Side
    start: int
    end: int
    places: range  # the indices of its words, or of its gap

    @classmethod
    def of_words(cls, pair: Pair, side: Side, words: range) -> "Location":
        text: Text = getattr(pair, side)
        return cls(side, text.words[words[0]][0], text.words[words[-1]][1], words)

    @classmethod
    def of_gap(cls, pair: Pair, gap: int) -> "Location":
        offset = pair.translation.gap_offset(gap)
        return cls("translation", offset, offset, range(gap, gap + 1))

    @property
    def is_omission(self) -> bool:
        return self.start == self.end

    @property
    def offsets(self) -> Offsets:
        return self.start, self.end


@dataclass(frozen=True)
class MarkedError:
    """One error. The record's spans, the review's marks, the page and the exports are all made from these."""

    marked: tuple[Location, ...]  # what is highlighted, the translation's first
    translation: Location | None  # its main place on each side, marked or not
    source: Location | None
    severity: Severity
    confidence: float
    category: str
    reason: str
    check: Check | None = None  # the rule that found it
    replacements: tuple[tuple[Location, str], ...] = ()  # for those marked places that a fix rewrites
    is_swap: bool = False  # its first two places hold each other's words


@dataclass(frozen=True)
class Span(Location):
    """One highlighted place of an error, as the record has it. An omission is an empty span in the translation."""

    text: str
    severity: Severity
    confidence: float
    error: int  # its index in the assessment's errors
    category: str
    counterpart: Offsets | None
    reason: str
    replacement: str | None

    def to_dict(self) -> dict[str, Any]:
        record = {name: value for name, value in vars(self).items() if name != "places"}
        return record | {"counterpart": self.counterpart and list(self.counterpart)}


class Edit(NamedTuple):
    """The suggestion for one error: `text` in place of the translation's characters from `start` to `end`."""

    error: int  # its index in the assessment's errors
    start: int
    end: int
    text: str
    score: float  # of its sentence, with this edit alone


class Fix(NamedTuple):
    translation: str
    score: float


@dataclass(frozen=True, eq=False)
class Assessment:
    """The verdict on one segment, with each component's opinion. `to_dict` gives the documented record."""

    segment: Segment
    pair: Pair
    chunks: tuple[Chunk, ...]
    source_language: str
    target_language: str
    verdict: Estimate
    tags: Levels[Bools]
    alignment: tuple[Offsets, ...]
    errors: tuple[MarkedError, ...]
    checks: tuple[Check, ...]
    components: dict[str, Estimate]
    component_tags: dict[str, Levels[Bools]]
    measured: bool  # whether the models' accuracy was measured on this language pair
    signature: str
    edits: tuple[Edit, ...] | None = None  # None until a fix is asked for
    fix: Fix | None = None

    @property
    def id(self) -> str:
        return str(self.segment.id)

    @property
    def score(self) -> float:
        return round(self.verdict.score, 6)

    @cached_property
    def spans(self) -> tuple[Span, ...]:
        """The errors' marked places, in reading order: the translation's, then the source's."""
        spans = []
        for number, error in enumerate(self.errors):
            replacements = dict(error.replacements)
            for place in error.marked:
                other = error.source if place.side == "translation" else error.translation
                spans.append(
                    Span(
                        **vars(place),
                        text=getattr(self.pair, place.side).raw[place.start : place.end],
                        severity=error.severity,
                        confidence=error.confidence,
                        error=number,
                        category=error.category,
                        counterpart=other.offsets if other else None,
                        reason=error.reason,
                        replacement=replacements.get(place),
                    )
                )
        return tuple(sorted(spans, key=lambda span: (span.side == "source", span.offsets)))

    def to_dict(self) -> dict[str, Any]:
        source, translation = self.pair
        tags = [["BAD" if bad else "OK" for bad in level] for level in self.tags]
        return {
            "id": self.id,
            "source": source.raw,
            "translation": translation.raw,
            "source_language": self.source_language,
            "target_language": self.target_language,
            "score": self.score,
            "words": [list(word) for word in translation.words],
            "source_words": [list(word) for word in source.words],
            **self.verdict.to_dict(),
            **dict(zip(("word_tags", "gap_tags", "source_tags"), tags, strict=True)),
            "alignment": [list(link) for link in self.alignment],
            "spans": [span.to_dict() for span in self.spans],
            "checks": [{"kind": check.kind, "message": check.message} for check in self.checks],
            "components": {name: estimate.to_dict() for name, estimate in self.components.items()},
            **({} if self.edits is None else {"fix": self.fix._asdict() if self.fix else None}),
            "signature": self.signature,
        }
