"""Detecting languages, and knowing when not to trust the answer."""

from contextlib import suppress
from functools import cache, lru_cache
from typing import Any

import regex
from babel import Locale, UnknownLocaleError
from babel.core import get_global, parse_locale
from py3langid.langid import MODEL_FILE, LanguageIdentifier

from explainable_qe.text.markup import find_markup
from explainable_qe.text.words import blank, weighted_length

UNKNOWN = "und"
_SAMPLE = 2000
_NOT_PROSE = regex.compile(r"(?<!\S)\S*(?:://|@|www\.)\S*")
_LETTERS = regex.compile(r"[\p{L}\p{M}]+")
# The detector takes all languages to be equally likely, and so finds Venetian in "Save file".
_PRIORS = dict.fromkeys(("ar", "de", "es", "fr", "hi", "it", "ja", "ko", "nl", "pl", "pt", "ru", "tr", "zh"), 10)
_PRIORS |= {"en": 20, "uk": 10}
_LIKELY, _RULED_OUT, _NEGLIGIBLE = 0.35, 0.01, 1e-6
_FEW = 4
_LETTERS_TO_RULE_OUT = 25
# Too alike for a detector to overrule a user.
_KIN = tuple(frozenset(group.split()) for group in (
    "bs hr sr sl", "da nb nn no", "id ms jv", "hi mr ne sa", "cs sk", "gl pt", "an ca es ext gl oc", "af nl",
    "bg mk sr", "zh yue wuu", "ar ary arz", "fa ps ur", "as bn", "xh zu", "en pcm", "az tr",
))  # fmt: skip


@cache
def _identifier() -> Any:
    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


@cache
def known_languages() -> dict[str, str]:
    """The languages that can be detected and named, by code."""
    names = Locale("en").languages
    return {code: names[code] for code in _identifier().labels if code in names and code != "zxx"}


def language_name(language: str) -> str:
    return "an unknown language" if language == UNKNOWN else Locale("en").languages.get(base_code(language), language)


@cache
def _other_names() -> dict[str, str]:
    """Three-letter codes, former codes and English names."""
    aliases = {alias: code.split("_")[0] for alias, code in get_global("language_aliases").items()}
    names = {name.lower(): code for code, name in known_languages().items()}
    return {name: code for name, code in (aliases | names).items() if name not in known_languages()} | {"nb": "no"}


@lru_cache(maxsize=256)
def base_code(language: str) -> str:
    """The bare code: "de" for "de-CH", "DE", "deu" and "German"."""
    code = regex.split("[-_]", language.strip().lower())[0]
    return _other_names().get(code, code)


@lru_cache(maxsize=256)
def locale_of(language: str | None) -> Locale | None:
    """CLDR's data for a tag such as "de-CH", or for its language alone, if CLDR has either."""
    code, *subtags = regex.split("[-_]", (language or UNKNOWN).strip())
    for parts in ([base_code(code), *subtags], [base_code(code)]) if code != UNKNOWN else ():
        with suppress(ValueError, UnknownLocaleError):
            return Locale.parse("_".join(parts))
    return None


@lru_cache(maxsize=256)
def script_of(language: str) -> str | None:
    """The script that a tag names or implies, such as "Hant" for "zh-TW"."""
    if not (locale := locale_of(language)):
        return None
    return locale.script or parse_locale(get_global("likely_subtags").get(locale.language, locale.language))[2]


def are_kin(one: str, other: str) -> bool:
    """Whether two bare codes are one language, or two that are too alike to tell apart."""
    return one == other or any({one, other} <= group for group in _KIN)


def _prose(text: str) -> str:
    """The start of a text, without its addresses and markup."""
    sample = text[:_SAMPLE]
    return _NOT_PROSE.sub(" ", blank(sample, [(token.start, token.end) for token in find_markup(sample)]))


@lru_cache(maxsize=1024)  # the rules and the record ask about the same texts
def _ranking(text: str) -> tuple[tuple[str, float], ...]:
    """The languages that a text may be in, with their probabilities, likeliest first."""
    prose, known = _prose(text), known_languages()
    ranked = _identifier().rank(prose) if _LETTERS.search(prose) else []
    weights = [(code, each * _PRIORS.get(code, 1)) for code, each in ranked if each > _NEGLIGIBLE and code in known]
    total = sum(weight for _, weight in weights)
    return tuple(sorted(((code, weight / total) for code, weight in weights), key=lambda each: -each[1]))


def detect(text: str) -> str:
    """The likeliest language, or "und" when none is likely."""
    return next((code for code, probability in _ranking(text)[:1] if probability >= _LIKELY), UNKNOWN)


def likely_languages(text: str) -> list[str]:
    """The few likeliest languages, for a text too short to choose among them."""
    return [code for code, _ in _ranking(text)[:_FEW]]


def is_long_enough_to_detect(text: str) -> bool:
    return weighted_length("".join(_LETTERS.findall(_prose(text)))) >= _LETTERS_TO_RULE_OUT


def is_surely_not(text: str, language: str) -> bool:
    """Whether a text is long and plain enough to rule out a language and its close kin."""
    code = base_code(language)
    if code not in known_languages() or not is_long_enough_to_detect(text) or not (ranking := _ranking(text)):
        return False
    return ranking[0][1] > 1 - _LIKELY and sum(each for other, each in ranking if are_kin(code, other)) < _RULED_OUT
