"""The JSON that `comet-score --to_json` writes."""

from itertools import groupby
from typing import Any, BinaryIO

from explainable_qe.formats.document import Export, Result
from explainable_qe.formats.jsonl import encode
from explainable_qe.formats.registry import Format, register
from explainable_qe.formats.tables.objects import open_json
from explainable_qe.records import Segment


def write_comet(export: Export, out: BinaryIO) -> None:
    out.write(b"{")
    for index, (system, results) in enumerate(groupby(export.results, lambda result: result.row.system)):
        out.write(b"," * bool(index) + b"\n" + encode(system or export.documents[0].name) + b": [")
        for number, result in enumerate(results):
            out.write(b"," * bool(number) + b"\n  " + encode(_row(result)))
        out.write(b"\n]")
    out.write(b"\n}\n")


def _row(result: Result) -> dict[str, Any]:
    source, translation = result.texts
    row = {"src": source, "mt": translation} if isinstance(result.row.segment, Segment) else {"src": None, "mt": None}
    if result.failed:
        return row | {"COMET": None, "errors": [], "error": result.record["error"]}
    errors = [
        {"text": translation[start:end], "confidence": mark.confidence or 1.0, "severity": mark.severity}
        | {"start": start, "end": end}
        | mark.model_dump(include={"category", "reason", "replacement", "comment"}, exclude_defaults=True)
        | ({"state": mark.state} if result.review else {})
        for mark in result.marks
        if mark.translation
        for start, end in [mark.translation]
    ]
    extras = {"fix": result.record["fix"]} if "fix" in result.record else {}
    extras |= {"review": result.review.model_dump(exclude={"marks"})} if result.review else {}
    return row | {"COMET": round(result.record["score"] / 100, 8), "errors": errors} | extras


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
