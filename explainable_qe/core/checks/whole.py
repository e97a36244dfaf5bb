"""Checks on the translation as a whole: its language and its length."""

from collections.abc import Iterator

from rapidfuzz.distance import Indel

from explainable_qe.core.checks.placeholders import without_placeholders
from explainable_qe.core.languages import base_code, detect, is_surely_not, language_name
from explainable_qe.core.records import Check, Pair, Place
from explainable_qe.core.words import split_words, weighted_length

_COPIED_SHARE = 0.9
_FEWEST_COMMON_WORDS = 3  # names, codes and short labels often stay as they are
_SHORTEST, _LONGEST, _LENGTH_SLACK = 0.4, 2.5, 30


def check_language(pair: Pair, source_language: str | None, target_language: str | None) -> Iterator[Check]:
    whole = (Place("translation", 0, len(pair.translation.raw), "major"),)
    source, translation = (text.raw for text in pair)
    if _is_copy(pair) and base_code(target_language or "") != base_code(source_language or detect(source)):
        yield Check("copied_source", "The source was copied, not translated.", 0.2, whole)
    elif target_language and is_surely_not(translation, target_language):
        found, wanted = language_name(detect(translation)), language_name(target_language)
        message = f"The translation is in the wrong language: it reads as {found}, not {wanted}."
        yield Check("wrong_language", message, 0.2, whole)


def _is_copy(pair: Pair) -> bool:
    if Indel.normalized_similarity(pair.source.tokens, pair.translation.tokens) < _COPIED_SHARE / 2:
        return False
    source, translation = (
        [word for word in split_words(without_placeholders(text.raw)).tokens if word[0].isalpha()] for text in pair
    )
    common_words = sum(not word[0].isupper() for word in source[1:]) + 1
    likeness = Indel.normalized_similarity([word.lower() for word in source], [word.lower() for word in translation])
    return common_words >= _FEWEST_COMMON_WORDS and likeness >= _COPIED_SHARE


def check_length(pair: Pair) -> Iterator[Check]:
    source, translation = (weighted_length("".join(text.tokens)) for text in pair)
    if abs(source - translation) >= _LENGTH_SLACK:
        if translation < _SHORTEST * source:
            yield Check("too_short", "The translation is far shorter than the source.", 0.8)
        elif translation > _LONGEST * source:
            yield Check("too_long", "The translation is far longer than the source.", 0.8)
