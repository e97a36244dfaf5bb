"""What a language calls units, currencies and scales such as "million", from CLDR."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import Generic, TypeVar

import regex
from babel import Locale
from babel.core import get_global

from explainable_qe.checks.quantities.units import CURRENCY, UNITS, Unit
from explainable_qe.text.languages import locale_of

T = TypeVar("T")
_LONGEST_NAME, _SHORTEST_STEM, _LONGEST_ENDING = 40, 3, 3
_WORD = regex.compile(r"[\p{L}\p{M}--[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}]]*", regex.V1)
_REGIONAL = {"en": "en_001", "es": "es_419", "pt": "pt_PT", "zh": "zh_Hant"}  # "metres", "mil milhões", "公分"
# In common use, and not in CLDR.
_MORE_UNITS = {
    "microgram": "mcg ug", "kilogram": "kilo kgs 公斤", "gram": "gr gm", "pound": "lbs", "ton": "tonne", "tonne": "ton",
    "hour": "hrs", "minute": "mins", "second": "secs", "kilometer-per-hour": "kph", "kilometer": "kms 公里 千米",
    "cubic-centimeter": "cc", "fahrenheit": "F Fahrenheit", "celsius": "C Celsius", "kilobyte": "KB KiB",
    "megabyte": "MiB", "gigabyte": "GiB", "kilocalorie": "calorie Cal", "gallon-imperial": "gallon",
    "pint-imperial": "pint", "fluid-ounce": "oz ounce",
}  # fmt: skip
_MORE_SCALES = {"k": 3, "m": 6, "mn": 6, "mln": 6, "b": 9, "bn": 9, "lakh": 5, "crore": 7}


class Names(Generic[T]):
    """Names, each with all that it can mean, looked up at a place in a text."""

    def __init__(self, entries: Iterable[tuple[str, T]]) -> None:
        meanings, folded = defaultdict[str, set[T]](set), defaultdict[str, set[T]](set)
        for name, meaning in entries:
            if name := _normal(name).strip(" ."):
                meanings[name].add(meaning)
                folded[name.lower()].add(meaning)
        self._exact, self._folded = dict(meanings), dict(folded)
        self._starts = {name[:2] for name in folded}
        self._stems = defaultdict[str, set[T]](set)
        for name, each in folded.items():
            if len(name) > 2 * _SHORTEST_STEM - 1 and name.isalpha():
                self._stems[name[:-1]] |= each

    def at(self, text: str, start: int) -> tuple[int, frozenset[T]]:
        """The end and the meanings of the longest name that starts at `start`, which may be inflected."""
        window = _normal(text[start : start + _LONGEST_NAME])
        lower = window.lower()
        if len(lower) == len(window) and (lower[:2] in self._starts or lower[:1] in self._starts):
            for length in range(len(window), 0, -1):
                name = lower[:length]
                if name not in self._folded and name not in self._stems:
                    continue
                ending = len(_match_word(window, length)) if _match_word(window, length - 1) else 0
                if not ending and name in self._folded:
                    # Case tells MB from Mb, but "5 Mg" is far more often a slip than five megagrams.
                    return start + length, frozenset(self._exact.get(window[:length]) or self._folded[name])
                if length >= _SHORTEST_STEM and ending <= min(_LONGEST_ENDING, length - _SHORTEST_STEM + 1):
                    return start + length + ending, frozenset(self._folded.get(name) or self._stems[name])
        return start, frozenset()

    def exactly(self, name: str) -> frozenset[T]:
        return frozenset(self._exact.get(name, ()))


def _match_word(text: str, start: int) -> str:
    match = _WORD.match(text, start)
    return match[0] if match else ""


_LOOKALIKES = str.maketrans(
    {"\u00a0": " ", "\u202f": " ", "µ": "μ", "º": "°", "’": "'", "％": "%", "￥": "¥", "＄": "$"}
)


def _normal(text: str) -> str:
    return text.translate(_LOOKALIKES)


def _locales(language: str | None) -> list[Locale]:
    locale = locale_of(language)
    found = (locale, locale and locale_of(locale.language), locale and locale_of(_REGIONAL.get(locale.language)))
    return list({str(each): each for each in found if each}.values())


@lru_cache(maxsize=64)
def unit_names(language: str | None) -> Names[Unit]:
    """The language's own names and symbols, with the English ones, which many languages borrow."""
    locales = [*_locales(language), *_locales("en")]
    entries = [entry for locale in locales for entry in (*_units(locale), *_currencies(locale))]
    entries += [(name, UNITS[unit]) for unit, names in _MORE_UNITS.items() for name in names.split()]
    return Names(entries + [(name.replace("°", "° "), unit) for name, unit in entries if name.strip().startswith("°")])


def _units(locale: Locale) -> Iterator[tuple[str, Unit]]:
    patterns = locale._data["unit_patterns"]  # Babel formats with these, but has no call that lists them
    for unit in UNITS.values():
        for forms in patterns.get(unit.cldr_id, {}).values():
            names = (pattern[3:] for form, pattern in forms.items() if form != "per" and pattern.startswith("{0}"))
            yield from ((name, unit) for name in names if name.strip() not in "°′″'\"#")


@cache
def _currency_codes() -> frozenset[str]:
    """Those that are legal tender somewhere today."""
    rows = (row for rows in get_global("territory_currencies").values() for row in rows)
    return frozenset(code for code, _, end, is_tender in rows if is_tender and end is None)


def _currencies(locale: Locale) -> Iterator[tuple[str, Unit]]:
    """Full names, their nouns alone ("dollars" for all dollars), codes, and symbols with and without a country."""
    plurals, english = locale._data["currency_names_plural"], Locale("en").currencies
    names = {code: {locale.currencies.get(code, code), *plurals.get(code, {}).values()} for code in _currency_codes()}
    words = {name: regex.split(r"[\s-]", name.lower()) for each in names.values() for name in each}
    counts = Counter(word for each in words.values() for word in each)
    for code, each in names.items():
        unit, noun = Unit(CURRENCY, code), english.get(code, code).split()[-1].lower()
        symbol = locale.currency_symbols.get(code, code)
        yield from ((name, unit) for name in (*each, symbol))
        # The noun is the word that looks like the English one, or else the one that other currencies share.
        nouns = (max(words[name], key=lambda word: (_bare(word)[:2] == noun[:2], counts[word])) for name in each)
        yield from ((word, unit) for word in nouns if word != code.lower())
        if unicodedata.category(symbol[-1]) == "Sc":
            yield symbol[-1], unit
        if noun in ("dollar", "peso"):
            yield "$", unit


def _bare(word: str) -> str:
    return unicodedata.normalize("NFD", word).encode("ascii", "ignore").decode()


@lru_cache(maxsize=64)
def scale_names(language: str | None) -> Names[int]:
    """Words such as "Milliarden" and "млн", each with its power of ten."""
    own = [entry for locale in _locales(language or "en") for entry in _scales(locale)]
    taken = {name.lower() for name, _ in own}
    return Names([*own, *((name, power) for name, power in _MORE_SCALES.items() if name not in taken)])


def _scales(locale: Locale) -> Iterator[tuple[str, int]]:
    for length in ("long", "short"):
        for patterns in locale.compact_decimal_formats.get(length, {}).values():
            for magnitude, pattern in patterns.items():
                if match := regex.fullmatch(r"(0+)\s*([^0;]+)", pattern.pattern):
                    yield match[2].replace("'", "").strip("."), len(magnitude) - len(match[1])
