"""What a column's cells hold, since its name alone can mislead."""

from collections.abc import Sequence
from functools import lru_cache
from statistics import fmean

import regex

from explainable_qe.text.languages import base_code, is_surely_not, known_languages
from explainable_qe.text.words import weighted_length

Cells = Sequence[str]

_CODE = regex.compile(r"(\p{Ll}{2,3}|\p{Lu}{2,3})([-_]\p{L}{2,4}){0,2}")
_NOT_PROSE = regex.compile(r"\P{L}*|\S*(://|[_/\\]|\.\p{Ll})\S*")  # a number, an address, a file's name or a key
# Codes of languages that translators also use for human translation, Microsoft, source language and the like.
_ABBREVIATIONS = {"ht", "ml", "ms", "sl", "st", "tl", "tt"}
_LETTERS_TO_TELL = 25
_SHORTEST_LABEL, _LONGEST_LABEL = 4, 40  # "No" beside "Nein" is no label
_ROWS_TO_SEE_REPEATS = 6


@lru_cache(maxsize=256)
def language_of(name: str) -> str | None:
    """The language that a whole column name is, as in "de", "pt-BR" or "German"."""
    code = base_code(regex.sub(r"\s*\(.*\)$", "", name[:_LONGEST_LABEL]))
    is_code = regex.fullmatch(r"(\p{L}{2,3}([-_]\p{L}{2,4}){0,2}|\p{L}+( ?\(.*\))?)", name.strip()[:_LONGEST_LABEL])
    return code if is_code and code in known_languages() and name.strip().lower() not in ("id", "mt") else None


def named_language(name: str, other_name: str, cells: Cells) -> str | None:
    """The language that a column is named after. "HT" may as well be a system, so the cells have to agree.

    Args:
        name: The column's name.
        other_name: That of the other side's column.
        cells: The column's first cells.
    """
    code, is_paired = language_of(name), bool(language_of(other_name))
    if not code or len(name.strip()) > 3 or (is_paired and code not in _ABBREVIATIONS):
        return code
    text = " ".join(cells)
    can_tell = weighted_length("".join(regex.findall(r"\p{L}+", text))) >= _LETTERS_TO_TELL
    return code if (not is_surely_not(text, code) if can_tell else code not in _ABBREVIATIONS) else None


def holds_languages(cells: Cells) -> bool:
    """Whether they are mostly codes such as "en" and "pt-BR", or one language's name throughout."""
    used = _used(cells)
    codes = sum(bool(_CODE.fullmatch(cell) and language_of(cell)) for cell in used)
    is_one_name = len(set(used)) == 1 and len(used[0]) > 3 and bool(language_of(used[0]))
    return bool(used) and (2 * codes >= len(used) or is_one_name)


def holds_prose(cells: Cells) -> bool:
    """Whether any of them could be a segment."""
    return not holds_languages(cells) and any(not _NOT_PROSE.fullmatch(cell[:200]) for cell in _used(cells))


def holds_labels(cells: Cells, other_side: Cells) -> bool:
    """Whether they say where a text is from, as "wiki" does: they are far shorter than it, or seldom change."""
    used, others = _used(cells), _used(other_side)
    if not used or not others or max(map(len, used)) > _LONGEST_LABEL:
        return False
    repeat = len(used) >= _ROWS_TO_SEE_REPEATS and 3 * len(set(used)) <= len(set(others))
    return repeat or 2 * max(_mean_length(used), _SHORTEST_LABEL) <= _mean_length(others)


def could_translate(cells: Cells, other_side: Cells) -> bool:
    """Whether they are prose, and about as long and as varied as the other side's."""
    used, others = _used(cells), _used(other_side)
    if not holds_prose(used) or 2 * len(set(used)) < len(set(others)):
        return False
    return not holds_prose(others) or 0.5 < _mean_length(used) / _mean_length(others) < 2


def _used(cells: Cells) -> list[str]:
    return [cell.strip() for cell in cells if cell.strip()]


def _mean_length(cells: Cells) -> float:
    return max(fmean(map(weighted_length, cells)), 1)
