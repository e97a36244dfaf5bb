"""JSON Lines and JSON in; JSON Lines and COMET's JSON out."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import groupby, islice
from pathlib import Path
from typing import Any, BinaryIO

from explainable_qe.formats.document import Document, Export, InputRow, Options, Result
from explainable_qe.formats.encoding import find_encoding, read_lines
from explainable_qe.formats.registry import Format, register
from explainable_qe.formats.tables.columns import ColumnError, Roles, find_roles, missing_columns, to_segment
from explainable_qe.formats.tables.table import POST_EDIT, REVIEW
from explainable_qe.records import Failure, Segment
from explainable_qe.utils.errors import QEError

Objects = Callable[[], Iterable[tuple[int, Any]]]
"""Each value with its line, or with its number in a list. A line that is not JSON gives its exception."""

# JSON allows these bare, but many programs would take them for the end of the line.
_LINE_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}
_INPUT_FIELDS = ("id", "source", "translation", "source_language", "target_language", "system")
_LOOKED_AT = 100  # objects, for one whose keys can be read


def _parse(text: str) -> Any:
    try:
        return json.loads(text, parse_int=str, parse_float=str)  # a segment of 1.50 keeps its digits
    except (ValueError, RecursionError) as error:
        return error


def open_json(path: Path, options: Options) -> list[Document]:
    """Told apart by content, since either is often saved under the other's name."""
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
        every_roles = _first_roles((value for _, value in objects()), options) or [{}]
        for index, roles in enumerate(every_roles):
            title = roles["translation"] if every_roles[1:] else name if len(systems) > 1 else str(path)
            documents.append(
                Document(path, "JSON", partial(_rows, objects, options, roles, index), title, encoding, roles)
            )
    return documents


def _first_roles(values: Iterable[Any], options: Options) -> list[Roles] | None:
    for value in islice(values, _LOOKED_AT):
        with suppress(ColumnError):  # each such row will say so for itself
            if isinstance(value, dict) and (roles := find_roles(tuple(_cells(value)), options)):
                return roles
    return None


def _lists(whole: Any, name: str, options: Options) -> dict[str, list[Any]]:
    """A list of segments, one segment, lists of segments by name as COMET writes them, or columns as lists."""
    if not isinstance(whole, dict):
        return {name: whole if isinstance(whole, list) else [whole]}
    lists = {key: value for key, value in whole.items() if isinstance(value, list) and value}
    if segments := {key: value for key, value in lists.items() if _first_roles(value, options)}:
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


def _flat(values: dict[str, Any]) -> dict[str, Any]:
    own, review, texts = values.get("columns"), values.get("review"), values.get("translation")
    if {"signature", "components"} <= values.keys() or {"columns", "review"} <= values.keys():
        # Our own record: its score and marks are not the user's, and its texts are what was scored.
        own = own if isinstance(own, dict) else {}
        ours = {f"qe_{name}" if name in own else name: values[name] for name in _INPUT_FIELDS if name in values}
        if "review" in values:
            ours |= {REVIEW: review, POST_EDIT: review.get("post_edit") if isinstance(review, dict) else None}
        return ours | own
    if isinstance(texts, dict):  # Hugging Face's datasets keep both sides under one key, by language
        return {name: value for name, value in values.items() if name != "translation"} | texts
    return values


def _cells(values: dict[str, Any]) -> dict[str, str]:
    return {
        name: value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)
        for name, value in _flat(values).items()
    }


def _rows(objects: Objects, options: Options, usual: Roles, system: int) -> Iterator[InputRow]:
    for number, (line, values) in enumerate(objects(), 1):
        if not isinstance(values, dict):
            cause = f"valid JSON ({getattr(values, 'msg', 'nested too deeply')})"
            kind = cause if isinstance(values, Exception) else "a JSON object"
            yield InputRow(Failure(str(number), line, f"It is not {kind}."), {})
            continue
        cells, flat = _cells(values), _flat(values)
        # In the first row's order, since keys that are languages go by it.
        columns = tuple(dict.fromkeys([*(name for name in usual.values() if name in cells), *cells]))
        try:
            found = find_roles(columns, options)
            fault = "" if found else missing_columns(columns, options)
        except ColumnError as error:
            found, fault = None, str(error)
        roles = found[system] if found else {"id": "id"}
        if found and (odd := [name for name in roles.values() if not isinstance(flat[name], str | None)]):
            fault = f'Its "{odd[0]}" must be text.'
        yield InputRow(to_segment(cells, roles, number, line, fault), cells)


def encode(value: Any) -> bytes:
    return json.dumps(value, ensure_ascii=False).translate(_LINE_BREAKS).encode(errors="backslashreplace")


def write_jsonl(export: Export, out: BinaryIO) -> None:
    roles = {document.name: document.roles for document in export.documents}
    for result in export.results:
        segment, cells, system = result.row
        record = result.record | ({"system": system} if system else {})
        if export.reviewed:
            taken = {REVIEW, POST_EDIT}
            if isinstance(segment, Segment):
                record |= {"source": segment.source, "translation": segment.translation}  # even if it failed
                taken |= {*(roles.get(system, export.documents[0].roles).values() or _INPUT_FIELDS)}
            record["columns"] = {name: cell for name, cell in cells.items() if name not in taken}
            record["review"] = result.review and result.review.model_dump(mode="json")
        out.write(encode(record) + b"\n")
        out.flush()


def write_comet(export: Export, out: BinaryIO) -> None:
    """`COMET` is our score from 0 to 1."""
    out.write(b"{")
    for index, (system, results) in enumerate(groupby(export.results, lambda result: result.row.system)):
        out.write(b"," * bool(index) + b"\n" + encode(system or export.documents[0].name) + b": [")
        for number, result in enumerate(results):
            out.write(b"," * bool(number) + b"\n  " + encode(_comet_row(result)))
        out.write(b"\n]")
    out.write(b"\n}\n")


def _comet_row(result: Result) -> dict[str, Any]:
    if result.failed:
        return {"src": None, "mt": None, "COMET": None, "errors": [], "error": result.record["error"]}
    source, translation = result.texts
    errors = [
        {"text": translation[start:end], "confidence": mark.confidence or 1.0, "severity": mark.severity}
        | {"start": start, "end": end}
        | ({"state": mark.state} if result.review else {})
        for mark in result.marks
        if mark.translation
        for start, end in [mark.translation]
    ]
    return {"src": source, "mt": translation, "COMET": round(result.record["score"] / 100, 8), "errors": errors}


register(
    Format(
        name="jsonl",
        title="JSON Lines",
        suffixes=(".jsonl", ".ndjson"),
        description="One object on each line. An export holds [the record](record.md).",
        read=open_json,
        recognises=lambda path, head: head.startswith((b"{", b"[")),
        write=write_jsonl,
        keeps_review=True,
    )
)
register(
    Format(
        name="comet",
        title="JSON",
        suffixes=(".json",),
        description="A list of objects. An export is laid out as by `comet-score --to_json`, with scores from 0 to 1.",
        read=open_json,
        write=write_comet,
    )
)
