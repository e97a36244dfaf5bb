"""A translation in another language, or another script, than was asked for."""

from collections import Counter
from functools import cache, lru_cache

import numpy as np
import regex

from explainable_qe.checks.texts import CheckedText
from explainable_qe.checks.wording import listed
from explainable_qe.records import LOCALE, UNTRANSLATED, Check, Floats
from explainable_qe.text.frequencies import Size, as_listed, has_word_list, zipf_frequencies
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
_EVERYDAY = 4.0
_UNLISTED = 2.0  # the Zipf frequency of a word that is too rare for the list


def check_identity(source: CheckedText, translation: CheckedText) -> Check | None:
    """Only when the user gave the translation's language."""
    wanted = translation.given_language
    if not wanted:
        return None
    own = [word for word, _ in translation.words if word.casefold() not in source.vocabulary]  # names are kept
    script = script_of(wanted)
    if own and is_surely_not(translation.raw, wanted) and not _are_at_home(own, translation.language):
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


def _frequencies(words: list[str], language: str, size: Size = "small") -> Floats:
    return zipf_frequencies([as_listed(word, language) for word in words], language, size)


def _are_at_home(words: list[str], language: str) -> bool:
    """Whether the words that are not the source's are all common in a language."""
    return has_word_list(language) and bool((_frequencies(words, language) >= _EVERYDAY).all())


def _better_language(words: list[str], wanted: str) -> str | None:
    """A language in which the words of a short text are all common, and far more so than in the one that was wanted."""
    if sum(map(len, words)) < _FEWEST_LETTERS or not has_word_list(wanted) or _HAN.search("".join(words)):
        return None
    at_home = _frequencies(words, wanted)
    if at_home.all():
        return None
    for language in likely_languages(" ".join(words)):
        if has_word_list(language) and not are_kin(language, wanted):
            abroad = _frequencies(words, language)
            if abroad.all() and _is_clear(abroad, at_home.clip(_UNLISTED)):
                rarer = _frequencies(words, wanted, "large") if has_word_list(wanted, "large") else at_home
                return language if _is_clear(abroad, np.where(rarer, rarer, _UNLISTED)) else None
    return None


def _is_clear(abroad: Floats, at_home: Floats) -> bool:
    """One word needs more of a lead than each of several."""
    return bool((abroad - at_home).sum() >= _LEAD_PER_WORD * (len(abroad) + 1))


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
