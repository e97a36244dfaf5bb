"""A glossary, and which of its terms a segment's source has."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from explainable_qe.checks.terms.inflection import bare, occurrences, words_of
from explainable_qe.records import Segment
from explainable_qe.text.languages import base_code, detect, is_surely_not, script_of
from explainable_qe.text.markup import find_markup
from explainable_qe.text.words import blank

SOURCE, TRANSLATION = "source", "translation"  # in place of languages, for a glossary that names none
_KEY_LENGTH = 3


class Term(NamedTuple):
    text: str
    is_approved: bool = True  # a deprecated term is still recognised in a source


Entry = Mapping[str, Sequence[Term]]
"""One concept's terms, by language tag."""
_Index = dict[str, dict[str, list[str]]]  # by a source term's first letters: its approved translations


class Glossary:
    """Terms and their approved translations, in two or more languages. `read_glossary` reads one from a file."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self.entries = list(entries)
        self.languages = list(dict.fromkeys(language for entry in self.entries for language in entry))
        self._indices: dict[tuple[tuple[str, ...], tuple[str, ...]], _Index] = {}

    def covers(self, *languages: str | None) -> bool:
        """Whether it has terms in each of the languages that are known."""
        return SOURCE in self.languages or all(self._columns(language) for language in languages if language)

    def apply(self, segment: Segment) -> Segment:
        """The segment with `terms`: those that its source has, each with its approved translations."""
        sources, targets = self._choose_columns(segment)
        index = self._index(sources, targets)
        words = words_of(blank(segment.source, [(token.start, token.end) for token in find_markup(segment.source)]))
        starts = defaultdict[str, list[int]](list)
        for first, (word, _) in enumerate(words):
            starts[bare(word)[:_KEY_LENGTH]].append(first)
        candidates = [(term, index[key][term], starts[key]) for key in starts if key in index for term in index[key]]
        if not candidates:
            return segment
        language = base_code(segment.source_language or (detect(segment.source) if SOURCE in sources else sources[0]))
        found, taken = [], set[int]()
        for term, approved, firsts in sorted(
            candidates, key=lambda each: -len(each[0])
        ):  # "bank account" before "account"
            spans = [span for span in occurrences(term, words, firsts, language) if taken.isdisjoint(range(*span))]
            taken.update(offset for span in spans for offset in range(*span))
            found += [(segment.source[slice(*span)], span[0], tuple(approved)) for span in spans[:1]]
        return replace(segment, terms=tuple(sorted(found, key=lambda each: each[1])))

    def _columns(self, language: str) -> tuple[str, ...]:
        """The glossary's tag for a language, or else those of its other regions."""
        exact = tuple(tag for tag in self.languages if tag.lower() == language.lower().replace("_", "-"))
        code, script = base_code(language), script_of(language)
        related = (tag for tag in self.languages if base_code(tag) == code)
        return exact or tuple(tag for tag in related if script_of(tag) == script or code in (tag, language))

    def _choose_columns(self, segment: Segment) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """Detection fails on short texts, so the glossary's first language and its only other one have the benefit."""
        if SOURCE in self.languages:
            return (SOURCE,), (TRANSLATION,)
        sources = self._columns(segment.source_language or detect(segment.source))
        if not (sources or segment.source_language or is_surely_not(segment.source, self.languages[0])):
            sources = (self.languages[0],)
        others = tuple(tag for tag in self.languages if tag not in sources)
        if not segment.target_language and len(others) == 1 and not is_surely_not(segment.translation, others[0]):
            return sources, others
        targets = self._columns(segment.target_language or detect(segment.translation))
        return sources, tuple(tag for tag in targets if tag in others)

    def _index(self, sources: tuple[str, ...], targets: tuple[str, ...]) -> _Index:
        if (sources, targets) not in self._indices:
            index: _Index = {}
            spellings: dict[str, str] = {}  # rows for "Account" and "account" give alternatives for one term
            for entry in self.entries:
                approved = [term.text for tag in targets for term in entry.get(tag, ()) if term.is_approved]
                for text in (term.text for tag in sources for term in entry.get(tag, ())) if approved else ():
                    for word, _ in words_of(text)[:1]:
                        term = spellings.setdefault(text if text.isupper() else text.lower(), text)
                        index.setdefault(bare(word)[:_KEY_LENGTH], {}).setdefault(term, []).extend(approved)
            self._indices[sources, targets] = index
        return self._indices[sources, targets]
