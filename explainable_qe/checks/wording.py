"""Naming things in a rule's message."""

from collections.abc import Iterable

_MOST_NAMED, _LONGEST_NAME = 5, 80


def shortened(item: str) -> str:
    return item[:_LONGEST_NAME] + "…" * (len(item) > _LONGEST_NAME)


def listed(items: Iterable[str], conjunction: str = "and") -> str:
    """ "a, b and c", with a count in place of all but the first few."""
    unique = [shortened(item) for item in dict.fromkeys(items)]
    named = unique[:_MOST_NAMED] + [f"{len(unique) - _MOST_NAMED} more"] * (len(unique) > _MOST_NAMED)
    return f" {conjunction} ".join(filter(None, [", ".join(named[:-1]), *named[-1:]]))
