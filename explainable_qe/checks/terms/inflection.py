"""Finding a term in a text, in whatever form the sentence gives it.

Stemmers exist for few languages and miss compounds, so forms are compared by how they start.
"""

import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache

import regex

from explainable_qe.records import Offsets

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Line_Break=SA}"
_WORD = regex.compile(rf"[{_UNSPACED}]|[[\p{{L}}\p{{M}}\p{{N}}]--[{_UNSPACED}]]+", regex.V1)
_ACCENTS = regex.compile(r"[\u0300-\u036f\u0591-\u05c7\u064b-\u065f]")
_VOWELS = "aeiouyаеиоуыэюяіїєьъαεηιουωاويةוי"
_NO_VOWELS = str.maketrans("", "", _VOWELS)
_HAS_UNSPACED = regex.compile(f"[{_UNSPACED}]")
_VERB_ENDING = regex.compile("(?<=..)(?:하다|する)$|(?<=.)[다るうくすむ]$")
_LONGEST_ENDING, _LONGEST_SUFFIXES = 3, 10
_AGGLUTINATIVE = ("tr", "az", "kk", "uz", "fi", "et", "hu", "eu", "ta", "te", "kn", "ml")
_SEPARABLE_VERBS = ("de", "nl")


def words_of(text: str) -> list[tuple[str, Offsets]]:
    """Words as they are written. In scripts without spaces, where a term may end anywhere, each character."""
    return [(match[0], match.span()) for match in _WORD.finditer(text)]


@lru_cache(maxsize=65536)
def bare(word: str) -> str:
    """Without case and accents."""
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", word.casefold())))


def occurrences(term: str, words: list[tuple[str, Offsets]], starts: Iterable[int], language: str) -> Iterator[Offsets]:
    """Where a source has a term, from one of the words `starts`. This is strict: "count" is not in "counter"."""
    parts = [part for part, _ in words_of(term)]
    for first in starts:
        found = words[first : first + len(parts)]
        if len(found) == len(parts) and all(
            _is_form(word, part, language) for (word, _), part in zip(found, parts, strict=True)
        ):
            yield found[0][1][0], found[-1][1][1]


def _is_form(word: str, term: str, language: str) -> bool:
    if term.isupper():
        return word in (term, f"{term}s")  # IT is not "it"
    word, term = bare(word), bare(term)
    if language == "en" or len(term) <= _LONGEST_ENDING:
        return word == term or (len(term) > 2 and word in (f"{term}s", f"{term}es", f"{term.removesuffix('y')}ies"))
    stem = term[:-1] if term[-1] in _VOWELS else term
    return word.startswith(stem) and len(word) - len(stem) <= _LONGEST_ENDING


def has_term(text: str, term: str, language: str) -> bool:
    """Whether a translation has a term. This is lenient: its words may be inflected, compounded or reordered."""
    if _HAS_UNSPACED.search(term):
        return "".join(bare(_VERB_ENDING.sub("", term)).split()) in "".join(bare(text).split())
    words, parts = {bare(word) for word, _ in words_of(text)}, [bare(part) for part, _ in words_of(term)]
    parts = [part.removeprefix("ال") or part for part in parts]  # Arabic's article gives way to a possessive
    content = [
        part for part in parts if len(part) > _LONGEST_ENDING or len(parts) <= 2
    ] or parts  # "de" may become "du"
    longest = _LONGEST_SUFFIXES if language in _AGGLUTINATIVE else _LONGEST_ENDING
    return all(
        _has_form(words, part, longest) or (language in _SEPARABLE_VERBS and _has_verb(words, part)) for part in content
    )


def _has_form(words: set[str], term: str, longest_ending: int = _LONGEST_ENDING) -> bool:
    cut = (len(term) > 2 and term[-1] in _VOWELS) if len(term) < 5 else min(len(term) // 3, _LONGEST_ENDING)
    stem, consonants = term[: len(term) - cut], term.translate(_NO_VOWELS)
    for word in words:
        before, found, after = word.partition(stem)
        is_inflected = len(after) <= cut + longest_ending * (len(stem) > 2) and (not before or len(stem) > 3)
        if found and (is_inflected or (len(term) > 3 and term in word) or len(stem) > 5):
            return True
        if word[0] == term[0] and len(consonants) > 1 and word.translate(_NO_VOWELS) == consonants:  # okno, okien
            return True
    return False


def _has_verb(words: set[str], term: str) -> bool:
    """ "anmelden" in "melden Sie sich an", "angemeldet" or "anzumelden"."""
    splits = ((term[:length], term[length:]) for length in range(2, len(term) - 4))
    return any(
        _has_form(words if prefix in words else {word for word in words if word.startswith(prefix)}, verb)
        for prefix, verb in splits
        if verb.endswith("n")
    )
