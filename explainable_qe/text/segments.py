"""Checking a segment before any model runs."""

from explainable_qe.records import Pair, Segment
from explainable_qe.text.words import is_blank, split_words
from explainable_qe.utils.errors import QEError


def to_pair(segment: Segment, pretokenized: bool = False, max_characters: int | None = None) -> Pair:
    for side, text in (("source", segment.source), ("translation", segment.translation)):
        if not isinstance(text, str):
            raise QEError(f"The {side} must be text, not {type(text).__name__}.")
        if max_characters and len(text) > max_characters:
            raise QEError(f"The {side} has {len(text):,} characters, and the limit is {max_characters:,}. Split it up.")
        try:
            text.encode()
        except UnicodeEncodeError as error:
            raise QEError(f"The {side} has half of a character at position {error.start}. Remove it.") from error
    for language in (segment.source_language, segment.target_language):
        if not isinstance(language, str | None):
            raise QEError(f"A language must be a code such as 'de', not {language!r}.")
    if is_blank(segment.source):
        raise QEError("There is no source. Give the text that was translated.")
    return Pair(split_words(segment.source, pretokenized), split_words(segment.translation, pretokenized))
