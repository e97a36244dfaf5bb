"""Comparing two lists of markup, and saying what was lost, added, changed or broken."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import zip_longest

import regex

from explainable_qe.checks.texts import CheckedText
from explainable_qe.checks.wording import shortened
from explainable_qe.records import MARKUP, Check, Offsets, Place, Severity
from explainable_qe.text.markup import Markup

_SCORE_FACTORS = {"major": 0.7, "minor": 0.95}
_SIGNS = r"[%％{}｛｝<>＜＞$\[\]]"
_MOST_REPAIRS = 20  # each is a search of the whole translation


def unmatched(ours: Sequence[Markup], theirs: Sequence[Markup], key: Callable[[Markup], Hashable]) -> list[Markup]:
    """Those of ours that are left once each has been paired with one of theirs."""
    left, found = Counter(map(key, theirs)), []
    for token in ours:
        left[each := key(token)] -= 1
        if left[each] < 0:
            found.append(token)
    return found


def markup_check(kind: str, message: str, *places: Place) -> Check:
    severity = min(place.severity for place in places if place.severity)
    return Check(kind, message, _SCORE_FACTORS[severity], places, MARKUP)


def describe(
    kind: str,
    noun: str,
    source: CheckedText,
    translation: CheckedText,
    lost: Sequence[Markup],
    added: Sequence[Markup],
    severity: Severity = "major",
) -> Iterator[Check]:
    """One check for each fault. Lost and added items are paired in order, as changed ones."""
    for index, (old, new) in enumerate(zip_longest(lost, added)):
        if old and new:
            message = f"The {noun} {shortened(old.text)} was changed to {shortened(new.text)}."
            places = [translation.place(new.start, new.end, severity, old.text), source.place(old.start, old.end)]
        elif new:
            message = f"The translation has the {noun} {shortened(new.text)}, which the source does not have there."
            places = [translation.place(new.start, new.end, severity)]
        elif index < _MOST_REPAIRS and (remains := _remains(old, source, translation)):
            message = f"The {noun} {shortened(old.text)} is broken: it reads “{translation.raw[slice(*remains)]}”."
            places = [translation.place(*remains, severity, old.text), source.place(old.start, old.end)]
        else:
            message = f"The {noun} {shortened(old.text)} is missing from the translation."
            places = [source.place(old.start, old.end, severity)]
        yield markup_check(kind, message, *places)


def _remains(token: Markup, source: CheckedText, translation: CheckedText) -> Offsets | None:
    """Where a token was mangled into prose, as %1 into "1%", or </b> into "< / b>"."""
    names = regex.findall(r"\w+", token.text)
    if not names or token.text[0] not in "%{$<":
        return None
    name = regex.escape(names[0] if token.text[0] == "<" else max(names, key=len))
    pattern = regex.compile(
        rf"{_SIGNS}{{1,2}} ?[/(（]? ?{name}(?: ?[)）] ?[sd]?)?(?![A-Za-z\d])(?: ?{_SIGNS}{{1,2}})?"
        rf"|(?<![A-Za-z\d])/?{name} ?{_SIGNS}{{1,2}}",
        regex.I,
    )
    match = pattern.search(translation.prose)
    return match.span() if match and not pattern.search(source.prose) else None
