"""A translation that is far too short or too long, or longer than its field allows."""

from collections.abc import Iterator

from explainable_qe.checks.texts import CheckedText
from explainable_qe.records import ADDITION, OMISSION, OTHER, Check
from explainable_qe.text.words import weighted_length

_SHORTEST, _LONGEST, _SLACK = 0.4, 2.5, 30


def check_length(source: CheckedText, translation: CheckedText) -> Iterator[Check]:
    if source.choices or translation.choices:
        return  # languages differ in their number of plural forms
    ours, theirs = (weighted_length("".join(side.text.readable)) for side in (source, translation))
    if abs(ours - theirs) >= _SLACK:
        if theirs < _SHORTEST * ours:
            yield Check("too_short", "The translation is far shorter than the source.", 0.8, category=OMISSION)
        elif theirs > _LONGEST * ours:
            yield Check("too_long", "The translation is far longer than the source.", 0.8, category=ADDITION)


def check_limit(translation: CheckedText, max_length: int | None) -> Iterator[Check]:
    """Tags take no room, and an entity takes one character."""
    if max_length is None or len(translation.raw) <= max_length or translation.choices:
        return
    hidden = {
        offset
        for token in translation.markup
        if token.is_tag or token.text[0] in "<&"
        for offset in range(token.start + (token.kind == "entity"), token.end)
    }
    shown = [offset for offset in range(len(translation.raw)) if offset not in hidden]
    if len(shown) > max_length:
        message = f"The translation has {len(shown):,} characters, but its limit is {max_length:,}."
        yield Check("max_length", message, 0.8, (translation.place(shown[max_length], shown[-1] + 1, "major"),), OTHER)
