"""From files to segments, whatever their format. A file is checked to its end before any model runs."""

import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path
from typing import Any

from explainable_qe.annotation.comparison import MOST_SYSTEMS
from explainable_qe.formats.detection import detect_format
from explainable_qe.formats.document import Document, InputRow, Options
from explainable_qe.formats.parallel import open_parallel
from explainable_qe.formats.tables.columns import ColumnError
from explainable_qe.formats.tables.delimited import open_delimited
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

    def rows(self) -> Iterator[InputRow]:
        """One system after another."""
        for document in self.documents:
            for segment, cells, _ in document.rows():
                if isinstance(segment, Segment):
                    segment = replace(
                        segment,
                        source_language=segment.source_language or self.options.source_language,
                        target_language=segment.target_language or self.options.target_language,
                    )
                yield InputRow(segment, cells, document.name if len(self.documents) > 1 else "")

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
        documents = [_open_pair(sources, path, options) for path in files]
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
    format = detect_format(path)
    if not format:
        return open_delimited(path, options)
    if not format.read:
        raise QEError(f"{path} is {format.title}, which holds one language. Give the sources with -s and it with -t.")
    if format.binary:
        _check_unpacked_size(path, limits)
    return format.read(path, options)


def _open_pair(sources: Path, translations: Path, options: Options) -> Document:
    first, second = (
        format.read_pair if (format := detect_format(path)) and format.read_pair else open_parallel
        for path in (sources, translations)
    )
    if first is not second:
        raise QEError(f"{sources} and {translations} are in different formats. Give both in the same one.")
    return first(sources, translations, options)


def _check_unpacked_size(path: Path, limits: Limits) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist()) / MEGABYTE
    except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError) as error:
        raise QEError(f"{path} is damaged or cut short ({error}). Save or copy it again.") from error
    if size > limits.unpacked_mb:
        raise QEError(f"{path} unpacks to {size:,.0f} MB, and the limit is {limits.unpacked_mb:,.0f}. Split it up.")
