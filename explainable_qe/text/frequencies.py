"""How common a word is in a language, from wordfreq's lists."""

import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from explainable_qe.records import Floats

Size = Literal["small", "large"]  # words down to one in a million, or to one in a hundred million
_CODES = {"no": "nb", "hr": "sh", "bs": "sh", "tl": "fil"}
_COMMAS_BELOW = str.maketrans("şţ", "șț")


class _WordList(NamedTuple):
    """Sorted hashes stand for the words: German's 630,000 then take 8 MB, and not the 70 MB of a dict."""

    hashes: NDArray[np.int64]
    zipfs: Floats


@cache
def _paths(size: Size) -> dict[str, str]:
    import wordfreq  # slow to import

    return dict(wordfreq.available_languages(size))


def has_word_list(language: str, size: Size = "small") -> bool:
    return _CODES.get(language, language) in _paths(size)


@cache
def _word_list(language: str, size: Size) -> _WordList:
    import wordfreq

    bands = wordfreq.read_cBpack(_paths(size)[_CODES.get(language, language)])  # band i is i centibels below 1
    sizes = [len(band) for band in bands]
    hashes = np.fromiter((hash(word) for band in bands for word in band), np.int64, sum(sizes))
    order = np.argsort(hashes)
    return _WordList(hashes[order], np.repeat(9 - np.arange(len(bands), dtype=np.float32) / 100, sizes)[order])


def as_listed(word: str, language: str) -> str:
    """A word as wordfreq spells it."""
    word = word.replace("I", "ı").replace("İ", "i") if language == "tr" else word
    word = unicodedata.normalize("NFC", word).casefold().replace("’", "'")
    return word.translate(_COMMAS_BELOW) if language == "ro" else word


def zipf_frequencies(words: Sequence[str], language: str, size: Size = "small") -> Floats:
    """For each word, the base-10 logarithm of its count in a billion words, or 0 if it is not listed.

    Args:
        words: Spelled by `as_listed`.
        language: A bare code for which `has_word_list` holds. Its list is loaded at the first call.
        size: Which list to look in.
    """
    listed, hashes = _word_list(language, size), np.fromiter(map(hash, words), np.int64, len(words))
    places = np.minimum(listed.hashes.searchsorted(hashes), len(listed.hashes) - 1)
    return np.where(listed.hashes[places] == hashes, listed.zipfs[places], 0)
