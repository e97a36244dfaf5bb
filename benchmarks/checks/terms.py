"""The glossary rule, with Django's own nouns as the glossary."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from explainable_qe.checks import run_checks
from explainable_qe.checks.terms.glossary import Glossary, Term
from explainable_qe.records import Segment
from explainable_qe.text.segments import to_pair

# Each is also a whole string in the catalogues, which gives its translation.
_NOUNS = ("password", "user", "username", "group", "permission", "site", "file", "date", "session", "email address")


def report_terms(catalogues: Sequence[Segment], segments: Sequence[Segment]) -> None:
    """A fault is planted by approving another noun's translation in place of the right one."""
    labels = [each for each in catalogues if each.source.lower() in _NOUNS]
    glossary = Glossary(
        {"en": [Term(each.source)], str(each.target_language): [Term(each.translation)]} for each in labels
    )
    uses = [
        replace(segment, terms=(term,))
        for segment in map(glossary.apply, segments)
        for term in segment.terms
        if segment.source.lower() not in _NOUNS
    ]
    rng, planted = Random(0), []
    for use in uses:
        [(term, start, _)] = use.terms
        others = [each for each in labels if each.target_language == use.target_language]
        absent = [each.translation for each in others if each.source.lower()[:4] not in use.source.lower()]
        planted.append(replace(use, terms=((term, start, (rng.choice(absent),)),)))
    marked, caught = (sum(map(_is_marked, rows)) / len(rows) for rows in (uses, planted))
    print(f"Glossary: {len(uses):,} uses of a term; {marked:.1%} marked; {caught:.1%} of planted faults caught")


def _is_marked(segment: Segment) -> bool:
    return any(check.kind == "term" for check in run_checks(segment, to_pair(segment)))
