"""Checks on the translation as a whole: its language and its length."""

from collections.abc import Iterator

from rapidfuzz.distance import Indel

from explainable_qe.checks.placeholders import without_placeholders
from explainable_qe.records import Check, Pair, Place
from explainable_qe.text.languages import base_code, detect, is_surely_not, language_name
from explainable_qe.text.words import split_words, weighted_length

_COPIED_SHARE = 0.9
_LONGER_THAN_A_NAME = 7
_NAMES_SHARE = 2 / 3
_FULL_STOPS = frozenset(".!?。！？؟।")
_SHORTEST, _LONGEST, _LENGTH_SLACK = 0.4, 2.5, 30


def check_language(pair: Pair, source_language: str | None, target_language: str | None) -> Iterator[Check]:
    whole = (Place("translation", 0, len(pair.translation.raw), "major"),)
    source, translation = (text.raw for text in pair)
    copied = _copied_words(pair)
    if _is_list_of_names(copied, source):
        return
    is_copy = copied and _is_prose(copied, pair.source.tokens[-1])
    if is_copy and base_code(target_language or "") != base_code(source_language or detect(source)):
        yield Check("copied_source", "The source was copied, not translated.", 0.2, whole)
    elif target_language and is_surely_not(translation, target_language):
        found, wanted = language_name(detect(translation)), language_name(target_language)
        message = f"The translation is in the wrong language: it reads as {found}, not {wanted}."
        yield Check("wrong_language", message, 0.2, whole)


def _copied_words(pair: Pair) -> list[str]:
    """The source's words if the translation has much the same ones, and otherwise none."""
    source, translation = (
        [word for word in split_words(without_placeholders(text.raw)).tokens if word[0].isalpha()] for text in pair
    )
    likeness = Indel.normalized_similarity([word.lower() for word in source], [word.lower() for word in translation])
    return source if likeness >= _COPIED_SHARE else []


def _is_list_of_names(words: list[str], text: str) -> bool:
    """Such as authors or a reference, which stay as they are in any language."""
    return text.count(",") >= 2 and sum(map(str.istitle, words)) >= _NAMES_SHARE * len(words) > 0


def _is_prose(words: list[str], last_token: str) -> bool:
    """Names, commands and short labels often stay as they are."""
    if last_token in _FULL_STOPS and sum(not word[0].isupper() for word in words) >= 2:
        return True
    return len(words) >= _LONGER_THAN_A_NAME or (len(words) > 3 and sum(map(str.islower, words)) >= 3)


def check_length(pair: Pair) -> Iterator[Check]:
    source, translation = (weighted_length("".join(text.tokens)) for text in pair)
    if abs(source - translation) >= _LENGTH_SLACK:
        if translation < _SHORTEST * source:
            yield Check("too_short", "The translation is far shorter than the source.", 0.8)
        elif translation > _LONGEST * source:
            yield Check("too_long", "The translation is far longer than the source.", 0.8)
