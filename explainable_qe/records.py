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

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def tokens(self) -> tuple[str, ...]:
        return tuple(self.raw[start:end] for start, end in self.words)

    def part(self, first: int, last: int) -> "Text":
        """The words from `first` up to `last`, as a text of their own."""
        words = self.words[first:last]
        if not words:
            return Text("", ())
        origin = words[0][0]
        return Text(self.raw[origin : words[-1][1]], tuple((start - origin, end - origin) for start, end in words))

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
    """One opinion of a pair: a score from 0 to 100, and the chance of an error, and of a major one, at each place."""

    score: float
    errors: Levels[Floats]
    major: Levels[Floats] | None = None
    explainer: str | None = None

    def to_dict(self) -> dict[str, Any]:
        record: dict[str, Any] = {"score": round(self.score, 6)}
        for name, values in zip(("word_errors", "gap_errors", "source_errors"), self.errors, strict=True):
            record[name] = values.astype(float).round(6).tolist()
        return record | ({"explainer": self.explainer} if self.explainer else {})


@dataclass(frozen=True)
class Span:
    """An error that we show. An omission is an empty span in the translation."""

    side: Side
    start: int
    end: int
    text: str
    severity: Severity
    confidence: float
    places: range  # the indices of its words, or of an omission's gap
    left_out: tuple[int, ...] = ()  # marked source words, with no counterpart, that belong here

    @property
    def is_omission(self) -> bool:
        return self.start == self.end

    def to_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("side", "start", "end", "text", "severity", "confidence")}


class Place(NamedTuple):
    """Characters that a rule points at. Without a severity, the rule names them but does not mark them."""

    side: Side
    start: int
    end: int
    severity: Severity | None = None


@dataclass(frozen=True)
class Check:
    """A rule that fired. `keeps` is the share of the score that it leaves."""

    kind: str
    message: str
    score_factor: float = 1.0
    places: tuple[Place, ...] = ()


class Edit(NamedTuple):
    """The suggestion for one span: `text` in place of the translation's characters from `start` to `end`."""

    span: int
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
    spans: tuple[Span, ...]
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
