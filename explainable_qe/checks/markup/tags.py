"""Tags of HTML, XLIFF and subtitles, and their counterparts in Markdown."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

import regex

from explainable_qe.checks.markup.addresses import in_any_language
from explainable_qe.checks.markup.differences import describe, markup_check, unmatched
from explainable_qe.checks.texts import CheckedText
from explainable_qe.checks.wording import shortened
from explainable_qe.records import Check
from explainable_qe.text.markup import Markup, find_markup
from explainable_qe.text.markup.stand_ins import READER_ATTRIBUTES

_ATTRIBUTE = regex.compile(r"(?<=\s)([\w:-]++)\s*+=\s*+(?|\"([^\"]*+)\"|'([^']*+)'|([^\s>]++))")
_FREE_ATTRIBUTE = regex.compile(rf"{READER_ATTRIBUTES}|value|label|lang|xml:lang|hreflang|dir", regex.I)
_COSMETIC = (
    "br",
    "sup",
    "sub",
    "*",
    "**",
    "__",
    "~~",
    "`",
)  # losing one changes the look of a text, and breaks nothing


def check_tags(source: CheckedText, translation: CheckedText) -> Iterator[Check]:
    ours, theirs = ([token for token in side.markup if token.is_tag] for side in (source, translation))
    if not (ours or theirs):
        return
    keys = {token: _identity(token, side) for side, tags in ((source, ours), (translation, theirs)) for token in tags}
    kept = {token.text for token in ours} & {token.text for token in theirs}
    keys |= {token: (token.kind, token.text) for token in keys if token.text in kept and "=" in token.text}
    lost, added = unmatched(ours, theirs, keys.get), unmatched(theirs, ours, keys.get)
    if source.choices or translation.choices:  # languages differ in their number of branches
        lost, added = (
            [token for token in some if keys[token] not in known]
            for some, known in ((lost, set(map(keys.get, theirs))), (added, set(map(keys.get, ours))))
        )
    yield from _describe(source, translation, _without_partners(lost), _without_partners(added))
    if source.choices or not (lost or added):
        yield from _check_nesting(ours, theirs, translation)
    if not (lost or added):
        yield from _check_contents(source, translation)


def _identity(token: Markup, side: CheckedText) -> tuple[object, ...]:
    """What a translation must keep of a tag. Placeholders inside it have their own rule."""
    if token.text[0] == "]":
        return token.kind, _address(token.text[2:-1].partition(" ")[0], side)
    if token.text[0] != "<" or not token.name:
        return token.kind, token.text.replace(" ", "")
    attributes = _ATTRIBUTE.findall(token.text)
    kept = sorted(
        (name.lower(), _address(value, side)) for name, value in attributes if not _FREE_ATTRIBUTE.fullmatch(name)
    )
    return token.kind, token.name.lower(), *kept


def _address(value: str, side: CheckedText) -> str:
    for token in find_markup(value):
        value = value.replace(token.text, "")
    return in_any_language(value, side)


def _without_partners(tags: list[Markup]) -> list[Markup]:
    """A pair that was lost or added is one fault, named by its opening tag, or for a link by its address."""
    halves = {kind: Counter(token.name for token in tags if token.kind == kind) for kind in ("open", "close")}
    spare, kept = halves["open"] & halves["close"], []
    for token in tags:
        if token.kind == ("open" if token.name == "[]" else "close") and spare[token.name]:
            spare[token.name] -= 1
        else:
            kept.append(token)
    return kept


def _describe(
    source: CheckedText, translation: CheckedText, lost: list[Markup], added: list[Markup]
) -> Iterator[Check]:
    def group(token: Markup) -> tuple[str, bool]:
        return "link" if token.name == "[]" else "tag" if token.text[
            0
        ] in "<[{" else "formatting", token.name in _COSMETIC

    for noun, is_cosmetic in dict.fromkeys(map(group, lost + added)):
        sides = ([token for token in side if group(token) == (noun, is_cosmetic)] for side in (lost, added))
        old, new = sides
        yield from describe("placeholder", noun, source, translation, old, new, "minor" if is_cosmetic else "major")


def _check_nesting(ours: Sequence[Markup], theirs: Sequence[Markup], translation: CheckedText) -> Iterator[Check]:
    """A source that is only part of a document may itself be badly nested."""
    if (misplaced := _first_misplaced(theirs)) and not _first_misplaced(ours):
        message = f"The tags are wrongly nested: {shortened(misplaced.text)} is out of order."
        yield markup_check("placeholder", message, translation.place(misplaced.start, misplaced.end, "major"))


def _first_misplaced(tags: Sequence[Markup]) -> Markup | None:
    closed = {token.name.lower() for token in tags if token.kind == "close"}  # <p> and <li> need no closing tag
    opened: list[Markup] = []
    for token in tags:
        if token.kind == "open" and token.name.lower() in closed:
            opened.append(token)
        elif token.kind == "close" and not (opened and opened.pop().name.lower() == token.name.lower()):
            return token
    return opened[-1] if opened else None


def _check_contents(source: CheckedText, translation: CheckedText) -> Iterator[Check]:
    """A pair of tags must still hold something, and code must stay as it is."""
    ours, theirs = (list(_innermost(side)) for side in (source, translation))
    was_empty = {token.name for token in ours if not token.text.strip()}
    for token in theirs:
        if not token.text.strip() and token.name not in was_empty:
            place = translation.place(token.start - 1, token.end + 1, "major")  # reaching into both tags
            yield markup_check("placeholder", "A pair of tags no longer encloses any text.", place)
    ours, theirs = (
        [token for token in side if token.name in ("`", "code") and token.text.strip()] for side in (ours, theirs)
    )
    lost, added = (unmatched(*sides, key=lambda token: token.text) for sides in ((ours, theirs), (theirs, ours)))
    changed = min(len(lost), len(added))
    yield from describe("placeholder", "code", source, translation, lost[:changed], added[:changed], "minor")


def _innermost(side: CheckedText) -> Iterator[Markup]:
    """Pairs of tags with no markup between them, each with its content as its text."""
    for first, second in pairwise(side.markup):
        if (first.kind, second.kind) == ("open", "close") and first.name == second.name:
            yield Markup("open", first.end, second.start, side.raw[first.end : second.start], first.name)
