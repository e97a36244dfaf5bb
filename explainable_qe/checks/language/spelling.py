"""Plain misspellings: a word that is all but unknown, one keystroke from a common one."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from explainable_qe.checks.texts import CheckedText
from explainable_qe.records import SPELLING, Check
from explainable_qe.text.frequencies import as_listed, zipf_frequencies

_LATIN = "abcdefghijklmnopqrstuvwxyz"
_CYRILLIC = "абвгдежзийклмнопрстуфхцчшщьюя"
# The languages with an alphabet for which wordfreq lists rare words too. Without those, any rare form looks wrong.
_ALPHABETS = {
    "ca": _LATIN + "àçèéíïòóúü", "cs": _LATIN + "áčďéěíňóřšťúůýž", "de": _LATIN + "äöü", "en": _LATIN,
    "es": _LATIN + "áéíñóúü", "fi": _LATIN + "äö", "fr": _LATIN + "àâçèéêëîïôùû", "it": _LATIN + "àèéìòù",
    "nl": _LATIN + "ëï", "no": _LATIN + "åæø", "pl": _LATIN + "ąćęłńóśźż", "pt": _LATIN + "áâãçéêíóôõú",
    "ru": _CYRILLIC + "ёъыэ", "sv": _LATIN + "åäö", "uk": _CYRILLIC + "ґєії",
}  # fmt: skip
_SHORTEST, _LONGEST = 5, 30
_ENDING = 2  # letters: a word that differs there may be another form of the same word
_LEAD_OVER_SLIP, _LEAD = 2.0, 3.4  # Zipf frequencies: of the right word over the word as written
_MOST_MARKED = 20


def check_spelling(source: CheckedText, translation: CheckedText) -> Iterator[Check]:
    language = translation.language
    if language not in _ALPHABETS or not translation.sure_language:
        return
    words = [
        (word, span)
        for word, span in translation.words
        if _SHORTEST <= len(word) <= _LONGEST and word.isalpha() and word[1:].islower()
        if word.casefold() not in source.vocabulary and not _may_be_name(word, span[0], source, translation)
    ]
    listed = [as_listed(word, language) for word, _ in words]
    rare = (zipf_frequencies(listed, language) == 0).nonzero()[0] if words else []
    found = ((*words[index], right) for index in rare if (right := _correction(listed[index], language)))
    for word, (start, end), right in islice(found, _MOST_MARKED):
        right = right.capitalize() if word.istitle() else right
        place = translation.place(start, end, "minor", right)
        yield Check("spelling", f"“{word}” looks like a misspelling of “{right}”.", 0.9, (place,), SPELLING)


def _may_be_name(word: str, start: int, source: CheckedText, translation: CheckedText) -> bool:
    """A capital marks a name unless it opens the text or a German noun. Even then it may be the source's, respelled."""
    if not word[0].isupper():
        return False
    is_forced = start == translation.words[0][1][0] or translation.language == "de"
    names = (each for each, _ in source.words if each.istitle())
    return not is_forced or any(not each.isascii() or each[:3] == word[:3] for each in islice(names, 1, _MOST_MARKED))


@lru_cache(maxsize=16384)
def _correction(word: str, language: str) -> str | None:
    candidates = list(_one_edit_from(word, _ALPHABETS[language]))
    frequencies = zipf_frequencies(candidates, language)
    best = int(frequencies.argmax())
    if not frequencies[best]:
        return None  # most rare words end here, so the long list is seldom needed
    [own] = zipf_frequencies([word], language, "large")
    # Another letter often makes a real, if rare, word. Two letters swapped or one doubled seldom do.
    right = candidates[best]
    is_slip = set(word) == set(right)
    return right if frequencies[best] - own >= (_LEAD_OVER_SLIP if is_slip else _LEAD) else None


def _one_edit_from(word: str, alphabet: str) -> Iterator[str]:
    """A change of the first letter, like one of the ending, mostly gives another real word."""
    for index in range(1, len(word) - _ENDING + 1):
        before, after = word[:index], word[index:]
        yield from (before + letter + after for letter in alphabet)
        yield before + after[1] + after[0] + after[2:]
        if len(after) > _ENDING or after[0] in (before[-1], after[1]):
            yield before + after[1:]
        if len(after) > _ENDING:
            yield from (before + letter + after[1:] for letter in alphabet)
