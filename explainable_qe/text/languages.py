"""Detecting languages, and knowing when not to trust the answer."""

from contextlib import suppress
from functools import cache, lru_cache
from typing import Any

import regex
from babel import Locale, UnknownLocaleError
from babel.core import get_global
from py3langid.langid import MODEL_FILE, LanguageIdentifier

from explainable_qe.text.words import weighted_length

UNKNOWN = "und"
_SAMPLE = 2000
_NOT_PROSE = regex.compile(r"(?<!\S)\S*(?:://|@|www\.)\S*|<[^<>]*>|\{[^{}]*\}")
# The detector takes all languages to be equally likely, and so finds Venetian in "Save file".
_PRIORS = dict.fromkeys(("ar", "de", "es", "fr", "hi", "it", "ja", "ko", "nl", "pl", "pt", "ru", "tr", "zh"), 10)
_PRIORS |= {"en": 20, "uk": 10}
_LIKELY, _RULED_OUT = 0.35, 0.01
_LETTERS_TO_RULE_OUT = 25
# Too alike for a detector to overrule a user.
_KIN = (
    "bs hr sr sl", "da nb nn no", "id ms jv", "hi mr ne sa", "cs sk", "gl pt", "an ca es ext gl oc", "af nl",
    "bg mk sr", "zh yue wuu", "ar ary arz", "fa ps ur", "as bn", "xh zu", "en pcm", "az tr",
)  # fmt: skip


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


def _prose(text: str) -> tuple[str, str]:
    """The start of a text without its addresses and markup, and that prose's letters."""
    prose = _NOT_PROSE.sub(" ", text[:_SAMPLE])
    return prose, "".join(regex.findall(r"[\p{L}\p{M}]+", prose))


def _probabilities(prose: str) -> dict[str, float]:
    known = known_languages()
    weights = {
        code: probability * _PRIORS.get(code, 1) for code, probability in _identifier().rank(prose) if code in known
    }
    total = sum(weights.values()) or 1.0
    return {code: weight / total for code, weight in weights.items()}


def detect(text: str) -> str:
    """The likeliest language, or "und" when none is likely."""
    prose, letters = _prose(text)
    probabilities = _probabilities(prose) if letters else {UNKNOWN: 1.0}
    best = max(probabilities, key=probabilities.__getitem__)
    return best if probabilities[best] >= _LIKELY else UNKNOWN


def is_surely_not(text: str, language: str) -> bool:
    """Whether a text is long and plain enough to rule out a language and its close kin."""
    code, (prose, letters) = base_code(language), _prose(text)
    if code not in known_languages() or weighted_length(letters) < _LETTERS_TO_RULE_OUT:
        return False
    probabilities, kin = (
        _probabilities(prose),
        {code}.union(*(group.split() for group in _KIN if code in group.split())),
    )
    return sum(probabilities.get(each, 0) for each in kin) < _RULED_OUT and max(probabilities.values()) > 1 - _LIKELY
