"""How common a word is in a language, from wordfreq's lists."""

import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from explainable_qe.records import Floats
from explainable_qe.text.languages import base_code

Size = Literal["small", "large"]  # words down to one in a million, or to one in a hundred million
UNLISTED = 2.0  # a fair guess at the Zipf frequency of a word that the small list lacks
_LIST_NAMES = {"no": "nb", "hr": "sh", "bs": "sh", "tl": "fil"}
_COMMAS_BELOW = str.maketrans("şţ", "șț")


class _WordList(NamedTuple):
    """Sorted hashes stand for the words: German's 630,000 then take 8 MB, and not the 70 MB of a dict."""

    hashes: NDArray[np.int64]
    zipfs: Floats


@cache
def _paths(size: Size) -> dict[str, str]:
    import wordfreq  # slow to import

    return dict(wordfreq.available_languages(size))


def list_name(language: str, size: Size = "small") -> str | None:
    """What wordfreq calls a language, if it has a list of that size for it."""
    name = _LIST_NAMES.get(base_code(language), base_code(language))
    return name if name in _paths(size) else None


@cache
def _word_list(language: str, size: Size) -> _WordList:
    import wordfreq

    bands = wordfreq.read_cBpack(_paths(size)[_LIST_NAMES.get(language, language)])  # band i is i centibels below 1
    sizes = [len(band) for band in bands]
    hashes = np.fromiter((hash(word) for band in bands for word in band), np.int64, sum(sizes))
    order = np.argsort(hashes)
    return _WordList(hashes[order], np.repeat(9 - np.arange(len(bands), dtype=np.float32) / 100, sizes)[order])


def _as_listed(text: str, language: str) -> str:
    """Text as wordfreq spells it."""
    text = text.replace("I", "ı").replace("İ", "i") if language == "tr" else text
    text = unicodedata.normalize("NFC", text).casefold().replace("’", "'")
    return text.translate(_COMMAS_BELOW) if language == "ro" else text


def zipf_frequencies(words: Sequence[str], language: str, size: Size = "small") -> Floats:
    """For each word, the base-10 logarithm of its count in a billion words, or 0 if it is not listed.

    Args:
        words: As they are written.
        language: A bare code that has a `list_name`. Its list is loaded at the first call.
        size: Which list to look in.
    """
    listed = _word_list(language, size)
    spelled = _as_listed("\n".join(words), language).split("\n") if words else []
    hashes = np.fromiter(map(hash, spelled), np.int64, len(spelled))
    places = np.minimum(listed.hashes.searchsorted(hashes), len(listed.hashes) - 1)
    return np.where(listed.hashes[places] == hashes, listed.zipfs[places], 0)
