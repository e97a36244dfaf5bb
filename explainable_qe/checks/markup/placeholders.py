"""Placeholders, which a program fills in."""

from collections.abc import Iterator

import regex

from explainable_qe.checks.markup.differences import describe, markup_check, unmatched
from explainable_qe.checks.texts import CheckedText
from explainable_qe.checks.wording import listed
from explainable_qe.records import Check
from explainable_qe.text.markup import Markup, find_markup
from explainable_qe.text.markup.stand_ins import is_numeric
from explainable_qe.text.words import blank

# Spacing, the numbers that let arguments be reordered, and the style of a date, which a translator may choose.
_FREE_TO_CHANGE = regex.compile(r"\s|(?<=%)\d+\$|(?<=^\{)\d+|(?<=,\s*(?:date|time)\s*),[^}]*")
_UNNUMBERED = regex.compile(r"%[^A-Za-z$(<@]*[A-Za-z]{1,3}|%@|\{(?::.*)?\}")


def check_placeholders(source: CheckedText, translation: CheckedText, is_for_one_count: bool) -> Iterator[Check]:
    """A plural form that `is_for_one_count` may spell its number out, or show the one that the source spells."""
    if source.choices or translation.choices:
        return  # those of an ICU message are compared branch by branch
    ours, theirs = placeholders_of(source), placeholders_of(translation)
    if all(token.text[0] != ":" for token in ours):
        theirs = [token for token in theirs if token.text[0] != ":"]  # a misplaced space, as in "Note :voir"
    if is_for_one_count:
        ours, theirs = _without_count(ours, theirs), _without_count(theirs, ours)
    if all(_UNNUMBERED.fullmatch(token.text) for token in (*ours, *theirs)):
        yield from _compare_in_order(source, translation, ours, theirs)
        return
    lost, added = unmatched(ours, theirs, identity), unmatched(theirs, ours, identity)
    # A program fills in a name or a number as often as it is used, but each of XLIFF's tags stands once.
    had, has = ({identity(token) for token in side if token.text[0] != "<"} for side in (ours, theirs))
    lost = [token for token in lost if identity(token) not in has]
    strangers = [token for token in added if identity(token) not in had]
    repeats = [token for token in added if identity(token) in had]
    yield from describe(
        "placeholder",
        "placeholder",
        source,
        translation,
        lost,
        strangers + repeats[: max(len(lost) - len(strangers), 0)],
    )


def placeholders_of(side: CheckedText) -> list[Markup]:
    """With those inside tags, as in <a href="%s">, since they take their turn among the arguments."""
    brackets = [(token.start, token.start + 1) for token in side.markup if token.is_tag and token.text[0] in "<]"]
    tokens = find_markup(blank(side.raw, brackets)) if brackets else side.markup
    return [token for token in tokens if token.kind == "placeholder"]


def identity(token: Markup) -> tuple[str, str]:
    """What a translation must keep of a placeholder: its argument and its format."""
    return token.name, "" if token.text[0] == "<" else _FREE_TO_CHANGE.sub("", token.text)


def _without_count(ours: list[Markup], theirs: list[Markup]) -> list[Markup]:
    """Nothing in a catalogue says which placeholder is the count, but it is the only one that may go."""
    spare = unmatched(ours, theirs, lambda token: token.text)
    is_spelled = len(ours) - len(theirs) == len(spare) == 1 and (len(ours) == 1 or is_numeric(spare[0]))
    return [token for token in ours if not (is_spelled and token in spare)]


def _compare_in_order(
    source: CheckedText, translation: CheckedText, ours: list[Markup], theirs: list[Markup]
) -> Iterator[Check]:
    """Unnumbered placeholders are filled in from left to right."""
    lost, added = (unmatched(*sides, key=lambda token: token.text) for sides in ((ours, theirs), (theirs, ours)))
    if lost or added:
        yield from describe("placeholder", "placeholder", source, translation, lost, added)
    elif moved := [(old, new) for old, new in zip(ours, theirs, strict=True) if old.text != new.text]:
        yield markup_check(
            "placeholder",
            f"The placeholders {listed(old.text for old, _ in moved)} changed places, but are filled in by order.",
            *(translation.place(new.start, new.end, "major") for _, new in moved),
            *(source.place(old.start, old.end) for old, _ in moved),
        )
