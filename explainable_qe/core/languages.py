"""Detecting languages, and knowing when not to trust the answer."""

from functools import cache
from typing import Any

import regex
from babel import Locale
from py3langid.langid import MODEL_FILE, LanguageIdentifier

from explainable_qe.core.words import weighted_length

UNKNOWN = "und"
_SAMPLE = 2000
_SURE = 0.9
_SURE_LENGTH = 25
# Too alike for a detector to overrule a user.
_KIN = (
    "bs hr sr sl", "da nb nn no", "id ms jv", "hi mr ne sa", "cs sk", "es gl pt an ca oc ext", "af nl", "bg mk sr",
    "zh yue wuu", "ar ary arz", "fa ps ur", "as bn", "xh zu", "en pcm", "az tr",
)  # fmt: skip
_NOT_PROSE = regex.compile(r"\S*(?:://|@|www\.)\S*|<[^<>]*>|\{[^{}]*\}")


@cache
def _identifier() -> Any:
    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def known_languages() -> list[str]:
    return list(_identifier().labels)


def language_name(language: str) -> str:
    return "an unknown language" if language == UNKNOWN else Locale("en").languages.get(base_code(language), language)


def base_code(language: str) -> str:
    """The bare code: "de" for "de-CH", "de_CH" and "DE"."""
    return regex.split("[-_]", language.strip().lower())[0]


def detect(text: str) -> tuple[str, bool]:
    """The likeliest language, and whether the text is long and plain enough to be sure."""
    prose = _NOT_PROSE.sub(" ", text[:_SAMPLE])
    letters = "".join(regex.findall(r"[\p{L}\p{M}]+", prose))
    if not letters:
        return UNKNOWN, False
    language, confidence = _identifier().classify(prose)
    return language, confidence >= _SURE and weighted_length(letters) >= _SURE_LENGTH


def differs(detected: str, expected: str) -> bool:
    """Whether a sure detection rules out the expected language."""
    code = base_code(expected)
    related = any(detected in kin.split() and code in kin.split() for kin in _KIN)
    return code in known_languages() and detected != code and not related
