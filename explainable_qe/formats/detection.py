"""Which format a file is in, by its name and its first bytes."""

from pathlib import Path

from explainable_qe.formats.registry import Format, by_suffix, input_formats, input_titles
from explainable_qe.utils.errors import QEError

_HEAD = 4096


def detect_format(path: Path) -> Format | None:
    """None for text that no format claims, which is a table or one side of parallel text."""
    with path.open("rb") as file:
        head = file.read(_HEAD)
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        raise QEError(f"{path} is an old or password-protected Office file. Save it as a plain .xlsx or .csv.")
    candidates = [format for format in input_formats() if format.binary == head.startswith(b"PK\x03\x04")]
    head = head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe").lstrip()
    named = by_suffix(path, candidates)
    if named and (not named.recognises or named.recognises(path, head)):
        return named
    found = next((each for each in candidates if each.recognises and each.recognises(path, head)), named)
    if not found and head.startswith(b"<?xml"):
        raise QEError(f"{path} is XML of a kind that cannot be read. Give {input_titles()}.")
    return found


def holds_both_sides(path: Path) -> bool:
    """False for a file that is read as one of a pair. A file that cannot be read is left for its reader to refuse."""
    try:
        format = detect_format(path)
    except QEError:
        return True
    return bool(format and format.read)
