"""Which columns, or JSON keys, hold the source, the translation, the id and the languages."""

from collections.abc import Sequence
from functools import lru_cache

import regex

from explainable_qe.formats.document import Options
from explainable_qe.records import Failure, Segment
from explainable_qe.text.languages import base_code, known_languages
from explainable_qe.utils.errors import QEError

Roles = dict[str, str]
"""For "source", "translation" and any other field of a Segment, its column."""

_NAMES = {
    "source": ("source", "src", "original"),
    "translation": ("translation", "mt", "target", "tgt", "hypothesis", "hyp", "machine translation", "translated"),
    "id": ("id", "segment id", "seg id", "string id", "key"),
    "source_language": ("source language", "source lang", "src lang"),
    "target_language": ("target language", "target lang", "tgt lang"),
}
_FILLER = regex.compile(r" (text|segment|sentence|string|output)s?$")
_OPTIONS = {"source": "--source-column", "translation": "--translation-column"}


class ColumnError(QEError):
    """Columns that the user has to choose. The page offers them in a list."""

    def __init__(self, message: str, columns: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.columns = list(columns)


def normalized_name(name: str) -> str:
    """ "source text" for " Source_Text:" and "sourceText"."""
    return " ".join(regex.findall(r"[\p{L}\p{N}]+", regex.sub(r"(?<=\p{Ll})(?=\p{Lu})", " ", name).lower()))


@lru_cache(maxsize=256)
def language_of(name: str) -> str | None:
    """The language that a whole column name is, as in "de", "pt-BR" or "German"."""
    code = base_code(regex.sub(r"\s*\(.*\)$", "", name))
    is_code = regex.fullmatch(r"\s*(\p{L}{2,3}([-_]\p{L}{2,4}){0,2}|\p{L}+( ?\(.*\))?)\s*", name)
    return code if is_code and code in known_languages() and normalized_name(name) not in ("id", "mt") else None


@lru_cache(maxsize=64)
def find_roles(columns: tuple[str, ...], options: Options) -> list[Roles] | None:
    """The roles for each translation column, or None if these are not the names of a source and a translation."""
    chosen = {
        "source": [options.source_column] if options.source_column else [],
        "translation": list(options.translation_columns),
        "id": [options.id_column] if options.id_column else [],
    }
    found: dict[str, list[str]] = {}
    for role, names in _NAMES.items():
        if chosen.get(role):
            found[role] = [column for name in chosen[role] for column in _chosen(name, columns)]
            if len(found[role]) < len(chosen[role]):
                return None
        else:
            taken = [column for each in chosen.values() for name in each for column in _chosen(name, columns)]
            free = [column for column in columns if column not in taken]
            exact = [column for column in free if normalized_name(column) in names]
            own = [column for column in exact if normalized_name(column) == names[0]]
            ours = [column for column in free if column == f"qe_{role}"]  # from an export whose columns were chosen
            found[role] = (
                ours or own or exact or [column for column in free if _stem(column) in names and role in _OPTIONS]
            )
    if not (found["source"] and found["translation"]):
        _by_language(found, columns, options)
    if (
        len(columns) == 2 and "id" in columns and any(map(language_of, columns)) and not any(chosen.values())
    ):  # Indonesian
        return [{"source": columns[0], "translation": columns[1]}]
    if not (found["source"] and found["translation"]):
        return None
    for role, option in _OPTIONS.items():
        if len(found[role]) > 1 and not chosen[role]:
            first, second = found[role][:2]
            raise ColumnError(f'Both "{first}" and "{second}" could be the {role}. Choose with {option}.', columns)
    roles = {role: each[0] for role, each in found.items() if each}
    return [roles | {"translation": column} for column in found["translation"]]


def _chosen(name: str, columns: Sequence[str]) -> list[str]:
    named = (
        [name]
        if name in columns
        else [column for column in columns if normalized_name(column) == normalized_name(name)][:1]
    )
    return named or ([*columns[int(name) - 1 : int(name)]] if name.isdecimal() and int(name) else [])


def _stem(column: str) -> str:
    """ "source" for "Source text" and "Source (en-GB)"."""
    name = normalized_name(regex.sub(r"\s*[(\[].*[)\]]\s*$", "", column))
    head, _, tail = name.partition(" ")
    return head if language_of(tail.replace(" ", "-")) else _FILLER.sub("", name)


def _by_language(found: dict[str, list[str]], columns: Sequence[str], options: Options) -> None:
    """Columns named after languages: the source's comes first, unless an option says otherwise."""
    taken = {column for each in found.values() for column in each}
    free = [column for column in columns if language_of(column) and column not in taken]
    free = (
        [column for column in free if normalized_name(column) != "no"] if len(free) > 2 else free
    )  # a column of numbers
    for role, language in (("source", options.source_language), ("translation", options.target_language)):
        if language and not found[role]:
            found[role] = [column for column in free if language_of(column) == base_code(language)]
            free = [column for column in free if column not in found[role]]
    if not found["source"] and len(free) > (not found["translation"]):
        found["source"], free = free[:1], free[1:]
    found["translation"] = found["translation"] or free


def missing_columns(columns: Sequence[str], options: Options) -> str:
    wanted = [name for name in (options.source_column, *options.translation_columns, options.id_column) if name]
    listed = ", ".join(f'"{name[:40]}"' for name in columns[:12])
    if absent := [name for name in wanted if not _chosen(name, columns)]:
        return f'It has no column "{absent[0]}", only {listed}.'
    has_source = options.source_column or any(_stem(column) in _NAMES["source"] for column in columns)
    role = "translation" if has_source else "source"
    return f"It has no {role} among {listed}. Name one {', '.join(_NAMES[role][:3])}, or give {_OPTIONS[role]}."


def to_segment(cells: dict[str, str], roles: Roles, number: int, line: int, fault: str = "") -> Segment | Failure:
    identifier = cells.get(roles.get("id", ""), "") or str(number)
    if fault:
        return Failure(identifier, line, fault)
    source_language, target_language = (
        cells.get(roles.get(field, ""), "").strip() or language_of(roles[side])
        for field, side in (("source_language", "source"), ("target_language", "translation"))
    )
    source, translation = cells.get(roles["source"], ""), cells.get(roles["translation"], "")
    return Segment(source, translation, identifier, source_language, target_language, line)
