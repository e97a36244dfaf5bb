"""Which format a file is in, by its name and its first bytes."""

from pathlib import Path

import chardet
import regex

from explainable_qe.formats.registry import Format, by_suffix, input_formats, input_titles
from explainable_qe.formats.tables.delimited import starts_with_header
from explainable_qe.utils.errors import QEError

_HEAD = 4096
_ZIP = b"PK\x03\x04"
_OTHER_STARTS = {
    rb"\xd0\xcf\x11\xe0": "an Office file from before 2007, or one with a password",
    rb"\{\\rtf": "an RTF document",
    rb"(?i)<!doctype html|<html[\s>]": "a web page",
    rb"<\?xml": "XML of another kind",
}
# By a part of their media type. The first that fits counts.
_OTHER_TYPES = {
    "wordprocessingml": "a Word document",
    "presentationml": "a PowerPoint presentation",
    "spreadsheetml": "a binary Excel workbook",
    "opendocument.spreadsheet": "an OpenDocument spreadsheet",
    "opendocument": "an OpenDocument file",
    "pdf": "a PDF document",
    "image/": "an image",
    "audio/": "a sound file",
    "video/": "a video",
    "parquet": "a Parquet table",
    "epub": "an e-book",
    "application/zip": "a ZIP archive",
    "zip": "a compressed file",
    "compressed": "a compressed file",
}


def detect_format(path: Path) -> Format | None:
    """None for text that no format claims, which is a table or one side of parallel text.

    Raises:
        QEError: If the file is of a kind that cannot be read. The message says what it is.
    """
    head = _head(path)
    candidates, start = _candidates(head), _significant(head)
    named = by_suffix(path, candidates)
    if named and named.recognises and named.recognises(path, start):
        return named
    found = _recognised(path, head)
    if not found and (kind := _other_kind(head, is_named=bool(named and not named.binary))):
        raise QEError(f"{path} is {kind}. The formats that can be read are {input_titles()}.")
    # A table may well start like JSON, so its name counts for more than its first bytes.
    return named if named and not named.recognises else found or named


def is_bilingual(path: Path) -> bool:
    """Whether a file's content shows that it holds both sources and translations, whatever its name."""
    format = _recognised(path, _head(path))
    return bool(format.read) if format else starts_with_header(path)


def holds_both_sides(path: Path) -> bool:
    """False for a file that is read as one of a pair. A file that cannot be read is left for its reader to refuse."""
    try:
        format = detect_format(path)
        return bool(format.read) if format else starts_with_header(path)
    except QEError:
        return True


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_HEAD)


def _significant(head: bytes) -> bytes:
    """Without a byte order mark, the NUL bytes of UTF-16, or leading space."""
    return head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe").lstrip()


def _candidates(head: bytes) -> list[Format]:
    return [format for format in input_formats() if format.binary == head.startswith(_ZIP)]


def _recognised(path: Path, head: bytes) -> Format | None:
    start = _significant(head)
    return next((each for each in _candidates(head) if each.recognises and each.recognises(path, start)), None)


def _other_kind(head: bytes, is_named: bool) -> str | None:
    for start, kind in _OTHER_STARTS.items():
        if regex.match(start, _significant(head)) and not (is_named and start.startswith(b"<")):
            return kind
    media_type = chardet.detect(head)["mime_type"] or ""
    if media_type.startswith("text/") or (media_type == "application/octet-stream" and b"\0" not in head):
        return None
    return next((kind for part, kind in _OTHER_TYPES.items() if part in media_type), None if is_named else "not text")
