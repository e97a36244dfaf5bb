"""A user's own file, in any format that `score` reads: triplets, scores, an exported review, or plain bitext."""

import math
import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from explainable_qe.annotation.marks import PENALTIES, Review
from explainable_qe.corpora.examples import Example, constant_labels, from_post_edit, quality_from_penalty, unlabelled
from explainable_qe.formats.reading import read_input
from explainable_qe.formats.reviews import DONE, REVIEW, review_in
from explainable_qe.formats.tables.columns import normalized_name
from explainable_qe.records import Failure, Levels, Pair
from explainable_qe.text.languages import base_code, detect
from explainable_qe.text.segments import to_pair
from explainable_qe.text.words import split_words
from explainable_qe.utils.errors import QEError
from explainable_qe.utils.limits import Limits

_POST_EDITS = ("qe post edit", "post edit", "postedit", "post edited", "pe")
_SCORES = ("score", "da")
_HELD_OUT = 10  # one source in so many


def is_dev(example: Example) -> bool:
    """By its source, so that two translations of one sentence never lie on both sides."""
    return zlib.crc32(example.pair.source.raw.encode()) % _HELD_OUT == 0


def read(path: Path, labelled: bool) -> list[Example]:
    """Of a review, only the segments marked done count. The machine's own scores and marks are never labels."""
    examples = list(_examples(path, labelled))
    if not examples:
        raise QEError(f"{path} has no row to learn from. In a review, only segments marked done count.")
    if len(examples) > 1 and all(each.quality <= 1 and not each.post_edit for each in examples):
        raise QEError(f"No score in {path} is over 1. Give scores from 0 to 100.")
    return examples


def _examples(path: Path, labelled: bool) -> Iterator[Example]:
    limits = Limits.read()
    for row in read_input([path]).rows():
        segment, cells, _ = row
        try:
            review = review_in(row) if labelled else None
        except QEError as error:
            raise QEError(f"{path}: {error}") from error
        try:
            if labelled and (REVIEW in cells or DONE in cells) and not (review and review.done):
                continue
            if isinstance(segment, Failure):
                raise QEError(segment.error)
            pair = to_pair(segment, max_characters=limits.characters)
            languages = (
                segment.source_language or detect(segment.source),
                segment.target_language or detect(segment.translation),
            )
            example = unlabelled(pair, "-".join(map(base_code, languages)))
            yield (
                _label(example, {normalized_name(name): cell for name, cell in cells.items()}, review, limits)
                if labelled
                else example
            )
        except QEError as error:
            raise QEError(f"{path}, line {segment.line}: {error}") from error


def _label(example: Example, cells: dict[str, str], review: Review | None, limits: Limits) -> Example:
    post_edit, score = (
        next((cells[name] for name in names if cells.get(name, "").strip()), "") for names in (_POST_EDITS, _SCORES)
    )
    if not (post_edit or score or review):
        raise QEError('It has no label. Give a "post_edit", a "score" from 0 to 100, or both.')
    if len(post_edit) > limits.characters:
        raise QEError(f"The post-edit has {len(post_edit):,} characters, and the limit is {limits.characters:,}.")
    if post_edit:
        example = from_post_edit(example.pair, example.languages, split_words(post_edit))
    if review:
        return _with_marks(example, review)
    return replace(example, quality=_score(score)) if score else example


def _score(text: str) -> float:
    try:
        score = float(text.replace(",", "."))
    except ValueError:
        score = math.nan
    if not 0 <= score <= 100:
        raise QEError(f"Its score is {text[:20]!r}. Give a number from 0 to 100, where higher is better.")
    return score


def _with_marks(example: Example, review: Review) -> Example:
    """A word is wrong if the reviewer marked or changed it."""
    pair: Pair = example.pair
    marks = [mark for mark in review.marks if mark.state in ("accepted", "added")]
    errors, major = Levels(*(np.nan_to_num(level) for level in example.errors)), constant_labels(pair, 0)
    for mark in marks:
        for labels in (errors, major) if mark.is_major else (errors,):
            labels.source[pair.source.overlapping(*mark.source or (0, 0))] = 1
            if mark.translation and mark.is_omission:
                labels.gaps[pair.translation.overlapping(*mark.translation).start] = 1
            elif mark.translation:
                labels.words[pair.translation.overlapping(*mark.translation)] = 1
    if errors.words.any():  # a reviewer does not say which source words a mistranslation came from
        for labels in (errors, major):
            labels.source[labels.source == 0] = np.nan
    if any(not mark.translation for mark in marks) and not example.post_edit:  # nor where left-out words belong
        for labels in (errors, major):
            labels.gaps[labels.gaps == 0] = np.nan
    quality = quality_from_penalty(sum(PENALTIES[mark.severity] for mark in marks))
    return replace(example, errors=errors, major=major, quality=float(np.fmin(quality, example.quality)))
