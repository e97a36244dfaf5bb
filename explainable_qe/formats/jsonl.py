"""JSON Lines and JSON in; JSON Lines and COMET's JSON out."""

import json
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import groupby, islice
from pathlib import Path
from typing import Any, BinaryIO

from explainable_qe.core.errors import QEError
from explainable_qe.core.records import Failure
from explainable_qe.formats.columns import ColumnError, find_roles, missing_columns, to_segment
from explainable_qe.formats.document import Document, Export, Options, Result, Row
from explainable_qe.formats.table import POST_EDIT, REVIEW
from explainable_qe.formats.text import find_encoding, read_lines

Objects = Callable[[], Iterable[tuple[int, Any]]]
"""Each value with its line, or with its number in a list. A line that is not JSON gives its exception."""

# JSON allows these bare, but many programs would take them for the end of the line.
_LINE_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}
_INPUT_FIELDS = ("id", "source", "translation", "source_language", "target_language")


def _parse(text: str) -> Any:
    try:
        return json.loads(text, parse_int=str, parse_float=str)  # a segment of 1.50 keeps its digits
    except (ValueError, RecursionError) as error:
        return error


def open_json(path: Path, options: Options) -> list[Document]:
    """Told apart by content, since either is often saved under the other's name."""
    encoding = options.encoding or find_encoding(path)

    def lines() -> Iterator[tuple[int, Any]]:
        return ((number, _parse(text)) for number, text in enumerate(read_lines(path, encoding), 1) if text.strip())

    top = [value for _, value in islice(lines(), 2)]
    systems: dict[str, Objects] = {str(path): lines}
    if not (len(top) == 2 and isinstance(top[0], dict)):
        whole = _parse("".join(read_lines(path, encoding)))
        if not isinstance(whole, Exception):
            systems = {name: partial(enumerate, items, 1) for name, items in _lists(whole, str(path)).items()}
        elif top and isinstance(top[0], json.JSONDecodeError) and top[0].doc.strip()[-1:] in "[{":
            raise QEError(f"{path} is not valid JSON: {whole}.")

    documents = []
    for name, objects in systems.items():
        first = next((value for _, value in islice(objects(), 100) if isinstance(value, dict)), {})
        try:
            roles = find_roles(tuple(_cells(first)), options) or [{}]
        except ColumnError:
            roles = [{}]  # each row says so for itself
        for index, each in enumerate(roles):
            rows = partial(_rows, objects, options, index)
            title = each["translation"] if roles[1:] else name if len(systems) > 1 else str(path)
            documents.append(Document(path, "JSON", rows, title, encoding, each))
    return documents


def _lists(whole: Any, name: str) -> dict[str, list[Any]]:
    """A list of segments, one segment, lists of segments by name as COMET writes them, or columns as lists."""
    if not isinstance(whole, dict):
        return {name: whole if isinstance(whole, list) else [whole]}
    lists = {key: value for key, value in whole.items() if isinstance(value, list) and value}
    if "signature" in whole or any(isinstance(whole.get(key), str) for key in ("source", "src")):
        return {name: [whole]}
    if segments := {key: value for key, value in lists.items() if isinstance(value[0], dict)}:
        return segments
    if len(lists) > 1:
        if len({len(value) for value in lists.values()}) > 1:
            raise QEError(
                f"The lists in {name} differ in length: { ({key: len(each) for key, each in lists.items()}) }."
            )
        return {name: [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]}
    return {name: [whole]}


def _cells(values: dict[str, Any]) -> dict[str, str]:
    if "signature" in values and "components" in values:  # our own record: its score and marks are not the user's
        own, review = values.get("columns"), values.get("review")
        values = {name: values.get(name) for name in _INPUT_FIELDS} | (own if isinstance(own, dict) else {})
        if isinstance(review, dict):
            values |= {REVIEW: review, POST_EDIT: review.get("post_edit")}
    return {
        name: value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        for name, value in values.items()
        if value is not None
    }


def _rows(objects: Objects, options: Options, system: int) -> Iterator[Row]:
    for number, (line, values) in enumerate(objects(), 1):
        if not isinstance(values, dict):
            cause = f"valid JSON ({getattr(values, 'msg', 'nested too deeply')})"
            yield Row(
                Failure(str(number), line, f"It is not {cause if isinstance(values, Exception) else 'a JSON object'}."),
                {},
            )
            continue
        cells = _cells(values)
        try:
            found = find_roles(tuple(cells), options)
            fault = "" if found else missing_columns(list(cells), options)
        except ColumnError as error:
            found, fault = None, str(error)
        roles = found[system] if found else {"id": "id"}
        if found and (odd := [name for name in roles.values() if not isinstance(values.get(name, ""), str)]):
            fault = f'Its "{odd[0]}" must be text.'
        yield Row(to_segment(cells, roles, number, line, fault), cells)


def encode(value: Any) -> bytes:
    return json.dumps(value, ensure_ascii=False).translate(_LINE_BREAKS).encode(errors="backslashreplace")


def write_jsonl(export: Export, out: BinaryIO) -> None:
    taken = {*_INPUT_FIELDS, REVIEW, POST_EDIT, *(name for each in export.documents for name in each.roles.values())}
    for result in export.results:
        record = result.record | ({"system": result.row.system} if result.row.system else {})
        if export.reviewed:
            record["columns"] = {name: cell for name, cell in result.row.cells.items() if name not in taken}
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
