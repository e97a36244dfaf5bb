"""JSON Lines: a record on each line."""

import json
from typing import Any, BinaryIO

import regex

from explainable_qe.formats.document import SYSTEM, Document, Export, JsonValue, Result
from explainable_qe.formats.registry import Format, register
from explainable_qe.formats.reviews import REVIEW, REVIEW_COLUMNS, review_cells
from explainable_qe.formats.tables.export import RESULT_COLUMNS
from explainable_qe.formats.tables.objects import open_json, to_json
from explainable_qe.records import Segment

# JSON allows these bare, but many programs would take them for the end of the line.
_LINE_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}
_START = regex.compile(rb'\{\s*["}]|\[\s*[{\]]')  # and not "[Music]" or "{0} files"


def encode(value: Any) -> bytes:
    """`value` as JSON on one line."""
    return _one_line(json.dumps(value, ensure_ascii=False))


def _one_line(text: str) -> bytes:
    return text.translate(_LINE_BREAKS).encode(errors="backslashreplace")


def write_jsonl(export: Export, out: BinaryIO) -> None:
    for result in export.results:
        segment, cells, system = result.row
        record = dict(result.record)
        if system := system or cells.get(SYSTEM, ""):
            record["system"] = system
        if isinstance(segment, Segment):
            record |= {"source": segment.source, "translation": segment.translation}  # even if it failed
        more: dict[str, Any] = {}
        if (columns := extra_cells(result, export.document_of(result))) or export.reviewed:
            more["columns"] = columns
        if export.reviewed:
            more["review"] = result.review and JsonValue(review_cells(result, whole=True)[REVIEW])
        line = json.dumps(record, ensure_ascii=False)
        out.write(_one_line(f"{line[:-1]}, {to_json(more)[1:]}" if more else line) + b"\n")
        out.flush()


def extra_cells(result: Result, document: Document) -> dict[str, str]:
    """The row's cells that the record lacks, and the languages that were given, since the record's may be detected."""
    segment, cells = result.row.segment, result.row.cells
    in_record = {SYSTEM, *RESULT_COLUMNS, *(name for name in REVIEW_COLUMNS if result.review or not cells.get(name))}
    given = {}
    if isinstance(segment, Segment):
        for role in ("id", "source", "translation"):
            if not isinstance(cells.get(column := document.column_of(role) or ""), JsonValue):
                in_record.add(column)
        for role in ("source_language", "target_language"):
            if (language := getattr(segment, role)) and language != cells.get(document.column_of(role) or ""):
                given[f"qe_{role}"] = language
    elif cells.get("id") == segment.id:
        in_record.add("id")
    return {name: cell for name, cell in cells.items() if name not in in_record} | given


register(
    Format(
        name="jsonl",
        title="JSON Lines",
        suffixes=(".jsonl", ".ndjson"),
        description="One object on each line. An export holds [the record](record.md) of each segment.",
        read=open_json,
        recognises=lambda path, head: bool(_START.match(head)),
        write=write_jsonl,
        keeps_review=True,
    )
)
