"""Review jobs of format 1, whose rows are whole units with their tags hidden, as results for today's segments."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

import regex
from rapidfuzz.distance import Levenshtein

from explainable_qe.annotation.marks import Mark
from explainable_qe.formats.document import Result
from explainable_qe.formats.localisation.inline_tags import TAG
from explainable_qe.formats.localisation.offsets import borders_after_edit
from explainable_qe.formats.localisation.xliff.units import UnitSegment, is_version_1
from explainable_qe.formats.localisation.xml_files import Element
from explainable_qe.records import Offsets, Segment
from explainable_qe.utils.errors import QEError

_BOUNDARY = "\0"  # between two segments of a unit; XML has no such character
_HIDDEN = regex.compile(rf"{TAG.pattern}|{_BOUNDARY}")
_HOLE = regex.compile(r"(?<=^| )(?=[ .,;:!?]|$)")  # what a hidden placeholder leaves between words
_GUESSED = "This was edited with its tags hidden, so they were placed by the words around them. Check them."


def upgrade_results(path: Path, units: dict[Element, list[UnitSegment]], results: list[Result]) -> list[Result]:
    """A result for each of the units' segments. Each takes the score of the row that it was part of."""
    remaining, upgraded = iter(results), list[Result]()
    for unit, segments in units.items():
        for group in filter(None, [segments] if is_version_1(unit) else [[each] for each in segments]):
            line, letters = group[0].holder.sourceline, _letters("".join(each.tags.source for each in group))
            rows = (each for each in remaining if each.row.segment.line == line)
            if not (result := next((each for each in rows if letters <= _letters(each.texts[0])), None)):
                raise QEError(f"{path} has changed since it was read, at line {line}. Score it again.")
            upgraded += _split(result, group)
    return upgraded


def _letters(text: str) -> set[str]:
    return set(TAG.sub("", text)) - {" "}


def _split(result: Result, segments: list[UnitSegment]) -> Iterator[Result]:
    old, review = result.row.segment, result.review
    assert isinstance(old, Segment)  # XLIFF has no row that cannot be read
    sources, translations = ([getattr(each.tags, side) for each in segments] for side in ("source", "translation"))
    marks: list[list[Mark]] = [[] for _ in segments]
    for mark in review.marks if review else result.machine_marks:
        sides = {"source": (old.source, sources), "translation": (old.translation, translations)}
        moved = {side: _move(place, *texts) for side, texts in sides.items() if (place := getattr(mark, side))}
        index = moved["source" if mark.is_omission and mark.source else "translation"][0]
        places = dict.fromkeys(sides) | {side: place for side, (at, place) in moved.items() if at == index}
        marks[index].append(mark.model_copy(update=places))
    edits = translations
    if review and review.post_edit is not None:
        pattern = translations if "".join(translations).strip() else sources
        edits = _place_tags(_BOUNDARY.join(pattern), review.post_edit.replace(_BOUNDARY, "")).split(_BOUNDARY)
        if len(segments) > 1:  # the space between two segments is the unit's
            edits = [
                old if new.strip() == old.strip() else new.strip() for old, new in zip(translations, edits, strict=True)
            ]
    checks = result.record.get("checks", [])
    for source, translation, edit, own in zip(sources, translations, edits, map(tuple, marks), strict=True):
        post_edit = None if edit == translation else edit
        guess = [{"message": _GUESSED}] if post_edit and (TAG.search(post_edit) or len(segments) > 1) else []
        yield Result(
            result.row._replace(segment=replace(old, source=source, translation=translation)),
            result.record | {"source": source, "translation": translation, "checks": [*checks, *guess]},
            own,
            review and review.model_copy(update={"marks": own, "post_edit": post_edit}),
        )
        checks = []


def _move(place: Offsets, old: str, texts: list[str]) -> tuple[int, Offsets]:
    """The segment in which a range of the old text now starts, and its range there."""
    tagged = _BOUNDARY.join(texts)
    hidden = {at for match in _HIDDEN.finditer(tagged) for at in range(*match.span())}
    shown = [at for at in range(len(tagged)) if at not in hidden]
    kept = _kept(old, "".join(tagged[at] for at in shown))
    inside = [shown[kept[at]] for at in range(*place) if at in kept]
    after = max((shown[kept[at]] + 1 for at in kept if at < place[0]), default=0)
    start, end = (inside[0], inside[-1] + 1) if inside else (after, after)
    origins = [0, *accumulate(len(text) + 1 for text in texts)]
    index = bisect_right(origins, start) - 1
    return index, (start - origins[index], min(end - origins[index], len(texts[index])))


def _kept(old: str, new: str) -> dict[int, int]:
    """The new offset of each character that both texts have."""
    blocks = Levenshtein.opcodes(old, new).as_matching_blocks()
    return {block.a + step: block.b + step for block in blocks for step in range(block.size)}


def _place_tags(tagged: str, edit: str) -> str:
    """`edit` with the tags and segment boundaries of `tagged`, in their order, each by the words that it was by."""
    tags, runs = [match[0] for match in _HIDDEN.finditer(tagged)], _HIDDEN.sub(_BOUNDARY, tagged).split(_BOUNDARY)
    old, offsets = "".join(runs), list(accumulate(map(len, runs)))[:-1]
    borders = zip(tags, borders_after_edit(runs, edit), strict=True)
    places = [first if tag in ("</g>", _BOUNDARY) else last for tag, (first, last) in borders]
    holes = {match.start() for match in _HOLE.finditer(old)}
    in_holes = [index for index, tag in enumerate(tags) if tag.startswith("<x") and offsets[index] in holes]
    new_holes = [match.start() for match in _HOLE.finditer(edit)]
    if len(in_holes) == len(new_holes):
        for index, hole in zip(in_holes, new_holes, strict=True):
            places[index] = hole
    for index, words in enumerate(runs[1:-1]):  # a pair follows its words if they have only moved
        if tags[index].startswith("<g") and tags[index + 1] == "</g>" and words.strip() and edit.count(words) == 1:
            places[index : index + 2] = edit.index(words), edit.index(words) + len(words)
    places = list(accumulate(places, max))
    return "".join(
        edit[start:end] + tag for start, end, tag in zip([0, *places], [*places, len(edit)], [*tags, ""], strict=True)
    )
