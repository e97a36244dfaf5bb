"""A file's text, read as a stream."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import chardet

from explainable_qe.utils.errors import QEError

_SAMPLED_LINES = 1000
_ERAS = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_ISO | chardet.EncodingEra.LEGACY_MAC
# These agree with a Windows code page on most letters, so a short file would often be taken for one of them.
_RARE = [*(f"iso8859-{number}" for number in (3, 4, 10, 14, 15, 16)), "mac-iceland", "mac-turkish"]


def find_encoding(path: Path) -> str:
    """The name of the file's likeliest encoding."""
    with path.open("rb") as file:
        # Lines of plain ASCII say nothing, and a large file may start with many.
        sample = b"".join(islice((line for line in file if not line.isascii() or b"\0" in line), _SAMPLED_LINES))
    found = chardet.detect(
        sample, prefer_superset=True, compat_names=False, exclude_encodings=_RARE, encoding_era=_ERAS
    )
    return found["encoding"] or "utf-8"


def read_lines(path: Path, encoding: str, newline: str = "\n") -> Iterator[str]:
    """With their endings. Lines end at LF or CRLF only: U+2028, U+0085 and form feeds are part of a segment."""
    try:
        with path.open(encoding=encoding, newline=newline) as file:
            for number, line in enumerate(file):
                if not number and line.count("\0") > len(line) / 4 > 1:
                    raise QEError(f"{path} is full of NUL characters. If it is UTF-16, give --encoding utf-16-le.")
                yield line.removeprefix("\ufeff")
    except (UnicodeError, LookupError) as error:
        raise QEError(f"Cannot read {path} as {encoding} ({error}). Name another --encoding.") from error


def without_ending(line: str) -> str:
    return line.removesuffix("\n").removesuffix("\r")
