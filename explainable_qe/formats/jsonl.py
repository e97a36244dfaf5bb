"""JSON Lines: one segment, or one record, on each line."""

import json
from pathlib import Path
from typing import Any

from explainable_qe.core.errors import QEError
from explainable_qe.core.records import Failure, Segment
from explainable_qe.formats.text import read_lines

_NAMES = {
    "source": ("source", "src", "original"),
    "translation": ("translation", "mt", "target", "tgt", "hypothesis"),
    "source_language": ("source_language", "source_lang", "src_lang"),
    "target_language": ("target_language", "target_lang", "tgt_lang"),
}
# JSON allows these bare, but many programs would take them for the end of the line.
_LINE_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def read_jsonl(path: Path, encoding: str | None = None) -> list[Segment | Failure]:
    lines = [(line, text) for line, text in enumerate(read_lines(path, encoding), 1) if text.strip()]
    rows = [_parse(text, number, line) for number, (line, text) in enumerate(lines, 1)]
    failures = [row for row in rows if isinstance(row, Failure)]
    if failures and len(failures) == len(rows):
        raise QEError(
            f"{path} has no segment that can be read. Line {failures[0].line}: {failures[0].error} Give JSON Lines, "
            'such as {"source": "...", "translation": "..."} on each line, or parallel text with -s and -t.'
        )
    return rows


def _parse(text: str, number: int, line: int) -> Segment | Failure:
    try:
        values = json.loads(text, parse_int=str, parse_float=str)  # a segment of 1.50 keeps its digits
    except (ValueError, RecursionError) as error:
        return Failure(str(number), line, f"It is not valid JSON ({getattr(error, 'msg', 'nested too deeply')}).")
    if not isinstance(values, dict):
        return Failure(str(number), line, "It is not a JSON object.")

    named = {key.strip().lower().replace(" ", "_").replace("-", "_"): value for key, value in values.items()}
    identifier = str(number if named.get("id") is None else named["id"])
    fields: dict[str, Any] = {}
    for field, names in _NAMES.items():
        present = [name for name in names if named.get(name) is not None]
        if len(present) > 1 and present[0] != field and any(named[name] != named[present[0]] for name in present):
            return Failure(
                identifier, line, f'Both "{present[0]}" and "{present[1]}" could be the {field}. Name one "{field}".'
            )
        if present and not isinstance(named[present[0]], str):
            return Failure(identifier, line, f'Its "{present[0]}" must be text.')
        if not present and field in ("source", "translation"):
            return Failure(identifier, line, f"It has no {field}, which may be named: {', '.join(names)}.")
        fields[field] = named[present[0]] if present else None
    return Segment(**fields, id=identifier, line=line)


def encode_record(record: dict[str, Any]) -> bytes:
    return f"{json.dumps(record, ensure_ascii=False).translate(_LINE_BREAKS)}\n".encode(errors="backslashreplace")
