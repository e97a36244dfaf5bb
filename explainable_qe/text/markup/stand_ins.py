"""What the models read in place of markup."""

from collections.abc import Iterator
from html import unescape
from itertools import cycle

import regex

from explainable_qe.text.markup.tokens import Markup, find_markup

READER_ATTRIBUTES = "alt|title|placeholder|aria-label"  # those that people read, and translators translate
_CAPTION = regex.compile(rf"\s(?:{READER_ATTRIBUTES})=(?:\"\K[^\"{{%]+(?=\")|'\K[^'{{%]+(?='))")
_NUMERIC = regex.compile(r"%.*[difu]$|#$|.*, ?number|\W*(?:n|num\w*|\w*count(?:er)?|total|amount)\b", regex.I)
# A letter fits any gender, case and number, in any script. A name or a figure would not agree with its neighbours.
_TEXT_LETTERS, _NUMBER_LETTERS = "XYZW", "NMK"
_TURKISH_LETTERS = regex.compile("[ğışİĞŞ]")


def stand_ins(raw: str) -> Iterator[tuple[int, int, str]]:
    """The start and end of each piece of markup, and the text to read there: none for a tag.

    The caption of an image or a field is left out of its tag, and so is read as words.
    """
    tokens = find_markup(raw)
    letters = _letters([token for token in tokens if token.kind == "placeholder"])
    for token in tokens:
        start = token.start
        if token.kind == "empty":
            for caption in _CAPTION.finditer(raw, token.start, token.end):
                yield start, caption.start(), ""
                start = caption.end()
        if token.kind == "entity":
            yield start, token.end, {"&": unescape(token.text).strip(), "%": "%"}.get(token.text[0], "")
        elif token.kind == "placeholder":
            if not (token.text[1:].isdecimal() and _TURKISH_LETTERS.search(raw)):  # Turkish writes 5% as %5
                yield start, token.end, letters[token.name]
        else:
            yield start, token.end, ""


def is_numeric(placeholder: Markup) -> bool:
    """By its format or its name."""
    return _NUMERIC.match(placeholder.text) is not None


def _letters(placeholders: list[Markup]) -> dict[str, str]:
    """In the order of the arguments' names, so that an argument gets the same letter wherever a translation puts it."""
    numeric = {token.name: is_numeric(token) for token in placeholders}
    supply = {False: cycle(_TEXT_LETTERS), True: cycle(_NUMBER_LETTERS)}
    return {name: next(supply[numeric[name]]) for name in sorted(numeric)}
