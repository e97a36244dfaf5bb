"""From files to segments, whatever their format. A file is checked to its end before any model runs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path
from typing import Any

from explainable_qe.annotation.comparison import MOST_SYSTEMS
from explainable_qe.formats.columns import ColumnError
from explainable_qe.formats.delimited import open_delimited
from explainable_qe.formats.document import Document, Options, Row
from explainable_qe.formats.jsonl import open_json
from explainable_qe.formats.markup import root_name
from explainable_qe.formats.parallel import open_parallel
from explainable_qe.formats.tmx import open_tmx
from explainable_qe.formats.xliff import open_xliff
from explainable_qe.records import Failure, Segment
from explainable_qe.utils.errors import QEError
from explainable_qe.utils.limits import MEGABYTE, Limits
from explainable_qe.utils.settings import validate

_MOST_COLUMNS = 1000


@dataclass(frozen=True)
class Input:
    documents: list[Document]
    options: Options
    count: int
    columns: list[str]
    paths: list[Path]
    megabytes: float  # of all the cells

    def __iter__(self) -> Iterator[Segment | Failure]:
        return (row.segment for row in self.rows())

    def rows(self) -> Iterator[Row]:
        """One system after another."""
        for document in self.documents:
            for segment, cells, _ in document.rows():
                if isinstance(segment, Segment):
                    segment = replace(
                        segment,
                        source_language=segment.source_language or self.options.source_language,
                        target_language=segment.target_language or self.options.target_language,
                    )
                yield Row(segment, cells, document.name if len(self.documents) > 1 else "")

    @property
    def guesses(self) -> list[str]:
        """A line for each encoding that was guessed."""
        encodings = {each.path: each.encoding or "utf" for each in self.documents if not self.options.encoding}
        return [f"Read {path.name} as {name}." for path, name in encodings.items() if not name.startswith("utf")]

    def check_comparable(self) -> None:
        if len(self.documents) < 2:
            raise QEError("A comparison needs two or more translations: several files, or several translation columns.")
        if len(self.documents) > MOST_SYSTEMS:
            raise QEError(f"A comparison takes up to {MOST_SYSTEMS} systems, not {len(self.documents):,}.")
        for number, rows in enumerate(zip_longest(*(document.rows() for document in self.documents)), 1):
            sources = {row.segment.source.strip() for row in rows if row and isinstance(row.segment, Segment)}
            if None in rows or len(sources) > 1:
                raise QEError(f"The systems' sources differ at segment {number}. Give the same ones, in one order.")


def read(*files: str | Path, sources: str | Path | None = None, **options: Any) -> Input:
    """The segments of any format that `score` reads. `options` are those of its command line."""
    paths = [Path(file) for file in files]
    return read_input(paths, Path(sources) if sources else None, validate(Options, options, "An option"))


def read_input(
    files: Sequence[Path],
    sources: Path | None = None,
    options: Options | None = None,
    limits: Limits | None = None,
    most_rows: int | None = None,
) -> Input:
    """With `sources`, the files are parallel text. Otherwise each is known by its name or its first bytes."""
    options, limits = options or Options(), limits or Limits.read()
    if sources:
        documents = [open_parallel(sources, path, options) for path in files]
    else:
        documents = [document for path in files for document in _open(path, options, limits)]
    names = [document.name for document in documents]
    documents = [
        replace(each, name=f"{each.name} ({number})") if names.count(each.name) > 1 else each
        for number, each in enumerate(documents, 1)
    ]
    count, characters, columns = 0, 0, dict[str, str]()
    for document in documents:
        first_fault, sound = None, False
        for row in document.rows():
            count += 1
            characters += sum(map(len, (*row.cells, *row.cells.values())))
            columns |= row.cells
            if most_rows and characters > limits.unpacked_mb * MEGABYTE:
                raise QEError(f"{document.path} takes the job past {limits.unpacked_mb:,.0f} MB of text. Split it up.")
            if most_rows and count > most_rows:
                raise QEError(f"{document.path} takes the job past its limit of {most_rows:,} rows. Split it up.")
            if len(columns) > _MOST_COLUMNS:
                raise QEError(f"{document.path} has over {_MOST_COLUMNS:,} columns. Remove those that are not needed.")
            sound = sound or isinstance(row.segment, Segment)
            first_fault = first_fault or (row.segment if isinstance(row.segment, Failure) else None)
        if not sound:
            cause = f" Line {first_fault.line}: {first_fault.error}" if first_fault else ""
            raise ColumnError(f"{document.path} has no segment that can be read.{cause}", list(columns))
    return Input(documents, options, count, list(columns), [*files, *filter(None, [sources])], characters / MEGABYTE)


def _open(path: Path, options: Options, limits: Limits) -> list[Document]:
    with path.open("rb") as file:
        head = file.read(4096)
    first = head.translate(None, b"\0\xef\xbb\xbf\xff\xfe").lstrip()[:1]  # whatever the byte order mark
    if head.startswith(b"PK\x03\x04"):
        from explainable_qe.formats.workbook import open_workbook  # openpyxl is slow to import

        return open_workbook(path, options, limits)
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        raise QEError(f"{path} is an old or password-protected Office file. Save it as a plain .xlsx or .csv.")
    if path.suffix.lower() in (".csv", ".tsv", ".tab") or first not in (b"<", b"{", b"["):
        return (open_json if path.suffix.lower() in (".jsonl", ".ndjson", ".json") else open_delimited)(path, options)
    if first != b"<":
        return open_json(path, options)
    root = root_name(path)
    if root not in ("xliff", "tmx"):
        raise QEError(f"{path} is XML with a <{root}> root. Give XLIFF or TMX.")
    return [open_xliff(path) if root == "xliff" else open_tmx(path, options)]
