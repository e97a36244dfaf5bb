"""Rule checks: faults that need no model to see. docs/checks.md lists them."""

from collections.abc import Iterator, Sequence

from explainable_qe.checks.language.copies import check_copy, is_copy
from explainable_qe.checks.language.identity import check_identity
from explainable_qe.checks.language.spelling import check_spelling
from explainable_qe.checks.length import check_length, check_limit
from explainable_qe.checks.markup.addresses import check_addresses
from explainable_qe.checks.markup.messages import check_messages
from explainable_qe.checks.markup.placeholders import check_placeholders
from explainable_qe.checks.markup.tags import check_tags
from explainable_qe.checks.quantities.faults import check_quantities
from explainable_qe.checks.repetition import check_repetition
from explainable_qe.checks.terms.approved import check_terms
from explainable_qe.checks.terms.consistency import check_consistency
from explainable_qe.checks.texts import CheckedText, checked_texts
from explainable_qe.records import OMISSION, Check, Offsets, Pair, Segment
from explainable_qe.text.words import is_blank


def run_checks(segment: Segment, pair: Pair, links: Sequence[Offsets] = ()) -> tuple[Check, ...]:
    """The rules that fire on one segment.

    Args:
        segment: Its languages, length limit and glossary terms, where the user gave them.
        pair: Its texts, split into words.
        links: Its word alignment, as (source word, translation word), if there is one.
    """
    if is_blank(pair.translation.raw):
        return (Check("empty", "The translation is empty.", 0.0, category=OMISSION),)
    source, translation = checked_texts(segment, pair)
    return (
        *_check_language(source, translation),
        *check_quantities(source, translation, links),
        *check_addresses(source, translation),
        *check_messages(source, translation),
        *check_placeholders(source, translation, segment.plural_form == "single"),
        *check_tags(source, translation),
        *check_terms(source, translation, segment.terms, links),
        *check_consistency(segment),
        *check_repetition(pair),
        *check_length(source, translation),
        *check_limit(translation, segment.max_length),
    )


def _check_language(source: CheckedText, translation: CheckedText) -> Iterator[Check]:
    """Spelling matters only once the language is right."""
    whole = check_copy(source, translation) if is_copy(source, translation) else check_identity(source, translation)
    yield from [whole] if whole else check_spelling(source, translation)
