"""Running the rules on two strings."""

from explainable_qe.checks import run_checks
from explainable_qe.records import Segment
from explainable_qe.text.segments import to_pair


def checks(source, translation, *languages, links=(), glossary=None, **fields):
    segment = Segment(source, translation, None, *languages, **fields)
    return run_checks(glossary.apply(segment) if glossary else segment, to_pair(segment), links)


def marks(source, translation, *languages, **options):
    """Each check's kind and severity, and the text that it marks."""
    texts = {"source": source, "translation": translation}
    return [
        (check.kind, place.severity, texts[place.side][place.start : place.end])
        for check in checks(source, translation, *languages, **options)
        for place in check.places
        if place.severity
    ]
