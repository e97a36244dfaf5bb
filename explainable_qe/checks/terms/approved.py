"""A glossary term whose approved translation is missing."""

from collections.abc import Iterator, Sequence

from explainable_qe.checks.terms.inflection import has_term
from explainable_qe.checks.texts import CheckedText
from explainable_qe.checks.wording import listed
from explainable_qe.records import TERMINOLOGY, Check, Offsets, SourceTerm

_LONGEST_RENDERING = 4  # words


def check_terms(
    source: CheckedText, translation: CheckedText, terms: Sequence[SourceTerm], links: Sequence[Offsets]
) -> Iterator[Check]:
    """The term is marked, and so is what the translation has in its place, if the alignment shows that."""
    for term, start, approved in terms:
        if any(has_term(translation.prose, each, translation.language) for each in approved):
            continue
        places = [source.place(start, start + len(term), "major")]
        own = source.text.overlapping(start, start + len(term))
        linked = [word for source_word, word in links if source_word in own and not translation.text.is_markup(word)]
        if linked and max(linked) - min(linked) < _LONGEST_RENDERING:
            first, last = translation.text.words[min(linked)], translation.text.words[max(linked)]
            places.insert(0, translation.place(first[0], last[1], "major", approved[0]))
        options = listed((f"“{each}”" for each in approved), "or")
        yield Check(
            "term", f"The glossary translates “{term}” as {options}, which is missing.", 0.8, tuple(places), TERMINOLOGY
        )
