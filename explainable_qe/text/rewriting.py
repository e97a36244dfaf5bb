"""Putting new words into a translation as it was typed."""

from collections.abc import Iterable

import regex

from explainable_qe.records import Edit

_UNSPACED = r"[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Line_Break=SA}\uff01-\uff65]"
_NO_SPACE_AFTER = regex.compile(rf"(?:\A|[\s(\[{{¿¡„‘/-]|{_UNSPACED})\Z")
_NO_SPACE_BEFORE = regex.compile(rf"\Z|[\s.,;:!?%)\]}}…।؟،”’'/-]|{_UNSPACED}")
_BETWEEN_UNSPACED = regex.compile(rf"(?<={_UNSPACED}) +(?={_UNSPACED})")
_CLOSING = regex.compile(r"[.,;:!?)\]…।؟،]")
_WORDLIKE = regex.compile(r"[\p{L}\p{M}\p{N}]")


def fit_in(raw: str, start: int, end: int, words: str, tokenized: bool = False) -> tuple[int, int, str]:
    """The range to replace, and its text, so that `words` stand from `start` to `end` with natural spacing.

    Beyond that range it takes nothing but a space.
    """
    left, right = raw[:start][-1:], raw[end : end + 1]
    if not tokenized:
        words = _BETWEEN_UNSPACED.sub("", words)
    if not words:
        if left == " " and (right in ("", " ") or _CLOSING.match(right)):
            return start - 1, end, ""
        if not left and right == " ":
            return start, end + 1, ""
        return start, end, " " * bool(_WORDLIKE.match(right) and _needs_space(left, right, tokenized))
    if left == " " and not tokenized and _CLOSING.match(words):
        return start - 1, end, words + " " * _needs_space(words, right, tokenized)
    # A word that replaces another beside a quotation mark stays as close to it.
    spaced_left, spaced_right = (
        start == end or bool(_WORDLIKE.match(side) or _CLOSING.match(side)) for side in (left, right)
    )
    before = spaced_left and _needs_space(left, words, tokenized)
    return start, end, " " * before + words + " " * (spaced_right and _needs_space(words, right, tokenized))


def _needs_space(left: str, right: str, tokenized: bool) -> bool:
    if tokenized:
        return bool(left[-1:].strip() and right[:1].strip())
    return not (_NO_SPACE_AFTER.search(left[-1:]) or _NO_SPACE_BEFORE.match(right))


def apply_edits(raw: str, edits: Iterable[Edit]) -> str:
    """Two neighbouring edits may both claim the space between them."""
    parts, done = [], 0
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        parts += [raw[done : edit.start], edit.text]
        done = max(done, edit.end)
    return "".join(parts) + raw[done:]
