"""One source that a file translates in two ways."""

import unicodedata
from collections.abc import Iterator
from dataclasses import replace

from explainable_qe.checks.wording import shortened
from explainable_qe.records import INCONSISTENCY, Check, Segment

_MOST_REMEMBERED = 200_000  # sources, which bounds the memory


class TranslationHistory:
    """The first translation of each source in one file, from one system."""

    def __init__(self) -> None:
        self._first: dict[int, tuple[int, str, str]] = {}

    def note(self, segment: Segment, number: int) -> Segment:
        """The segment, with `earlier` if it differs from the first one of its source. `number` stands in for its id."""
        translation = _spelled_one_way(segment.translation)
        if segment.plural_form or not translation:
            return segment
        key = hash((_spelled_one_way(segment.source), segment.source_language, segment.target_language))
        if first := self._first.get(key):
            return segment if first[0] == hash(translation) else replace(segment, earlier=first[1:])
        if len(self._first) < _MOST_REMEMBERED:
            self._first[key] = (
                hash(translation),
                str(number if segment.id is None else segment.id),
                shortened(translation),
            )
        return segment


def _spelled_one_way(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def check_consistency(segment: Segment) -> Iterator[Check]:
    """Either may be the right one, or both, so nothing is marked and the score stays."""
    if segment.earlier:
        name, translation = segment.earlier
        yield Check(
            "inconsistent",
            f"Segment {name} has the same source, translated as “{translation}”.",
            category=INCONSISTENCY,
        )
