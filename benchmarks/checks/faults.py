"""Planting one fault in a sound segment. These use patterns of their own, and nothing of the rules'."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

from babel.numbers import format_compact_decimal, format_currency, format_decimal, get_decimal_symbol
from babel.units import format_unit

from explainable_qe.records import Segment

Plant = Callable[[Segment, Random, Sequence[Segment]], Segment | None]
"""Takes a segment and its corpus, and gives None where the fault does not apply."""

_PLACEHOLDER = re.compile(r"%\((\w+)\)[sdr]|%[sd]|\{(\w+)\}")
_TAG = re.compile(r"</?[a-z]+[^<>]*>")
_ADDRESS = re.compile(r"https?://[\w./-]+\w|[\w.]+@[a-z.]+[a-z]", re.ASCII)
_LONE_NUMBER = r"(?<![\w.,:/%$–-])(?<!\d\s){}(?![\w:/%–-]|[.,\s]\d)"
_UNITS = (
    ("mass-microgram", "mass-milligram"), ("mass-kilogram", "mass-gram"), ("length-mile", "length-kilometer"),
    ("temperature-fahrenheit", "temperature-celsius"), ("duration-hour", "duration-minute"),
    ("duration-week", "duration-day"), ("volume-milliliter", "volume-liter"), ("mass-pound", "mass-kilogram"),
    ("digital-gigabyte", "digital-megabyte"), ("length-inch", "length-centimeter"),
)  # fmt: skip
_SHORT = 4  # words


class Fault(NamedTuple):
    plant: Plant
    kinds: tuple[str, ...]  # of the checks that count as catching it


def _locale(segment: Segment) -> str:
    return str(segment.target_language).replace("-", "_")


def _rewrite(pattern: re.Pattern[str], change: Callable[[re.Match[str]], str]) -> Plant:
    """Change one match that the translation has once."""

    def plant(segment: Segment, rng: Random, _: Sequence[Segment]) -> Segment | None:
        text = segment.translation
        found = [each for each in pattern.finditer(text) if text.count(each[0]) == 1 and each[0] in segment.source]
        if not found or segment.plural_form == "single":
            return None
        match = rng.choice(found)
        return replace(segment, translation=text[: match.start()] + change(match) + text[match.end() :])

    return plant


def _wrap(source: str, translation: str) -> Plant:
    """Put both texts into markup that the corpora lack, in the place of @."""
    return lambda segment, rng, _: replace(
        segment, source=source.replace("@", segment.source), translation=translation.replace("@", segment.translation)
    )


def _at_number(write: Callable[[int, str, Random], tuple[str, str] | None]) -> Plant:
    """Rewrite a whole number that each side has once. `write` gives the source's text and the translation's."""

    def plant(segment: Segment, rng: Random, _: Sequence[Segment]) -> Segment | None:
        texts = segment.source, segment.translation
        numbers = [each for each in _shared_numbers(segment) if len(each) < 4]
        number = rng.choice(numbers) if numbers else ""
        if not (number and (written := write(int(number), _locale(segment), rng))):
            return None
        source, translation = (
            re.sub(_LONE_NUMBER.format(number), new, text) for text, new in zip(texts, written, strict=True)
        )
        return replace(segment, source=source, translation=translation)

    return plant


def _shared_numbers(segment: Segment) -> list[str]:
    return [
        number
        for number in re.findall(_LONE_NUMBER.format("[1-9][0-9]*"), segment.source)
        if segment.source.count(number) == segment.translation.count(number) == 1
        if re.search(_LONE_NUMBER.format(number), segment.translation)
    ]


def _wrong_unit(number: int, locale: str, rng: Random) -> tuple[str, str]:
    right, wrong = rng.sample(rng.choice(_UNITS), 2)
    return _in_unit(number, right, "en", rng), _in_unit(number, wrong, locale, rng)


def _in_unit(number: int, unit: str, locale: str, rng: Random) -> str:
    return format_unit(number + 2, unit, "long" if rng.random() < 0.5 else "short", locale=locale)  # no duals


def _wrong_currency(number: int, locale: str, rng: Random) -> tuple[str, str]:
    right, wrong = rng.sample(("USD", "EUR", "GBP", "JPY", "CHF", "INR"), 2)
    by_name = rng.random() < 0.5
    source, translation = (
        format_currency(number, code, locale=each, format_type="name" if by_name else "standard")
        for code, each in ((right, "en"), (wrong, locale))
    )
    return source, translation


def _wrong_scale(number: int, locale: str, rng: Random) -> tuple[str, str]:
    right, wrong = rng.sample((10**6, 10**9), 2)
    return (
        format_compact_decimal(number * right, format_type="long", locale="en"),
        format_compact_decimal(number * wrong, format_type="long", locale=locale),
    )


def _kept_separator(number: int, locale: str, rng: Random) -> tuple[str, str] | None:
    written = format_decimal(number * 1000 + rng.randrange(101, 999), locale="en")
    # Spanish without a country may use either notation.
    return (written, written) if get_decimal_symbol(locale) == "," and locale != "es" else None


def _swapped_numbers(number: int, locale: str, rng: Random) -> tuple[str, str]:
    """Two quantities, since the corpora seldom have two side by side."""
    first, second = rng.sample([pair[0] for pair in _UNITS], 2)
    return (
        f"{_in_unit(number, first, 'en', rng)}, {_in_unit(number + 40, second, 'en', rng)}",
        f"{_in_unit(number + 40, first, locale, rng)}, {_in_unit(number, second, locale, rng)}",
    )


def _is_short(segment: Segment) -> bool:
    return len(segment.source.split()) <= _SHORT


def _other_language(is_short: bool) -> Plant:
    """Ask for another of the corpus's languages than the translation is in."""

    def plant(segment: Segment, rng: Random, corpus: Sequence[Segment]) -> Segment | None:
        wanted = str(rng.choice(corpus).target_language)
        is_same = wanted[:2] == _locale(segment)[:2] or segment.translation.lower() == segment.source.lower()
        return None if is_same or _is_short(segment) != is_short else replace(segment, target_language=wanted)

    return plant


def _copied(is_short: bool) -> Plant:
    def plant(segment: Segment, rng: Random, _: Sequence[Segment]) -> Segment | None:
        applies = _is_short(segment) == is_short and segment.translation.lower() != segment.source.lower()
        return replace(segment, translation=segment.source) if applies else None

    return plant


def _other_script(segment: Segment, rng: Random, _: Sequence[Segment]) -> Segment | None:
    """A short text may be the same in both."""
    wanted = {"zh-Hans": "zh-TW", "zh-Hant": "zh-CN"}.get(str(segment.target_language))
    return replace(segment, target_language=wanted) if wanted and not _is_short(segment) else None


def _misspelled(segment: Segment, rng: Random, _: Sequence[Segment]) -> Segment | None:
    """Two letters swapped, or one doubled or dropped, inside a long word in a language that the rule covers."""
    words = [each for each in re.finditer(r"\b[^\W\d_]{6,}\b", segment.translation) if each[0].islower()]
    words = [each for each in words if each[0] not in segment.source]
    if not words or _locale(segment)[:2] not in (
        "cs",
        "de",
        "es",
        "fi",
        "fr",
        "it",
        "nl",
        "pl",
        "pt",
        "ru",
        "sv",
        "uk",
    ):
        return None
    word, text = rng.choice(words), segment.translation
    at = rng.randrange(word.start() + 1, word.end() - 3)
    typed = rng.choice((text[at + 1] + text[at], text[at] + text[at : at + 2], text[at + 1]))
    return replace(segment, translation=text[:at] + typed + text[at + 2 :]) if typed != text[at : at + 2] else None


def _looping(segment: Segment, rng: Random, _: Sequence[Segment]) -> Segment | None:
    words = segment.translation.split()
    return replace(segment, translation=" ".join(words + words[-3:] * 4)) if len(words) > _SHORT else None


def _too_long(segment: Segment, rng: Random, _: Sequence[Segment]) -> Segment | None:
    return (
        None
        if "<" in segment.translation or "&" in segment.translation
        else replace(segment, max_length=len(segment.translation) - 1)
    )


_MARKUP, _ICU, _NUMBER, _UNIT = ("placeholder",), ("icu_message",), ("number",), ("unit",)
_LANGUAGE, _PLURAL = ("wrong_language", "wrong_script"), "{n, plural, one {@} other {@}}"
FAULTS = {
    "Placeholder lost": Fault(_rewrite(_PLACEHOLDER, lambda _: ""), _MARKUP),
    "Placeholder renamed": Fault(_rewrite(re.compile(r"%\(\w+"), lambda each: f"{each[0]}e"), _MARKUP),
    "Placeholder broken": Fault(_rewrite(_PLACEHOLDER, lambda each: each[0].replace("%", "% ").strip("}")), _MARKUP),
    "Placeholders reordered": Fault(_wrap("%s @ %d", "%d @ %s"), _MARKUP),
    "Tag lost": Fault(_rewrite(_TAG, lambda _: ""), _MARKUP),
    "Tag broken": Fault(_rewrite(_TAG, lambda each: f"< {each[0][1:]}"), _MARKUP),
    "Tags wrongly nested": Fault(_wrap("<b><i>@</i></b>", "<b><i>@</b></i>"), _MARKUP),
    "Markdown link broken": Fault(_wrap("[@](/help)", "[@] (/help)"), _MARKUP),
    "Address changed": Fault(_rewrite(_ADDRESS, lambda each: each[0][:-1]), ("url", *_MARKUP)),
    "ICU keyword translated": Fault(_wrap(_PLURAL, _PLURAL.replace("other", "andere")), _ICU),
    "ICU brace lost": Fault(_wrap(_PLURAL, _PLURAL[:-1]), _ICU),
    "Number changed": Fault(_at_number(lambda number, _, rng: (f"{number}", f"{number + rng.randint(1, 9)}")), _NUMBER),
    "Sign lost": Fault(_at_number(lambda number, *_: (f"-{number}", f"{number}")), _NUMBER),
    "Scale changed": Fault(_at_number(_wrong_scale), _NUMBER),
    "Separator kept": Fault(_at_number(_kept_separator), _NUMBER),
    "Numbers swapped": Fault(_at_number(_swapped_numbers), (*_NUMBER, *_UNIT)),
    "Unit changed": Fault(_at_number(_wrong_unit), _UNIT),
    "Currency changed": Fault(_at_number(_wrong_currency), _UNIT),
    "Wrong language, over four words": Fault(_other_language(False), _LANGUAGE),
    "Wrong language, up to four words": Fault(_other_language(True), _LANGUAGE),
    "Wrong Chinese script": Fault(_other_script, _LANGUAGE),
    "Source copied, over four words": Fault(_copied(False), ("copied_source",)),
    "Source copied, up to four words": Fault(_copied(True), ("copied_source",)),
    "Misspelling": Fault(_misspelled, ("spelling",)),
    "Phrase repeated": Fault(_looping, ("repetition",)),
    "Over the length limit": Fault(_too_long, ("max_length",)),
}
