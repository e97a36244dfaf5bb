"""What an export adds to a translator's file: notes for people, and the review as data for when the file comes back."""

import hashlib
import json
from enum import IntEnum

from pydantic import ValidationError

from explainable_qe.annotation.marks import Review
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
        return cls(review=result.review, translation=result.texts[1], digest=_digest(source, exported))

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


def final_text(result: Result) -> str:
    return result.texts[1] if result.post_edit is None else result.post_edit


def notes(result: Result, exported: str) -> list[str]:
    """A note for each error that stands, each check and each thing that the reviewer did.

    Args:
        result: A segment's score and review.
        exported: Its translation as the file now has it.
    """
    found, review = [*map(result.note, result.marks), *result.unmarked_checks], result.review
    if not review:
        return found
    if review.post_edit is not None:
        found.append(EDITED + result.texts[1])
    if exported != final_text(result):
        found.append(f"The edit could not be written exactly. Check its tags. It was: {final_text(result)}")
    if review.comment:
        found.append(f"Comment: {review.comment}")
    if review.score is not None:
        found.append(f"The reviewer's score: {review.score:g}")
    return found + [f"Reviewed by {review.rater}." if review.rater else DONE] * review.done
