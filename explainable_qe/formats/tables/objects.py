"""Reading JSON and JSON Lines, whose objects are rows with their keys for columns."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from explainable_qe.formats.document import SYSTEM, Document, InputRow, JsonValue, Options
from explainable_qe.formats.encoding import find_encoding, read_lines
from explainable_qe.formats.reviews import REVIEW
from explainable_qe.formats.tables.columns import (
    ColumnError,
    Layout,
    could_be_header,
    find_layouts,
    layouts_by_name,
    missing_columns,
    normalized_name,
)
from explainable_qe.records import Failure, Segment
from explainable_qe.utils.errors import QEError

Objects = Callable[[], Iterable[tuple[int, Any]]]
"""Each value with its line, or with its number in a list. A line that is not JSON gives its exception."""

_LOOKED_AT = 100  # objects, for one whose keys can be read
_DEEPEST = 100


def _parse(text: str) -> Any:
    try:
        return json.loads(text, parse_int=JsonValue, parse_float=JsonValue)  # a segment of 1.50 keeps its digits
    except (ValueError, RecursionError) as error:
        return error


def to_json(value: Any, depth: int = 0) -> str:
    """As `json.dumps`, but what was not text is written as it was read."""
    if depth > _DEEPEST:
        raise RecursionError
    if isinstance(value, JsonValue):
        return value or "null"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{to_json(key)}: {to_json(each, depth + 1)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(to_json(each, depth + 1) for each in value) + "]"
    return json.dumps(value, ensure_ascii=False)


def open_json(path: Path, options: Options) -> list[Document]:
    """JSON and JSON Lines are told apart by content, since either is often saved under the other's name."""
    encoding = options.encoding or find_encoding(path)

    def lines() -> Iterator[tuple[int, Any]]:
        numbered = enumerate(read_lines(path, encoding, newline=""), 1)  # no JSON text holds a bare CR
        return ((number, _parse(text)) for number, text in numbered if text.strip())

    top = [value for _, value in islice(lines(), 2)]
    systems: dict[str, Objects] = {str(path): lines}
    if not (len(top) == 2 and isinstance(top[0], dict)):
        whole = _parse("".join(read_lines(path, encoding)))
        if not isinstance(whole, Exception):
            systems = {name: partial(enumerate, items, 1) for name, items in _lists(whole, str(path), options).items()}
        elif top and isinstance(top[0], json.JSONDecodeError) and top[0].doc.strip()[-1:] in "[{":
            raise QEError(f"{path} is not valid JSON: {whole}.")

    documents = []
    for name, objects in systems.items():
        layouts = _layouts((value for _, value in objects()), options) or [Layout({})]
        for index, layout in enumerate(layouts):
            title = layout.roles["translation"] if layouts[1:] else name if len(systems) > 1 else str(path)
            rows = partial(_rows, objects, options, layout, index)
            documents.append(Document(path, "JSON", rows, title, encoding, layout.roles))
    return documents


def to_segment(value: object, number: int) -> Segment | Failure:
    """A segment from what a Python program has at hand: a pair of texts, or a mapping with keys as in JSON Lines."""
    if isinstance(value, Segment | Failure):
        return value
    if isinstance(value, tuple | list) and len(value) == 2:
        return Segment(*value)
    if not isinstance(value, Mapping):
        wanted = 'a Segment, a (source, translation) pair, or a dict with "src" and "mt"'
        return Failure(str(number), number, f"It is a {type(value).__name__}. Give {wanted}.")
    try:
        [layout] = _named_layouts(tuple(map(str, value)), Options())
    except ColumnError as error:
        return Failure(str(number), number, str(error).partition(" Choose with")[0].partition(", or give --")[0])
    fields: dict[str, Any] = dict(zip(("source_language", "target_language"), layout.languages, strict=True))
    return Segment(**fields | {role: value[column] for role, column in layout.roles.items()})


def _readable(values: Iterable[Any], options: Options) -> list[dict[str, Any]]:
    """Those of the first objects that have a source and a translation."""
    objects = (_flat(value) for value in islice(values, _LOOKED_AT) if isinstance(value, dict))
    return [each for each in objects if could_be_header(tuple(each), options)]


def _layouts(values: Iterable[Any], options: Options) -> list[Layout] | None:
    """By the first readable object's keys, and by what the first objects hold under them."""
    values = list(islice(values, _LOOKED_AT))
    if not (objects := _readable(values, options)):
        return None
    sample = {key: [text for each in objects if isinstance(text := each.get(key), str)] for key in objects[0]}
    is_ours = isinstance(values[0], dict) and _is_record(values[0])
    return find_layouts(tuple(objects[0]), options, {} if is_ours else sample)


def _named_layouts(columns: tuple[str, ...], options: Options) -> list[Layout]:
    if not (layouts := layouts_by_name(columns, options)):
        raise ColumnError(missing_columns(columns, options))
    return layouts


def _lists(whole: Any, name: str, options: Options) -> dict[str, list[Any]]:
    """A list of segments, one segment, lists of segments by name as COMET writes them, or columns as lists."""
    if not isinstance(whole, dict):
        return {name: whole if isinstance(whole, list) else [whole]}
    lists = {key: value for key, value in whole.items() if isinstance(value, list) and value}
    if segments := {key: value for key, value in lists.items() if _readable(value, options)}:
        return segments
    if "signature" in whole or any(isinstance(whole.get(key), str) for key in ("source", "src")):
        return {name: [whole]}
    if objects := [value for value in lists.values() if isinstance(value[0], dict)]:
        return {name: max(objects, key=len)}
    if len(lists) > 1:
        lengths = {key: len(each) for key, each in lists.items()}
        if len(set(lengths.values())) > 1:
            raise QEError(f"The lists in {name} differ in length: {lengths}.")
        return {name: [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]}
    return {name: [whole]}


def _is_record(values: dict[str, Any]) -> bool:
    return values.keys() >= {"signature", "score", "word_tags"} or values.keys() >= {"id", "line", "error"}


def _flat(values: dict[str, Any]) -> dict[str, Any]:
    if _is_record(values):
        # Of our own record, the score, the marks and the detected languages are not the user's.
        own = values["columns"] if isinstance(values.get("columns"), dict) else {}
        taken = {normalized_name(name) for name in own}
        ours = {
            "qe_" * (name in taken) + name: values[name] for name in ("id", "source", "translation") if name in values
        }
        return (
            ours | own | {name: values[key] for key, name in (("system", SYSTEM), ("review", REVIEW)) if key in values}
        )
    if isinstance(
        texts := values.get("translation"), dict
    ):  # Hugging Face's datasets keep both sides there, by language
        return {name: value for name, value in values.items() if name != "translation"} | texts
    return values


def _rows(objects: Objects, options: Options, usual: Layout, system: int) -> Iterator[InputRow]:
    for number, (line, values) in enumerate(objects(), 1):
        row = InputRow(Failure(str(number), line, "It is nested too deeply."), {})
        if isinstance(values, dict):
            with suppress(RecursionError):
                row = _row(values, options, usual, system, number, line)
        elif not isinstance(values, RecursionError):
            kind = (
                f"valid JSON ({getattr(values, 'msg', values)})" if isinstance(values, Exception) else "a JSON object"
            )
            row = InputRow(Failure(str(number), line, f"It is not {kind}."), {})
        yield row


def _row(values: dict[str, Any], options: Options, usual: Layout, system: int, number: int, line: int) -> InputRow:
    """An object with other keys than the first one's is read by their names."""
    flat = _flat(values)
    cells = {
        name: value if isinstance(value, str) else JsonValue("" if value is None else to_json(value))
        for name, value in flat.items()
    }
    layout, fault = Layout({"id": "id"}), ""
    try:
        layout = _named_layouts(tuple(cells), options)[system]
    except ColumnError as error:
        fault = str(error)
    if all(usual.roles.get(side) in cells for side in ("source", "translation")):
        roles = {role: column for role, column in usual.roles.items() if column in cells}
        layout, fault = usual._replace(roles=layout.roles | roles), ""
    if odd := [name for name in layout.roles.values() if not isinstance(flat.get(name), str | None)]:
        fault = fault or f'Its "{odd[0]}" must be text.'
    if _is_record(values) and "source" not in values:  # a row that could not be read before
        fault = str(values.get("error", fault))
    return InputRow(layout.segment(cells, number, line, fault), cells)
