"""Web and e-mail addresses."""

from collections.abc import Iterator

import regex

from explainable_qe.checks.markup.differences import describe, unmatched
from explainable_qe.checks.texts import CheckedText
from explainable_qe.records import Check
from explainable_qe.text.markup import Markup

_LANGUAGE_PART = regex.compile(r"(?<=[/=])([a-z]{2})(?:[-_][A-Za-z]{2,4})?(?:[/.&]|(?![\w-]))")


def check_addresses(source: CheckedText, translation: CheckedText) -> Iterator[Check]:
    if not (source.addresses or translation.addresses):
        return
    ours, theirs = (
        [Markup("placeholder", *match.span(), match[0], in_any_language(match[0], side)) for match in side.addresses]
        for side in (source, translation)
    )
    kept = {token.text for token in ours} & {token.text for token in theirs}
    lost, added = (
        unmatched(*sides, key=lambda token: token.text if token.text in kept else token.name)
        for sides in ((ours, theirs), (theirs, ours))
    )
    yield from describe("url", "address", source, translation, lost, added)


def in_any_language(address: str, side: CheckedText) -> str:
    """An address without its language, since a translation may link to /de/help in place of /en/help."""
    return _LANGUAGE_PART.sub(lambda match: "" if match[1] == side.language else match[0], address).rstrip("/")
