"""Glossaries in: a table with a column for each language, or TBX."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

import regex

from explainable_qe.checks.terms.glossary import SOURCE, TRANSLATION, Entry, Glossary, Term
from explainable_qe.formats.encoding import find_encoding, read_lines
from explainable_qe.formats.localisation.xml_files import XML_LANGUAGE, Element, local_name, stream
from explainable_qe.formats.tables.columns import normalized_name
from explainable_qe.formats.tables.contents import language_of
from explainable_qe.formats.tables.xlsx.reading import visible_sheets
from explainable_qe.utils.errors import QEError
from explainable_qe.utils.limits import Limits

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".tbx", ".xml")
_ROLES = {
    **dict.fromkeys(("source", "src", "term", "original"), SOURCE),
    **dict.fromkeys(("target", "tgt", "translation", "approved", "approved translation"), TRANSLATION),
}
_TERM_WORD = regex.compile(r"^terms?\b[\s:_-]*[(\[]?|[\s:_-]+terms?$|\]$", regex.I)
_TAG = regex.compile(r"[a-z]{2,3}(?:[-_][a-z0-9]{2,4})+", regex.I)
_NOT_APPROVED = regex.compile("deprecated|superseded|notRecommended|forbidden", regex.I)
_HEADER_WITHIN = 10  # rows


def read_glossary(path: str | Path) -> Glossary:
    """The terms of a CSV, TSV, XLSX or TBX file.

    Args:
        path: A table has a column for each language, or one for the source and one for the translation. A cell may
            hold several terms with | between them.

    Raises:
        QEError: If the file cannot be read, or has no term with a translation.
    """
    path = Path(path)
    suffix = path.suffix.lower()
    if not path.is_file():
        raise QEError(f"There is no glossary file at {path}.")
    if suffix not in SUFFIXES:
        raise QEError(f"A glossary must be CSV, TSV, XLSX or TBX, and {path} is none of them. Save it as one.")
    if suffix in (".tbx", ".xml"):
        entries = list(_tbx_entries(path))
    else:
        sheets = visible_sheets(path, Limits.read()) if suffix == ".xlsx" else [_delimited_rows(path)]
        entries = [entry for rows in sheets for entry in _table_entries(rows)]
    if not (translated := [entry for entry in entries if len(entry) > 1]):
        remedy = "" if suffix == ".tbx" else " Head its columns with their languages, or with source and target."
        raise QEError(f"{path} has no term with a translation.{remedy}")
    return Glossary(translated)


def _delimited_rows(path: Path) -> Iterator[list[str]]:
    encoding = find_encoding(path)
    top = list(islice(read_lines(path, encoding), 2 * _HEADER_WITHIN))
    separator = max("\t;,", key=lambda each: sum(each in line for line in top))
    reader = csv.reader(read_lines(path, encoding, newline=""), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        yield from reader
    except csv.Error as error:
        raise QEError(f"{path}, line {reader.line_num}: a quotation mark is not closed, or text follows it.") from error


def _table_entries(cells: Iterable[Sequence[str]]) -> Iterator[Entry]:
    rows = [row for row in ([cell.strip() for cell in row] for row in cells) if any(row)]
    if all(len(row) == 4 and all(map(_language, row[2:])) for row in rows):  # as DeepL takes them
        return (_entry(zip(map(_language, row[2:]), row, strict=False)) for row in rows)
    for number, row in enumerate(rows[:_HEADER_WITHIN]):
        if labels := _labels(row):
            return (_entry(zip(labels, row, strict=False)) for row in rows[number + 1 :])
    has_two_columns = not any(any(row[2:]) for row in rows)  # without a header, more would leave a doubt
    return (_entry(zip((SOURCE, TRANSLATION), row, strict=False)) for row in rows if has_two_columns)


def _labels(header: Sequence[str]) -> list[str | None] | None:
    """What each column holds, if this row is the header."""
    names = [_TERM_WORD.sub("", name) or name for name in header]
    languages = [_language(name.removesuffix(")") if "(" not in name else name) for name in names]
    roles = [_ROLES.get(normalized_name(regex.sub(r"\(.*\)", "", name))) for name in names]
    return next((labels for labels in (languages, roles) if len(set(labels) - {None}) > 1), None)


def _language(name: str) -> str | None:
    code = language_of(name)
    return code and (name.replace("_", "-") if _TAG.fullmatch(name) else code)


def _entry(cells: Iterable[tuple[str | None, str]]) -> Entry:
    entry: dict[str, list[Term]] = {}
    for label, cell in cells:
        if label and (terms := [Term(text.strip()) for text in cell.split("|") if text.strip()]):
            entry.setdefault(label, []).extend(terms)
    return entry


def _tbx_entries(path: Path) -> Iterator[Entry]:
    """TBX 2008 and TBX 3 name their elements differently."""
    for concept in stream(path, "termEntry", "conceptEntry"):
        entry: dict[str, list[Term]] = {}
        for section in (each for each in concept if local_name(each) in ("langSet", "langSec")):
            if (language := section.get(XML_LANGUAGE) or section.get("lang")) and (terms := list(_tbx_terms(section))):
                entry.setdefault(language, []).extend(terms)
        yield entry


def _tbx_terms(section: Element) -> Iterator[Term]:
    for term in section.iter("{*}term"):
        notes = (
            each for each in term.getparent().iter() if "status" in f"{each.get('type')} {local_name(each)}".lower()
        )
        if text := " ".join("".join(term.itertext()).split()):
            yield Term(text, not any(_NOT_APPROVED.search(note.text or "") for note in notes))
