"""What the readers of parallel text give."""

from typing import NamedTuple


class Translation(NamedTuple):
    """An English sentence, and the same in another language."""

    english: str
    other: str
    language: str
