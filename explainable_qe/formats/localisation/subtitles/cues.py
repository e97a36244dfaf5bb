"""The cues of an SRT or WebVTT file, with the lines that they lie on."""

from pathlib import Path
from typing import NamedTuple

import regex

from explainable_qe.formats.encoding import read_lines
from explainable_qe.utils.errors import QEError

SRT, WEBVTT = "SRT", "WebVTT"
# Who speaks, where the cue stands and when each word is sung are not part of what is translated.
DIRECTIONS = regex.compile(r"\{\\[^{}]*+\}|</?v(?:[ .][^<>]*+)?>|<[\d:.]++>")
_TIME = r"(?:([0-9]{1,4}):)?([0-9]{1,2}):([0-9]{1,2})(?:[,.]([0-9]{1,3}))?"
_TIMING = regex.compile(rf"\s*+{_TIME}\s*+-->\s*+{_TIME}(?!\S)")
_BROKEN_TIMING = regex.compile(r"\s*+-?\d++:\S++\s*+-++>")
_UNSPACED = regex.compile(r"[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\uff01-\uff65]{2}")
_NEW_SPEAKER = regex.compile(r"(?:<[^<>]*+>)*+[-–—]")


class Cue(NamedTuple):
    """Times are in milliseconds. `first`, `timing` and `last` index the file's lines; `last` is past its text."""

    number: int
    start: int
    end: int
    first: int
    timing: int
    last: int


class Subtitles(NamedTuple):
    kind: str
    lines: list[str]  # without their endings
    cues: list[Cue]
    newline: str

    def lines_of(self, cue: Cue) -> list[str]:
        """Those that have something to read."""
        return [line for line in self.lines[cue.timing + 1 : cue.last] if DIRECTIONS.sub("", line).strip()]


def read_subtitles(path: Path, encoding: str) -> Subtitles:
    lines = list(read_lines(path, encoding, newline=""))
    newline = "\r\n" if lines and lines[0].endswith("\r\n") else "\n"
    lines = [line.rstrip("\r\n") for line in lines]
    kind = WEBVTT if next(filter(str.strip, lines), "").lstrip().startswith("WEBVTT") else SRT
    timings = {}
    for index, line in enumerate(lines):
        if match := _TIMING.match(line):
            timings[index] = _milliseconds(*match.groups()[:4]), _milliseconds(*match.groups()[4:])
        elif _BROKEN_TIMING.match(line):
            raise QEError(f"Line {index + 1} of {path} is not a cue's times. Write 00:01:02,500 --> 00:01:04,000.")
    if not timings:
        raise QEError(f"{path} has no cue. Give subtitles in SRT or WebVTT.")
    firsts = [index - _has_name(kind, lines, index) for index in timings]
    cues: list[Cue] = []
    for (timing, times), first, last in zip(timings.items(), firsts, [*firsts[1:], len(lines)], strict=True):
        if kind == WEBVTT:  # notes and styles may follow
            last = next((index for index in range(timing + 1, last) if not lines[index]), last)
        while not lines[last - 1].strip():
            last -= 1
        cues.append(Cue(len(cues) + 1, *times, first, timing, last))
    return Subtitles(kind, lines, cues, newline)


def _has_name(kind: str, lines: list[str], timing: int) -> bool:
    """Whether the line above a cue's times is its number or identifier."""
    above = lines[timing - 1].strip() if timing else ""
    return above.isdecimal() if kind == SRT else bool(above and timing > 1 and not lines[timing - 2].strip())


def _milliseconds(hours: str | None, minutes: str, seconds: str, fraction: str | None) -> int:
    return ((int(hours or 0) * 60 + int(minutes)) * 60 + int(seconds)) * 1000 + int((fraction or "").ljust(3, "0"))


def timestamp(milliseconds: int) -> str:
    seconds = max(milliseconds, 0) // 1000
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}.{max(milliseconds, 0) % 1000:03}"


def unwrapped(lines: list[str]) -> list[str]:
    """Each line with what joins it to the next. A break that only wraps a sentence is a space."""
    texts = [DIRECTIONS.sub("", line).strip() for line in lines]
    return [
        text
        + ("" if not after or _UNSPACED.match(text[-1:] + after[0]) else "\n" if _NEW_SPEAKER.match(after) else " ")
        for text, after in zip(texts, [*texts[1:], ""], strict=False)
    ]
