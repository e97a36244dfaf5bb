"""Rule checks: faults that need no model to see, in plain words."""

from explainable_qe.checks.numbers import check_numbers
from explainable_qe.checks.placeholders import check_placeholders
from explainable_qe.checks.repetition import check_repetition
from explainable_qe.checks.whole import check_language, check_length
from explainable_qe.records import Check, Pair
from explainable_qe.text.words import is_blank


def run_checks(pair: Pair, source_language: str | None, target_language: str | None) -> tuple[Check, ...]:
    """The languages are those that the user gave, if any."""
    if is_blank(pair.translation.raw):
        return (Check("empty", "The translation is empty.", score_factor=0.0),)
    return (
        *check_language(pair, source_language, target_language),
        *check_numbers(pair),
        *check_placeholders(pair),
        *check_repetition(pair),
        *check_length(pair),
    )
