"""Plain misspellings: a word that is all but unknown, one keystroke from a common one."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from explainable_qe.checks.texts import CheckedText
from explainable_qe.records import SPELLING, Check
from explainable_qe.text.frequencies import zipf_frequencies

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
_KNOWN = 2.5  # Zipf frequency
_LEAD_OVER_SLIP, _LEAD_OVER_DROP, _LEAD = 1.5, 2.2, 3.6  # of the right word over the word as written
_LISTED_SHARE = 0.8
_MOST_MARKED = 20


def check_spelling(source: CheckedText, translation: CheckedText) -> Iterator[Check]:
    language = translation.language
    if language not in _ALPHABETS or not translation.sure_language:
        return
    if not translation.given_language and not _is_plainly_in(translation, language):
        return
    words = [
        (word, (end - len(word), end))
        for written, (_, end) in translation.words
        if _SHORTEST <= len(word := written.replace("’", "'").rpartition("'")[2]) <= _LONGEST  # l'université
        if word.isalpha() and word[1:].islower() and word.casefold() not in source.vocabulary
    ]
    listed = zipf_frequencies([word for word, _ in words], language)
    rare = (each for each, frequency in zip(words, listed, strict=True) if not frequency)
    plain = ((word, span) for word, span in rare if not _may_be_name(word, span[0], source, translation))
    found = ((word, span, right) for word, span in plain if (right := _correction(word.lower(), language)))
    for word, (start, end), right in islice(found, _MOST_MARKED):
        right = right.capitalize() if word.istitle() else right
        place = translation.place(start, end, "minor", right)
        yield Check("spelling", f"“{word}” looks like a misspelling of “{right}”.", 0.9, (place,), SPELLING)


def _is_plainly_in(translation: CheckedText, language: str) -> bool:
    """The detector can take Spanish for French, and its words would then look misspelled."""
    return bool((zipf_frequencies([word for word, _ in translation.words], language) > 0).mean() >= _LISTED_SHARE)


def _may_be_name(word: str, start: int, source: CheckedText, translation: CheckedText) -> bool:
    """A capital marks a name unless it opens the text or a German noun. Even then it may be the source's, respelled."""
    if not word[0].isupper():
        return False
    is_forced = start == translation.words[0][1][0] or translation.language == "de"
    names = [each for each, _ in source.words[:_MOST_MARKED] if each.istitle()]
    return not is_forced or not all(map(str.isascii, names[1:])) or any(each[:3] == word[:3] for each in names)


@lru_cache(maxsize=16384)
def _correction(word: str, language: str) -> str | None:
    [own] = zipf_frequencies([word], language, "large")
    if own >= _KNOWN:
        return None
    candidates = list(_one_edit_from(word, _ALPHABETS[language]))
    frequencies = zipf_frequencies(candidates, language, "large")
    right, lead = candidates[int(frequencies.argmax())], frequencies.max() - own
    # Another letter often makes a real, if rare, word. Two letters swapped or one doubled seldom do.
    if set(word) == set(right) and len(right) <= len(word):
        return right if lead >= _LEAD_OVER_SLIP else None
    if len(right) > len(word):
        return right if lead >= _LEAD_OVER_DROP else None
    return right if lead >= _LEAD and not own else None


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
