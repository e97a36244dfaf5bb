"""A review as the cells of a row, which is how every format carries one out and back in."""

import json
import zlib
from typing import Any

from pydantic import ValidationError

from explainable_qe.annotation.marks import Mark, Review, Scored
from explainable_qe.formats.document import InputRow, Result
from explainable_qe.records import Segment
from explainable_qe.utils.errors import QEError

REVIEW, POST_EDIT, DONE = "qe_review", "qe_post_edit", "qe_done"
# The cells that a person may type in, and the field of a Review that each stands for.
_TYPED = {DONE: "done", POST_EDIT: "post_edit", "qe_comment": "comment", "qe_rater": "rater", "qe_rater_score": "score"}
REVIEW_COLUMNS = (*_TYPED, REVIEW)
_CHECKSUM = "texts_crc"
_ANSWERS = {
    **dict.fromkeys(("yes", "y", "true", "1", "x", "done", "ok", "✓", "ja", "oui", "sí", "si", "да", "是"), True),
    **dict.fromkeys(("", "no", "n", "false", "0", "nein", "non", "нет", "否"), False),
}


def review_cells(result: Result, whole: bool = False) -> dict[str, str]:
    """The cells of `result`'s review, if it has one. `qe_review` alone holds all of it.

    Args:
        result: A row's result.
        whole: Whether `qe_review` also spells out the fields that have their default value.
    """
    if not result.review:
        return {}
    values = result.review.model_dump(mode="json", exclude_defaults=not whole) | {_CHECKSUM: _checksum(*result.texts)}
    return _typed_cells(result.review) | {REVIEW: json.dumps(values, ensure_ascii=False, separators=(",", ":"))}


def review_in(row: InputRow, machine_marks: tuple[Mark, ...] = ()) -> Review | None:
    """The review that a row of an export brings back. What was typed in its cells since then counts as later work.

    Args:
        row: A row of any file.
        machine_marks: The marks for a review that was only typed in, and so has decided on none.

    Raises:
        QEError: If the review is damaged, or is of other texts than the row now has.
    """
    segment, cells = row.segment, row.cells
    if not isinstance(segment, Segment) or not any(cells.get(name, "").strip() for name in REVIEW_COLUMNS):
        return None
    stored = _stored_review(segment, cells[REVIEW]) if cells.get(REVIEW, "").strip() else None
    review = earlier = stored or Review(marks=machine_marks)
    for column, written in _typed_cells(earlier).items():
        if cells.get(column, written) != written:
            try:
                review = Review.model_validate(dict(review) | {_TYPED[column]: _typed_value(column, cells[column])})
            except (KeyError, ValueError) as error:
                wanted = {DONE: "yes or no", "qe_rater_score": "a number from 0 to 100"}.get(column, "a shorter text")
                raise QEError(f'Line {segment.line}: its {column} is "{cells[column][:40]}". Give {wanted}.') from error
    return review if stored or review != earlier else None


def scored_row(row: InputRow, scored: Scored) -> Result:
    """A row's result, with the review that it brought along. The cells of one that does not fit are only copied."""
    try:
        return Result(row, *scored, review_in(row, scored.marks))
    except QEError:
        return Result(row, *scored)


def _typed_cells(review: Review) -> dict[str, str]:
    score = "" if review.score is None else f"{review.score:.15g}"
    cells = "yes" if review.done else "no", review.post_edit or "", review.comment, review.rater or "", score
    return dict(zip(_TYPED, cells, strict=True))


def _typed_value(column: str, cell: str) -> Any:
    if column == DONE:
        return _ANSWERS[cell.strip().lower()]
    if not cell.strip():
        return Review.model_fields[_TYPED[column]].default
    return float(cell.replace(",", ".")) if _TYPED[column] == "score" else cell


def _stored_review(segment: Segment, cell: str) -> Review:
    checksum = _checksum(segment.source, segment.translation)
    try:
        values = dict(json.loads(cell))
        same_texts = values.pop(_CHECKSUM, checksum) == checksum
        review = Review.model_validate(values)
    except (ValidationError, ValueError, TypeError, RecursionError) as error:
        raise QEError(f"Line {segment.line}: its {REVIEW} is damaged. Empty that cell, or export again.") from error
    if (review.marks and not same_texts) or not all(
        each.fits(segment.source, segment.translation) for each in review.marks
    ):
        raise QEError(
            f"Line {segment.line}: its text was changed after the review, so {REVIEW} does not fit it. Restore the "
            f"text and put the change in {POST_EDIT}, or empty {REVIEW}."
        )
    return review


def _checksum(source: str, translation: str) -> int:
    """A mark is a range of characters, which in an edited text would lie on other words."""
    return zlib.crc32(json.dumps([source, translation]).encode())
