"""Subtitles out: the translation's file, with each post-edit in the cues and lines that its words were in."""

from bisect import bisect_right
from collections import defaultdict
from itertools import count, pairwise
from typing import BinaryIO

import regex

from explainable_qe.formats.document import Export
from explainable_qe.formats.encoding import find_encoding
from explainable_qe.formats.localisation.offsets import borders_after_edit
from explainable_qe.formats.localisation.subtitles.cues import (
    DIRECTIONS,
    SRT,
    Cue,
    Subtitles,
    read_subtitles,
    timestamp,
    unwrapped,
)

_LEADING_DIRECTIONS = regex.compile(rf"(?:{DIRECTIONS.pattern})*")
_REST_OF_WORD = regex.compile(r"(?<=\S)[^\s\p{Han}\p{Hiragana}\p{Katakana}]*+")


def write_subtitles(export: Export, out: BinaryIO) -> None:
    document = export.documents[0]
    subtitles = read_subtitles(document.path, document.encoding or find_encoding(document.path))
    starts = [timestamp(cue.start) for cue in subtitles.cues]
    edited: dict[Cue, list[str]] = {}
    added = defaultdict[int, list[list[str]]](list)  # by the index of the cue that they go before
    for result in export.results:
        if (edit := result.post_edit) is None or edit == result.texts[1]:
            continue
        cells, edit = result.row.cells, edit.replace("-->", "->")  # an arrow would start a new cue
        if cues := [subtitles.cues[int(number) - 1] for number in cells["cues"].split()]:
            edited |= _spread(edit, cues, subtitles)
        elif lines := _lines(edit):
            times = f"{cells['start']} --> {cells['end']}".replace(".", "," if subtitles.kind == SRT else ".")
            added[bisect_right(starts, cells["start"])].append([times, *lines])

    lines, numbers, position = list[str](), count(1), 0
    renumbered = subtitles.kind == SRT and bool(added)
    for index, cue in enumerate(subtitles.cues):
        lines += subtitles.lines[position : cue.first]
        for block in added[index]:
            lines += [str(next(numbers))] * renumbered + [*block, ""]
        lines += [str(next(numbers))] if renumbered else subtitles.lines[cue.first : cue.timing]
        lines += [subtitles.lines[cue.timing], *edited.get(cue, subtitles.lines[cue.timing + 1 : cue.last])]
        position = cue.last
    for block in added[len(starts)]:
        lines += ["", *[str(next(numbers))] * renumbered, *block]
    lines += subtitles.lines[position:]
    # SRT names no encoding, and without a byte order mark many players assume the system's own.
    encoding = "utf-8-sig" if subtitles.kind == SRT else "utf-8"
    out.write("".join(line + subtitles.newline for line in lines).encode(encoding, errors="replace"))


def _lines(text: str) -> list[str]:
    return [line.strip() for line in regex.split(r"[\r\n]", text) if line.strip()]


def _spread(edit: str, cues: list[Cue], subtitles: Subtitles) -> dict[Cue, list[str]]:
    """Each cue's new lines. In a cue where the reviewer broke the lines, those breaks stand."""
    old = [(cue, line) for cue in cues for line in subtitles.lines_of(cue) or [""]]
    borders = [0]
    for first, _ in borders_after_edit(unwrapped([line for _, line in old]), edit):
        rest = _REST_OF_WORD.match(edit, first)  # punctuation and tags stay with their word
        borders.append(max(rest.end() if rest else first, borders[-1]))
    pieces = defaultdict[Cue, list[tuple[str, str]]](list)
    for (cue, line), (start, end) in zip(old, pairwise([*borders, len(edit)]), strict=True):
        leading = _LEADING_DIRECTIONS.match(line)
        pieces[cue].append((leading[0] if leading else "", edit[start:end]))
    spread = {}
    for cue, own in pieces.items():
        directions, texts = zip(*own, strict=True)
        whole = "".join(texts).strip()
        lines = _lines(whole) if "\n" in whole else [text.strip() for text in texts if text.strip()]
        spread[cue] = [start + line for start, line in zip([*directions, *[""] * len(lines)], lines, strict=False)]
    return spread
