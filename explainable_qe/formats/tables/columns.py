"""Which columns, or JSON keys, hold the source, the translation, the id and the languages."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import regex

from explainable_qe.formats.document import Options
from explainable_qe.formats.tables.contents import (
    Cells,
    could_translate,
    holds_labels,
    holds_languages,
    holds_prose,
    language_of,
    named_language,
)
from explainable_qe.records import Failure, Segment
from explainable_qe.text.languages import base_code
from explainable_qe.utils.errors import QEError

Roles = dict[str, str]
"""For "source", "translation" and any other field of a Segment, its column."""
Sample = Mapping[str, Cells]
"""The first cells of each column."""

SCORE = "qe_score"
SAMPLED_ROWS = 50
_NAMES = {
    "source": ("source", "src", "original"),
    "translation": ("translation", "mt", "target", "tgt", "hypothesis", "hyp", "machine translation", "translated"),
    "id": ("id", "segment id", "seg id", "string id", "key"),
    "source_language": ("source language", "source lang", "src lang"),
    "target_language": ("target language", "target lang", "tgt lang"),
}
_FILLER = regex.compile(r" (text|segment|sentence|string|output|content)s?$")
_OPTIONS = {"source": "--source-column", "translation": "--translation-column"}
_LANGUAGES = {"source": "source_language", "translation": "target_language"}
_LONGEST_NAME = 200


class ColumnError(QEError):
    """Columns that the user has to choose. The page offers them in a list."""

    def __init__(self, message: str, columns: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.columns = list(columns)


class Layout(NamedTuple):
    """How one system's segments are read from a row."""

    roles: Roles
    languages: tuple[str | None, str | None] = (None, None)  # those that its columns are named after

    def segment(self, cells: dict[str, str], number: int, line: int, fault: str = "") -> Segment | Failure:
        """`number` stands in for a missing id. With a `fault`, the row fails."""
        values = {role: str(cells.get(column, "")) for role, column in self.roles.items()}
        identifier = values.get("id") or str(number)
        if fault:
            return Failure(identifier, line, fault)
        source_language, target_language = (
            values.get(role, "").strip() or named
            for role, named in zip(_LANGUAGES.values(), self.languages, strict=True)
        )
        return Segment(values["source"], values["translation"], identifier, source_language, target_language, line)


def normalized_name(name: str) -> str:
    """Gives "source text" for " Source_Text:" and for "sourceText"."""
    words = regex.sub(r"(?<=\p{Ll})(?=\p{Lu})", " ", name[:_LONGEST_NAME]).lower()
    return " ".join(regex.findall(r"[\p{L}\p{N}]+", words))


def names_both_sides(columns: Sequence[str]) -> bool:
    """Whether there are names such as "source" and "translation" among them. Languages' names do not count."""
    return all(any(_is_named(column, side) for column in columns) for side in _OPTIONS)


def could_be_header(columns: tuple[str, ...], options: Options) -> bool:
    """Whether a source and a translation are among them, even if they have to be chosen."""
    try:
        return bool(layouts_by_name(columns, options))
    except ColumnError:
        return True


@lru_cache(maxsize=64)
def layouts_by_name(columns: tuple[str, ...], options: Options) -> list[Layout] | None:
    """`find_layouts`, where there are no cells to look at."""
    return find_layouts(columns, options, {})


def find_layouts(columns: tuple[str, ...], options: Options, sample: Sample) -> list[Layout] | None:
    """A layout for each translation column, or None if the columns lack a source or a translation.

    Raises:
        ColumnError: If two columns could have one role, or the cells belie a column's name.
    """
    chosen: dict[str, list[str | None]] = {
        "source": [options.source_column],
        "translation": [*options.translation_columns],
        "id": [options.id_column],
    }
    found = {role: [_chosen(name, columns) for name in names if name] for role, names in chosen.items()}
    if any("" in each for each in found.values()):
        return None
    guessed = [side for side in _OPTIONS if not found[side]]
    free = [column for column in columns if not any(column in each for each in found.values())]
    for role in _NAMES:
        found[role] = found.get(role) or [column for column in free if _is_named(column, role)]
    # An export of ours says by its columns' names what was scored.
    cells = {} if SCORE in columns or "qe_source" in columns else sample
    for side in guessed:
        if found[side][1:] and (prose := [each for each in found[side] if holds_prose(cells.get(each, ()))]):
            found[_LANGUAGES[side]] += [each for each in found[side] if holds_languages(cells.get(each, ()))]
            found[side] = prose
    if "source" in guessed and found["source"][1:] and found["translation"]:
        other = cells.get(found["translation"][-1], ())
        texts = [each for each in found["source"] if not holds_labels(cells.get(each, ()), other)]
        found["source"] = texts or found["source"]
    for role in {*_NAMES} - {*_OPTIONS} | {*guessed}:
        found[role] = _best_named(found[role], role, has_cells=bool(cells))
    if not (found["source"] and found["translation"]):
        _by_language(found, columns, options)
    if len(columns) == 2 and "id" in columns and any(map(language_of, columns)) and len(guessed) == 2:  # Indonesian
        found = {"source": [columns[0]], "translation": [columns[1]]}
    if not (found["source"] and found["translation"]):
        return None
    for side in guessed:
        _check_guess(side, found, columns, cells)
    roles = {role: each[0] for role, each in found.items() if each}
    return [_layout(roles | {"translation": column}, options, sample) for column in found["translation"]]


def _chosen(name: str, columns: Sequence[str]) -> str:
    """The column that an option names, or "" if there is none."""
    alike = (column for column in columns if normalized_name(column) == normalized_name(name))
    numbered = columns[int(name) - 1] if name.isdecimal() and 0 < int(name) <= len(columns) else ""
    return name if name in columns else next(alike, numbered)


def _is_named(column: str, role: str) -> bool:
    names = _NAMES[role]
    return column == f"qe_{role}" or normalized_name(column) in names or (role in _OPTIONS and _stem(column) in names)


def _best_named(columns: list[str], role: str, has_cells: bool) -> list[str]:
    """Our own column comes first, then the role's name, then its synonyms, then longer forms such as "Target (de)"."""
    if f"qe_{role}" in columns:
        return [f"qe_{role}"]
    exact = [column for column in columns if normalized_name(column) in _NAMES[role]]
    best = [column for column in exact if normalized_name(column) == _NAMES[role][0]] or exact or columns
    # Beside "source text", a "source" may well be where the text is from.
    longer = [column for column in columns if column not in best and _stem(column) == normalized_name(best[0])]
    return best + [column for column in longer if has_cells and _FILLER.search(normalized_name(column))]


def _stem(column: str) -> str:
    """Gives "source" for "Source text" and for "Source (en-GB)"."""
    name = normalized_name(regex.sub(r"[(\[][^(\[]*[)\]]\s*$", "", column[:_LONGEST_NAME]))
    head, _, tail = name.partition(" ")
    return head if language_of(tail.replace(" ", "-")) else _FILLER.sub("", name)


def _by_language(found: dict[str, list[str]], columns: Sequence[str], options: Options) -> None:
    """Columns named after languages: the source's comes first, unless an option says otherwise."""
    taken = {column for each in found.values() for column in each}
    free = [column for column in columns if language_of(column) and column not in taken]
    if len(free) > (not found["source"]) + (not found["translation"]):
        free = [column for column in free if normalized_name(column) != "no"]  # the rows' numbers
    for role, language in (("source", options.source_language), ("translation", options.target_language)):
        if language and not found[role]:
            found[role] = [column for column in free if language_of(column) == base_code(language)]
            free = [column for column in free if column not in found[role]]
    if not found["source"] and len(free) > (not found["translation"]):
        found["source"], free = free[:1], free[1:]
    found["translation"] = found["translation"] or free


def _check_guess(side: str, found: dict[str, list[str]], columns: Sequence[str], sample: Sample) -> None:
    """Refuse a column that has a rival by name, or that holds no segments while an unused column does."""
    column, *rivals = found[side]
    remedy = f"Choose with {_OPTIONS[side]}."
    if rivals:
        raise ColumnError(f'Both "{column}" and "{rivals[0]}" could be the {side}. {remedy}', columns)
    cells, other = sample.get(column, ()), sample.get(found["translation" if side == "source" else "source"][0], ())
    unused = [name for name in sample if not any(name in each for each in found.values())]
    if not "".join(cells).strip():
        # A header that is merged over two columns names the first, and the text may be in the second.
        unused = [name for name in unused if name == str(columns.index(column) + 2)]
    elif (holds_prose(cells) and not (side == "source" and holds_labels(cells, other))) or (
        not holds_languages(cells) and not holds_prose(other)
    ):
        return
    if rival := next((name for name in unused if could_translate(sample[name], other)), None):
        example = next((f'"{cell[:40]}"' for cell in reversed(cells) if cell.strip()), "nothing")
        raise ColumnError(f'"{column}" holds {example}, so the {side} may be in "{rival}". {remedy}', columns)


def _layout(roles: Roles, options: Options, sample: Sample) -> Layout:
    """A language that the user gives counts for more than a column's name."""
    source, translation = roles["source"], roles["translation"]
    return Layout(
        roles,
        (
            options.source_language or named_language(source, translation, sample.get(source, ())),
            options.target_language or named_language(translation, source, sample.get(translation, ())),
        ),
    )


def missing_columns(columns: Sequence[str], options: Options) -> str:
    """A message that says which column is missing."""
    wanted = [name for name in (options.source_column, *options.translation_columns, options.id_column) if name]
    listed = ", ".join(f'"{name[:40]}"' for name in columns[:12])
    if absent := [name for name in wanted if not _chosen(name, columns)]:
        return f'It has no column "{absent[0]}", only {listed}.'
    has_source = options.source_column or any(_is_named(column, "source") for column in columns)
    role = "translation" if has_source else "source"
    return f"It has no {role} among {listed}. Name one {', '.join(_NAMES[role][:3])}, or give {_OPTIONS[role]}."
