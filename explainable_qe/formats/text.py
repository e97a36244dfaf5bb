"""A file's lines."""

import io
import math
from pathlib import Path

from charset_normalizer import from_bytes

from explainable_qe.core.errors import QEError
from explainable_qe.core.progress import note

_ENCODINGS = ["utf_8", "utf_16", "cp1252", "cp1251", "gb18030", "cp932"]
_MOST_CHAOS = 0.2  # the library's own default


def read_lines(path: Path, encoding: str | None = None) -> list[str]:
    """Lines end at LF or CRLF only: U+2028, U+0085 and form feeds are part of a segment."""
    content = path.read_bytes()
    if not encoding:
        # Every reading is kept, so that valid UTF-8 wins however odd its text looks.
        readings = from_bytes(content, threshold=math.inf, cp_isolation=_ENCODINGS, preemptive_behaviour=False)
        guess = min(readings, key=lambda reading: reading.encoding != "utf_8", default=None)
        if guess is None or (guess.chaos > _MOST_CHAOS and not guess.encoding.startswith("utf")):
            raise QEError(f"{path} is not text in a common encoding. Save it as UTF-8, or name its --encoding.")
        encoding = guess.encoding
        if not encoding.startswith("utf"):
            note(f"Read {path} as {encoding}. If that is wrong, name its --encoding.")
    try:
        text = content.decode(encoding).removeprefix("\ufeff")
    except (UnicodeError, LookupError) as error:
        raise QEError(f"Cannot read {path} as {encoding} ({error}). Name another --encoding.") from error
    if text.count("\0") > len(text) / 4 > 1:
        raise QEError(f"{path} is full of NUL characters. If it is UTF-16, give --encoding utf-16-le.")
    return [line.removesuffix("\n").removesuffix("\r") for line in io.StringIO(text, newline="\n")]
