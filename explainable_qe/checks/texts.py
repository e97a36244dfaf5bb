"""The two texts of a pair, with what several rules need to know of them."""

from dataclasses import dataclass
from functools import cached_property

import regex

from explainable_qe.records import Offsets, Pair, Place, Segment, Severity, Side, Text
from explainable_qe.text.languages import UNKNOWN, base_code, detect, is_long_enough_to_detect
from explainable_qe.text.markup import Markup, find_markup
from explainable_qe.text.markup.messages import Choice, find_choices
from explainable_qe.text.markup.tokens import URL
from explainable_qe.text.words import blank

_ADDRESS = regex.compile(rf"{URL}|(?<![A-Za-z0-9.+_-])[A-Za-z0-9.+_-]++@(?:[A-Za-z0-9-]+\.)+[A-Za-z]+")
_DIGIT = regex.compile(r"\d")
_PERCENT_SIGN_FIRST = ("tr", "eu", "ku")


@dataclass(frozen=True)
class CheckedText:
    """One side of a pair. `given_language` is the tag that the user gave, if any."""

    side: Side
    text: Text
    given_language: str | None
    other: Text

    @property
    def raw(self) -> str:
        return self.text.raw

    @cached_property
    def language(self) -> str:
        """A bare code: as given, or else detected, which is a guess for a short text."""
        return base_code(self.given_language or detect(self.raw))

    @cached_property
    def sure_language(self) -> str | None:
        """The language's tag, if a rule can rely on it."""
        if self.given_language or not is_long_enough_to_detect(self.raw):
            return self.given_language
        return None if self.language == UNKNOWN else self.language

    @cached_property
    def markup(self) -> tuple[Markup, ...]:
        """Without Turkish's %5, which is five per cent where the other side has 5% or the like."""
        return tuple(token for token in find_markup(self.raw) if not self._is_percentage(token))

    def _is_percentage(self, token: Markup) -> bool:
        if token.text[0] != "%" or not token.text[1:].isdecimal() or self.language not in _PERCENT_SIGN_FIRST:
            return False
        return all(each.text != token.text for each in find_markup(self.other.raw))

    @cached_property
    def choices(self) -> list[Choice]:
        return find_choices(self.raw)

    @cached_property
    def addresses(self) -> list[regex.Match[str]]:
        """Web and e-mail addresses outside the markup."""
        may_have = "@" in self.raw or "//" in self.raw or "www." in self.raw
        return list(_ADDRESS.finditer(self._without_markup)) if may_have else []

    @cached_property
    def prose(self) -> str:
        """The text with blanks for its markup and addresses, so that offsets still hold."""
        return blank(self._without_markup, [match.span() for match in self.addresses])

    @property
    def has_digits(self) -> bool:
        return _DIGIT.search(self.raw) is not None and _DIGIT.search(self.prose) is not None

    @cached_property
    def words(self) -> list[tuple[str, Offsets]]:
        """The words of the prose that start with a letter."""
        prose = self.prose
        return [(prose[start:end], (start, end)) for start, end in self.text.words if prose[start].isalpha()]

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        return frozenset(word.casefold() for word, _ in self.words)

    @cached_property
    def _without_markup(self) -> str:
        return blank(self.raw, [(token.start, token.end) for token in self.markup])

    def place(self, start: int, end: int, severity: Severity | None = None, replacement: str | None = None) -> Place:
        return Place(self.side, start, end, severity, replacement)

    def whole(self, severity: Severity) -> Place:
        return self.place(0, len(self.raw), severity)


def checked_texts(segment: Segment, pair: Pair) -> tuple[CheckedText, CheckedText]:
    return (
        CheckedText("source", pair.source, segment.source_language, pair.translation),
        CheckedText("translation", pair.translation, segment.target_language, pair.source),
    )
