"""The formats that results can be written in."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import BinaryIO, NamedTuple

from explainable_qe.annotation.marks import Scored
from explainable_qe.formats import xliff
from explainable_qe.formats.delimited import write_delimited
from explainable_qe.formats.document import Document, Export, Result
from explainable_qe.formats.jsonl import write_comet, write_jsonl
from explainable_qe.formats.reading import Input
from explainable_qe.formats.report import write_report
from explainable_qe.formats.shared_tasks import write_eval4nlp, write_mqm, write_wmt
from explainable_qe.records import Assessment, Failure
from explainable_qe.utils.errors import QEError
from explainable_qe.utils.storage import protect_inputs, replacing


class Format(NamedTuple):
    title: str
    suffixes: tuple[str, ...]
    write: Callable[[Export, BinaryIO], None]


def _write_workbook(export: Export, out: BinaryIO) -> None:
    from explainable_qe.formats.workbook import write_workbook  # openpyxl is slow to import

    write_workbook(export, out)


FORMATS = {
    "jsonl": Format("JSON Lines", (".jsonl", ".ndjson"), write_jsonl),
    "xlsx": Format("Excel workbook", (".xlsx",), _write_workbook),
    "csv": Format("CSV", (".csv",), partial(write_delimited, separator=",")),
    "tsv": Format("TSV", (".tsv",), partial(write_delimited, separator="\t")),
    "html": Format("HTML report", (".html", ".htm"), write_report),
    "xliff": Format("XLIFF", (".xlf", ".xliff"), xliff.write_xliff),
    "mqm": Format("MQM TSV", (".mqm.tsv",), write_mqm),
    "comet": Format("COMET JSON", (".json",), write_comet),
    "wmt": Format("WMT 2021 word level", (".wmt.zip",), write_wmt),
    "eval4nlp": Format("Eval4NLP submission", (".zip",), write_eval4nlp),
}


def format_of(path: Path) -> str:
    """By the longest suffix that fits."""
    fitting = {
        each: name for name, kind in FORMATS.items() for each in kind.suffixes if path.name.lower().endswith(each)
    }
    if not fitting:
        raise QEError(f"Cannot tell a format from the name {path}. Give --format, one of: {', '.join(FORMATS)}.")
    return fitting[max(fitting, key=len)]


def unsupported_reason(name: str, documents: list[Document]) -> str | None:
    """Why these documents cannot be written in a format."""
    if name in ("xliff", "wmt", "eval4nlp") and len(documents) > 1:
        return f"{FORMATS[name].title} holds one system. Score one at a time, or choose another format."
    if name == "xliff" and documents[0].kind != xliff.KIND:
        return "XLIFF is written into a copy of an XLIFF input. For this input, choose another format."
    return None


def write(path: str | Path, source: Input, results: Iterable[Assessment | Failure], format: str | None = None) -> None:
    """Write a result for each of `source`'s segments, in the format that is named or that the suffix implies."""
    name = format or format_of(Path(path))
    if name not in FORMATS:
        raise QEError(f"There is no format {name!r}. Choose from: {', '.join(FORMATS)}.")
    if cause := unsupported_reason(name, source.documents):
        raise QEError(cause)
    protect_inputs(Path(path), source.paths)
    rows = (Result(row, *Scored.of(result)) for row, result in zip(source.rows(), results, strict=True))
    with replacing(Path(path)) as partial, partial.open("wb") as file:
        FORMATS[name].write(Export(source.documents, source.columns, rows), file)
