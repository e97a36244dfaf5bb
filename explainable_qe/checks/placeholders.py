"""Addresses, placeholders and markup, which must reach the translation unchanged."""

from collections import Counter
from collections.abc import Iterator

import regex

from explainable_qe.records import Check, Pair, Place, Side

_PATTERNS = {
    "url": regex.compile(
        r"(?:https?://|www\.)(?:[A-Za-z0-9-]+\.)*[A-Za-z0-9]+(?::\d+)?"  # a suffix such as "-Seite" is not part of it
        r"(?:[/?#](?:[!#-&(-;=?-~\p{Latin}]*[\p{Latin}0-9/=_#])?)?"
        r"|(?<![A-Za-z0-9.+_-])[A-Za-z0-9.+_-]+@(?:[A-Za-z0-9-]+\.)+[A-Za-z]+"
    ),
    "placeholder": regex.compile(
        r"\{\{ ?[\w.]+ ?\}\}"
        # {name}, ${total} and {0:.2f}, but not the text in a plural's branch
        r"|(?<![,}] ?(?:zero|one|two|few|many|other|=\d) ?)\$?\{[\w.]*(?::[^{}\s]{1,12})?\}"
        r"|(?<!\d)%(?:\d+\$|\(\w+\))?\d{0,2}(?:\.\d+)?(?:ll?)?[sdifux@](?![A-Za-z])"  # %s, %1$02d, %(name)s
        # A tag's name, since its attributes may be translated. <Enter> is a key, not a tag.
        r"|<(?:/[A-Za-z]|[a-z])[\w:-]*(?=(?: [^<>]{0,200})?/?>)"
    ),
}
_FREE_TO_CHANGE = regex.compile(r" |(?<=%)\d+\$")  # spacing, and the positions that let arguments be reordered
_NAMED, _LONGEST_NAME = 5, 80


def without_placeholders(text: str) -> str:
    """`text` with blanks in their place, so that offsets still hold."""
    for pattern in _PATTERNS.values():
        text = pattern.sub(_blanks, text)
    return text


def _blanks(match: regex.Match[str]) -> str:
    return " " * len(match[0])


def listed(items: list[str]) -> str:
    unique = [item[:_LONGEST_NAME] + "…" * (len(item) > _LONGEST_NAME) for item in dict.fromkeys(items)]
    return ", ".join(unique[:_NAMED]) + (f" and {len(unique) - _NAMED} more" if len(unique) > _NAMED else "")


def check_placeholders(pair: Pair) -> Iterator[Check]:
    texts = [text.raw for text in pair]
    for kind, pattern in _PATTERNS.items():
        source, translation = (list(pattern.finditer(text)) for text in texts)
        lost, new = _unmatched(source, translation), _unmatched(translation, source)
        sides: tuple[tuple[Side, list[regex.Match[str]], str], ...] = (
            ("source", lost, "Missing from the translation"),
            ("translation", new, "Not in the source"),
        )
        if lost or new:
            message = " ".join(
                f"{lead}: {listed([_shown(each[0]) for each in found])}." for _, found, lead in sides if found
            )
            yield Check(
                kind,
                message,
                0.7,
                tuple(Place(side, *each.span(), "major") for side, found, _ in sides for each in found),
            )
        texts = [pattern.sub(_blanks, text) for text in texts]


def _shown(found: str) -> str:
    return f"{found}>" if found.startswith("<") else found


def _unmatched(ours: list[regex.Match[str]], theirs: list[regex.Match[str]]) -> list[regex.Match[str]]:
    left = Counter(_FREE_TO_CHANGE.sub("", match[0]) for match in theirs)
    unmatched = []
    for match in ours:
        key = _FREE_TO_CHANGE.sub("", match[0])
        left[key] -= 1
        if left[key] < 0:
            unmatched.append(match)
    return unmatched
