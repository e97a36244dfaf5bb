"""What an export adds to a translator's file: notes for people, and the review as data for when the file comes back."""

import hashlib
import json
from enum import IntEnum

from pydantic import ValidationError

from explainable_qe.annotation.marks import Mark, Review
from explainable_qe.formats.document import InputRow, Result, segment_row
from explainable_qe.formats.reviews import REVIEW
from explainable_qe.records import Segment
from explainable_qe.utils.settings import Settings

AUTHOR = "explainable-qe"
EARLIER_AUTHOR = "explainable-qe (earlier review)"  # notes on a text that has changed since; never removed
EDITED, DONE = "Edited by the reviewer. The score and errors are those of: ", "Reviewed."


class Outcome(IntEnum):
    """What a review means for the translation's state, from the worst."""

    REJECTED = 1  # errors were confirmed, and not mended
    EDITED = 2
    APPROVED = 3


def outcome_of(review: Review | None, earlier: "SavedReview | None") -> Outcome | None:
    """None where the state should stay as it is. `earlier` is the review that set the file's state, if any did."""
    if review and review.post_edit is None and any(mark.state in ("accepted", "added") for mark in review.marks):
        return Outcome.REJECTED
    if review and review.done:
        return Outcome.APPROVED
    is_edited = review and review.post_edit is not None
    return Outcome.EDITED if is_edited or (earlier and outcome_of(earlier.review, None)) else None


class SavedReview(Settings):
    """A review, the translation that its marks lie on, and a digest of the texts as the export left them."""

    review: Review
    translation: str
    digest: str

    @classmethod
    def of(cls, result: Result, source: str, exported: str) -> "SavedReview | None":
        if not result.review:
            return None
        return cls(review=result.review, translation=segment_of(result).translation, digest=_digest(source, exported))

    @classmethod
    def load(cls, data: str | None, source: str, translation: str) -> "SavedReview | None":
        """None unless the file still has the texts that it was exported with. Otherwise the marks would not fit."""
        try:
            saved = cls.model_validate_json(data or "")
        except ValidationError:
            return None
        fits = all(mark.fits(source, saved.translation) for mark in saved.review.marks)
        return saved if fits and saved.digest == _digest(source, translation) else None

    @property
    def final_text(self) -> str:
        return self.translation if self.review.post_edit is None else self.review.post_edit

    def dump(self) -> str:
        """One line of ASCII, which any file can hold."""
        return json.dumps(self.model_dump(mode="json", exclude_defaults=True), separators=(",", ":"))


def _digest(*texts: str) -> str:
    return hashlib.sha256(json.dumps(texts).encode()).hexdigest()[:16]


def input_row(segment: Segment, saved: SavedReview | None, **cells: str) -> InputRow:
    """The row of a segment, with the review that came with it and those of `cells` that are not empty."""
    row = segment_row(segment)
    row.cells.update({name: cell for name, cell in cells.items() if cell})
    if saved:
        row.cells[REVIEW] = saved.review.model_dump_json(exclude_defaults=True)
    return row


def segment_of(result: Result) -> Segment:
    """The readers of this package give a segment for every row, even one that then fails to be scored."""
    assert isinstance(result.row.segment, Segment)
    return result.row.segment


def final_text(result: Result) -> str:
    return segment_of(result).translation if result.post_edit is None else result.post_edit


def notes(result: Result, exported: str) -> list[str]:
    """A note for each error that stands, each check and each thing that the reviewer did.

    Args:
        result: A segment's score and review.
        exported: Its translation as the file now has it.
    """
    segment, review = segment_of(result), result.review
    result = result._replace(record={"source": segment.source, "translation": segment.translation} | result.record)
    reasons = {mark.reason for mark in (review.marks if review else result.machine_marks)}
    found = [_error_note(result, mark) for mark in result.marks]
    found += [check["message"] for check in result.record.get("checks", ()) if check["message"] not in reasons]
    if not review:
        return found
    if review.post_edit is not None:
        found.append(EDITED + segment.translation)
    if exported != final_text(result):
        found.append(f"The edit could not be written exactly. Check its tags. It was: {final_text(result)}")
    if review.comment:
        found.append(f"Comment: {review.comment}")
    if review.score is not None:
        found.append(f"The reviewer's score: {review.score:g}")
    return found + [f"Reviewed by {review.rater}." if review.rater else DONE] * review.done


def _error_note(result: Result, mark: Mark) -> str:
    suggestion = "" if mark.replacement is None else f"Suggestion: {mark.replacement or 'delete it'}"
    details = mark.reason, suggestion, mark.comment and f"Comment: {mark.comment}"
    return " | ".join(filter(None, (result.describe(mark), *details)))
