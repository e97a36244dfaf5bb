"""A file's text, read as a stream."""

import math
from collections.abc import Iterator
from pathlib import Path

from charset_normalizer import from_bytes

from explainable_qe.utils.errors import QEError

_ENCODINGS = ["utf_8", "utf_16", "cp1252", "cp1251", "gb18030", "cp932"]
_MOST_CHAOS = 0.2  # the library's own default
_SAMPLE = 1 << 20


def find_encoding(path: Path) -> str:
    # Every reading is kept, so that valid UTF-8 wins however odd its text looks.
    readings = from_bytes(_sample(path), threshold=math.inf, cp_isolation=_ENCODINGS, preemptive_behaviour=False)
    guess = min(readings, key=lambda reading: reading.encoding != "utf_8", default=None)
    if guess is None or (guess.chaos > _MOST_CHAOS and not guess.encoding.startswith("utf")):
        raise QEError(f"{path} is not text in a common encoding. Save it as UTF-8, or name its --encoding.")
    return guess.encoding


def _sample(path: Path) -> bytes:
    """The first megabyte that tells encodings apart, up to a line's end and in whole UTF-16 units."""
    with path.open("rb") as file:
        while (block := file.read(_SAMPLE)) and block.isascii():
            pass
        block += file.readline()
        return block[: len(block) // 2 * 2] if file.read(1) else block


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
