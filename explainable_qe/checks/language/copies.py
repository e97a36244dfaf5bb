"""A source that was copied and not translated, told apart from names, which stay as they are."""

import numpy as np
from rapidfuzz.distance import Indel

from explainable_qe.checks.texts import CheckedText
from explainable_qe.records import UNTRANSLATED, Bools, Check, Floats
from explainable_qe.text.frequencies import UNLISTED, list_name, zipf_frequencies
from explainable_qe.text.languages import base_code

_COPIED_SHARE = 0.9
_LONGER_THAN_A_NAME = 7
_SHORTEST_LABEL = 4  # letters
_NAMES_SHARE = 2 / 3
_FULL_STOPS = frozenset(".!?。！？؟।")
_AT_HOME, _NOT_BORROWED = 1.2, 1.5  # leads in Zipf frequency


def is_copy(source: CheckedText, translation: CheckedText) -> bool:
    ours, theirs = ([word.lower() for word, _ in side.words] for side in (source, translation))
    return bool(ours) and Indel.normalized_similarity(ours, theirs, score_cutoff=_COPIED_SHARE) > 0


def check_copy(source: CheckedText, translation: CheckedText) -> Check | None:
    """For a translation that `is_copy`."""
    words = [word for word, _ in source.words]
    if base_code(translation.given_language or "") == source.language or _is_list_of_names(words, source):
        return None
    if _is_prose(words, source.prose.rstrip()[-1]):
        message = "The source was copied, not translated."
        return Check("copied_source", message, 0.2, (translation.whole("major"),), UNTRANSLATED)
    if translation.given_language and _is_label(words, source.language, translation.language):
        message = "The source was left as it is, though it does not look like a name."
        return Check("copied_source", message, 0.7, (translation.whole("minor"),), UNTRANSLATED)
    return None


def _is_list_of_names(words: list[str], source: CheckedText) -> bool:
    """Such as authors or a reference. A warning in title case has the same commas and capitals, but ordinary words."""
    if source.prose.count(",") < 2 or sum(map(str.istitle, words)) < _NAMES_SHARE * len(words):
        return False
    return any(map(str.isdecimal, source.prose)) or bool(_are_ordinary(words, source.language).mean() < _NAMES_SHARE)


def _is_prose(words: list[str], last_character: str) -> bool:
    """Names, commands and short labels often stay as they are."""
    if last_character in _FULL_STOPS and sum(not word[0].isupper() for word in words) >= 2:
        return True
    return len(words) >= _LONGER_THAN_A_NAME or (len(words) > 3 and sum(map(str.islower, words)) >= 3)


def _is_label(words: list[str], source_language: str, target_language: str) -> bool:
    """Ordinary words of the source's language, not written as a name, that the target's language has not borrowed."""
    if (
        not (all(map(str.islower, words[1:])) and list_name(source_language) and list_name(target_language))
        or words[0].isupper()
    ):
        return False
    if not all(map(str.isalpha, words)) or sum(map(len, words)) < _SHORTEST_LABEL:
        return False
    lead = _lead(words, source_language, target_language)
    return bool(_are_ordinary(words, source_language).mean() >= 0.5 and lead.mean() >= _NOT_BORROWED)


def _are_ordinary(words: list[str], language: str) -> Bools:
    """A name is about as common in another language's text as in its own; an ordinary word is not."""
    if not list_name(language):
        return np.zeros(len(words), bool)
    return _lead(words, language, "de" if language == "en" else "en") >= _AT_HOME


def _lead(words: list[str], home: str, abroad: str) -> Floats:
    """How much commoner each word is in one language than in another, in Zipf frequency."""
    return np.asarray(zipf_frequencies(words, home) - zipf_frequencies(words, abroad).clip(UNLISTED))
