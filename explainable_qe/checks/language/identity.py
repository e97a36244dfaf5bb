"""A translation in another language, or another script, than was asked for."""

from collections import Counter
from functools import cache, lru_cache

import regex

from explainable_qe.checks.texts import CheckedText
from explainable_qe.checks.wording import listed
from explainable_qe.records import LOCALE, UNTRANSLATED, Check, Floats
from explainable_qe.text.frequencies import UNLISTED, list_name, zipf_frequencies
from explainable_qe.text.languages import (
    UNKNOWN,
    are_kin,
    detect,
    is_surely_not,
    language_name,
    likely_languages,
    locale_of,
    script_of,
)
from explainable_qe.text.words import weighted_length

_CHINESE = {"Hans": "Simplified", "Hant": "Traditional"}
_HAN = regex.compile(r"\p{Han}")
_LETTERS = {"Hans": r"\p{Han}", "Hant": r"\p{Han}", "Jpan": r"\p{Han}\p{Hira}\p{Kana}", "Kore": r"\p{Hangul}"}
_SEVERAL_SCRIPTS = ("sr", "bs", "az", "uz", "kk", "pa", "ku", "mn")
_FEWEST_LETTERS, _MOST_WORDS = 4, 8
_LEAD_PER_WORD = 1.0  # in Zipf frequency
_LISTED_SHARE, _EVERYDAY = 0.8, 4.8  # of a text in its own language: words in the small list, and their mean frequency


def check_identity(source: CheckedText, translation: CheckedText) -> Check | None:
    """Only when the user gave the translation's language."""
    wanted = translation.given_language
    if not wanted:
        return None
    own = [word for word, _ in translation.words if word.casefold() not in source.vocabulary]  # names are kept
    script = script_of(wanted)
    if own and not _are_at_home(own, translation.language) and is_surely_not(translation.raw, wanted):
        return _wrong_language(translation, detect(translation.raw))
    if script and _lacks_script(own, wanted, script):
        found = _better_language(own, translation.language) or detect(" ".join(own))
        if found != UNKNOWN and not are_kin(found, translation.language):
            return _wrong_language(translation, found)
        message = f"The translation is not in the script of {wanted}."
        return Check("wrong_script", message, 0.5, (translation.whole("major"),), LOCALE)
    if len(translation.words) <= _MOST_WORDS and (better := _better_language(own, translation.language)):
        return _wrong_language(translation, better)
    return _check_chinese(source, translation, script) if script in _CHINESE and _names_script(wanted) else None


def _wrong_language(translation: CheckedText, found: str) -> Check:
    names = language_name(found), language_name(translation.language)
    message = "The translation is in the wrong language: it reads as {}, not {}.".format(*names)
    return Check("wrong_language", message, 0.2, (translation.whole("major"),), UNTRANSLATED)


def _names_script(tag: str) -> bool:
    """Plain "zh" allows either script, but "zh-TW" and "zh-Hans" do not."""
    return regex.search("[-_]", tag) is not None


@lru_cache(maxsize=64)
def _letters_of(script: str) -> regex.Pattern[str]:
    return regex.compile("[{}]".format(_LETTERS.get(script, rf"\p{{{script}}}")))


def _lacks_script(words: list[str], tag: str, script: str) -> bool:
    locale = locale_of(tag)
    if not locale or (locale.language in _SEVERAL_SCRIPTS and script.lower() not in tag.lower()):
        return False
    letters = "".join(word for word in words if not word.isupper())  # acronyms travel
    return weighted_length(letters) >= _FEWEST_LETTERS and not _letters_of(script).search("".join(words))


def _are_at_home(words: list[str], language: str) -> bool:
    """Whether words are nearly all common in a language. Most translations pass here, and need no slower detection."""
    if not list_name(language):
        return False
    frequencies = zipf_frequencies(words, language)
    return bool((frequencies > 0).mean() >= _LISTED_SHARE and frequencies[frequencies > 0].mean() >= _EVERYDAY)


def _better_language(words: list[str], wanted: str) -> str | None:
    """A language in which the words of a short text are far commoner than in the one that was wanted."""
    if sum(map(len, words)) < _FEWEST_LETTERS or not list_name(wanted) or _HAN.search("".join(words)):
        return None
    if zipf_frequencies(words, wanted).all():
        return None
    at_home = _estimates(words, wanted)
    if at_home.min() >= UNLISTED:
        return None
    candidates = (each for each in likely_languages(" ".join(words)) if list_name(each) and not are_kin(each, wanted))
    return next((each for each in candidates if _is_clear(zipf_frequencies(words, each), at_home)), None)


def _estimates(words: list[str], language: str) -> Floats:
    """Zipf frequencies from the longest list. A word that it lacks is taken to be somewhat too rare for it."""
    if list_name(language, "large"):
        return zipf_frequencies(words, language, "large").clip(0.5)
    return zipf_frequencies(words, language).clip(UNLISTED - 0.5)


def _is_clear(abroad: Floats, at_home: Floats) -> bool:
    """One word needs more of a lead than each of several."""
    return bool((abroad.clip(1) - at_home).sum() >= _LEAD_PER_WORD * (len(abroad) + 1))


@cache
def _chinese_script(character: str) -> str | None:
    """None for a character that both scripts use."""
    import hanzidentifier  # slow to import

    return {hanzidentifier.SIMPLIFIED: "Hans", hanzidentifier.TRADITIONAL: "Hant"}.get(
        hanzidentifier.identify(character)
    )


def _check_chinese(source: CheckedText, translation: CheckedText, script: str) -> Check | None:
    quoted = set(source.raw) if source.language != "zh" else set()
    found = [(match, _chinese_script(match[0])) for match in _HAN.finditer(translation.prose) if match[0] not in quoted]
    counts, other = Counter(each for _, each in found), "Hans" if script == "Hant" else "Hant"
    wanted = f"{translation.given_language} is written in {_CHINESE[script]}"
    if counts[other] > counts[script]:
        message = f"The translation is in {_CHINESE[other]} Chinese, but {wanted}."
        return Check("wrong_script", message, 0.5, (translation.whole("major"),), LOCALE)
    if wrong := [match for match, each in found if each == other]:
        message = (
            f"The translation has {listed(match[0] for match in wrong)} in {_CHINESE[other]} Chinese, but {wanted}."
        )
        return Check(
            "wrong_script", message, 0.9, tuple(translation.place(*each.span(), "minor") for each in wrong), LOCALE
        )
    return None
