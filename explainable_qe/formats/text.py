"""A file's lines."""

import io
from pathlib import Path

from charset_normalizer import from_bytes

from explainable_qe.core.errors import QEError
from explainable_qe.core.progress import note

_ENCODINGS = ["utf_8", "utf_16", "cp1252", "cp1251", "gb18030", "cp932"]


def read_lines(path: Path, encoding: str | None = None) -> list[str]:
    """Lines end at LF or CRLF only: U+2028, U+0085 and form feeds are part of a segment."""
    content = path.read_bytes()
    if not encoding:
        guess = from_bytes(content, cp_isolation=_ENCODINGS, preemptive_behaviour=False).best()
        if guess is None:
            raise QEError(f"{path} is not text in a common encoding. Save it as UTF-8, or name its --encoding.")
        encoding = guess.encoding
        if not encoding.startswith("utf"):
            note(f"Read {path} as {encoding}. If that is wrong, name its --encoding.")
    try:
        text = content.decode(encoding).removeprefix("\ufeff")
    except (UnicodeError, LookupError) as error:
        raise QEError(f"Cannot read {path} as {encoding} ({error}). Name another --encoding.") from error
    return [line.removesuffix("\n").removesuffix("\r") for line in io.StringIO(text, newline="\n")]
