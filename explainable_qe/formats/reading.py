"""From files to segments, whatever their format. A file is checked to its end before any model runs."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any

from explainable_qe.annotation.comparison import MOST_SYSTEMS
from explainable_qe.checks.terms.consistency import TranslationHistory
from explainable_qe.checks.terms.glossary import Glossary
from explainable_qe.checks.wording import listed
from explainable_qe.formats.detection import detect_format, is_bilingual
from explainable_qe.formats.document import SYSTEM, Document, Export, InputRow, Options, Result
from explainable_qe.formats.glossaries import read_glossary
from explainable_qe.formats.parallel import open_parallel
from explainable_qe.formats.reviews import REVIEW_COLUMNS
from explainable_qe.formats.tables.columns import ColumnError
from explainable_qe.formats.tables.delimited import open_delimited
from explainable_qe.formats.tables.xlsx.reading import check_unpacked_size
from explainable_qe.records import Failure, Segment
from explainable_qe.utils.errors import QEError
from explainable_qe.utils.limits import MEGABYTE, Limits
from explainable_qe.utils.settings import validate

_ROWS_FOR_A_GLOSSARY = 1000  # one of which must be in its languages
_MOST_COLUMNS = 1000
_MOST_SYSTEMS_IN_AN_EXPORT = 50  # each takes a pass over the file


@dataclass(frozen=True)
class Input:
    """Files that have been checked. Iterating gives their segments, as often as needed."""

    documents: list[Document]
    options: Options
    count: int
    columns: list[str]
    versions: dict[Path, tuple[int, int]]  # each file's size and time of change, as it was checked
    megabytes: float  # of all the cells
    glossary: Glossary | None = None

    def __iter__(self) -> Iterator[Segment | Failure]:
        return (row.segment for row in self.rows())

    def rows(self) -> Iterator[InputRow]:
        """One system after another."""
        self._check_unchanged()
        try:
            for document in self.documents:
                history = TranslationHistory()
                for number, (segment, cells, _) in enumerate(document.rows(), 1):
                    if isinstance(segment, Segment):
                        segment = replace(
                            segment,
                            source_language=segment.source_language or self.options.source_language,
                            target_language=segment.target_language or self.options.target_language,
                        )
                        segment = history.note(self.glossary.apply(segment) if self.glossary else segment, number)
                    yield InputRow(segment, cells, document.name if len(self.documents) > 1 else "")
        except QEError:
            self._check_unchanged()  # since the files could be read before, this is the likelier cause
            raise
        self._check_unchanged()

    @property
    def paths(self) -> list[Path]:
        return list(self.versions)

    @property
    def has_review(self) -> bool:
        """Whether it is the export of a review."""
        return any(column in self.columns for column in REVIEW_COLUMNS)

    @property
    def guesses(self) -> list[str]:
        """A line for each encoding that was guessed."""
        encodings = {each.path: each.encoding or "utf" for each in self.documents if not self.options.encoding}
        return [f"Read {path.name} as {name}." for path, name in encodings.items() if not name.startswith("utf")]

    def with_glossary(self, path: str | Path) -> "Input":
        """The same segments, each with the terms of the glossary at `path` that its source has."""
        glossary = read_glossary(path)
        first = [each for each in islice(self, _ROWS_FOR_A_GLOSSARY) if isinstance(each, Segment)]
        if first and not any(glossary.covers(each.source_language, each.target_language) for each in first):
            wanted = " and ".join(filter(None, (first[0].source_language, first[0].target_language)))
            raise QEError(
                f"The glossary {path} has terms in {listed(glossary.languages)}, but the file is in {wanted}."
            )
        return replace(self, glossary=glossary)

    def export(self, results: Iterable[Result], parameters: int = 0) -> Export:
        """What a writer takes, given a result for each row and the number of the models' parameters."""
        return Export(self.documents, self.columns, results, self.has_review, parameters)

    def check_comparable(self) -> None:
        if len(self.documents) < 2:
            raise QEError("A comparison needs two or more translations: several files, or several translation columns.")
        if len(self.documents) > MOST_SYSTEMS:
            raise QEError(f"A comparison takes up to {MOST_SYSTEMS} systems, not {len(self.documents):,}.")
        for number, rows in enumerate(zip_longest(*(document.rows() for document in self.documents)), 1):
            sources = {row.segment.source.strip() for row in rows if row and isinstance(row.segment, Segment)}
            if None in rows or len(sources) > 1:
                raise QEError(f"The systems' sources differ at segment {number}. Give the same ones, in one order.")

    def _check_unchanged(self) -> None:
        for path, version in self.versions.items():
            if _version(path) != version:
                raise QEError(f"{path} changed while it was being read. Start again once it is finished.")


def read(
    *files: str | Path, sources: str | Path | None = None, glossary: str | Path | None = None, **options: Any
) -> Input:
    """The segments of files in any format that `score` reads.

    Args:
        *files: One file, or one for each system.
        sources: The file of sources, where the others hold only translations.
        glossary: A CSV, XLSX or TBX file of terms and their approved translations.
        **options: `source_column`, `translation_columns`, `id_column`, `sheet`, `encoding`, `source_language` and
            `target_language`, as on the command line.

    Raises:
        QEError: If a file cannot be read, or is ambiguous. The message names the option that settles it.
    """
    paths = [Path(file) for file in files]
    source = read_input(paths, Path(sources) if sources else None, validate(Options, options, "An option"))
    return source.with_glossary(glossary) if glossary else source


def read_input(
    files: Sequence[Path],
    sources: Path | None = None,
    options: Options | None = None,
    limits: Limits | None = None,
    most_rows: int | None = None,
) -> Input:
    """As `read`. With `most_rows`, one system may have that many rows, and all their text is limited too."""
    options, limits = options or Options(), limits or Limits.read()
    versions = {path: _version(path) for path in (*files, sources) if path}
    if sources:
        documents = [_open_pair(sources, path, options) for path in files]
    else:
        documents = [system for path in files for each in _open(path, options, limits) for system in _systems(each)]
    names = [document.name for document in documents]
    documents = [
        replace(each, name=f"{each.name} ({number})") if names.count(each.name) > 1 else each
        for number, each in enumerate(documents, 1)
    ]
    count, characters, columns = 0, 0, dict[str, str]()
    for document in documents:
        first_fault, sound = None, False
        for number, row in enumerate(document.rows(), 1):
            count += 1
            characters += sum(map(len, (*row.cells, *row.cells.values())))
            columns |= row.cells
            if most_rows and characters > limits.unpacked_mb * MEGABYTE:
                raise QEError(f"{document.path} takes the job past {limits.unpacked_mb:,.0f} MB of text. Split it up.")
            if most_rows and (number > most_rows or count > most_rows * MOST_SYSTEMS):
                raise QEError(f"{document.path} takes the job past its limit of {most_rows:,} rows. Split it up.")
            if len(columns) > _MOST_COLUMNS:
                raise QEError(f"{document.path} has over {_MOST_COLUMNS:,} columns. Remove those that are not needed.")
            sound = sound or isinstance(row.segment, Segment)
            first_fault = first_fault or (row.segment if isinstance(row.segment, Failure) else None)
        if not sound:
            cause = f" Line {first_fault.line}: {first_fault.error}" if first_fault else ""
            raise ColumnError(f"{document.path} has no segment that can be read.{cause}", list(columns))
    return Input(documents, options, count, list(columns), versions, characters / MEGABYTE)


def _version(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns


def _open(path: Path, options: Options, limits: Limits) -> list[Document]:
    format = detect_format(path)
    if format and not format.read:
        raise QEError(f"{path} is {format.title}, which holds one language. Give the sources with -s and it with -t.")
    if format and format.binary:
        check_unpacked_size(path, limits)
    try:
        return format.read(path, options) if format and format.read else open_delimited(path, options)
    except ColumnError as error:
        raise error if str(path) in str(error) else ColumnError(f"{path}: {error}", error.columns) from None


def _open_pair(sources: Path, translations: Path, options: Options) -> Document:
    formats = map(detect_format, (sources, translations))
    first, second = (each.read_pair if each and each.read_pair else open_parallel for each in formats)
    if first is not second:
        raise QEError(f"{sources} and {translations} are in different formats. Give both in the same one.")
    if first is open_parallel and (path := next(filter(is_bilingual, (sources, translations)), None)):
        raise QEError(f"{path} holds both sources and translations. Give it without -s and -t.")
    return first(sources, translations, options)


def _systems(document: Document) -> list[Document]:
    """An export of several systems is read as those systems again."""

    def rows(name: str) -> Iterator[InputRow]:
        return (row for row in document.rows() if row.cells.get(SYSTEM, "") == name)

    if not any(SYSTEM in row.cells for row in islice(document.rows(), 1)):
        return [document]
    names = dict.fromkeys(row.cells.get(SYSTEM, "") for row in document.rows())
    if not 1 < len(names) <= _MOST_SYSTEMS_IN_AN_EXPORT:
        return [document]
    return [replace(document, name=name or document.name, rows=partial(rows, name)) for name in names]
