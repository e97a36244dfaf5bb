"""The reviews that an exported unit brings back."""

import regex

from explainable_qe.annotation.marks import Mark, Review
from explainable_qe.formats.localisation.inline_tags import TAG
from explainable_qe.formats.localisation.review_notes import DONE, EDITED, SavedReview
from explainable_qe.formats.localisation.xliff.annotations import notes_by, read_data
from explainable_qe.formats.localisation.xliff.units import UnitSegment
from explainable_qe.formats.localisation.xml_files import Element
from explainable_qe.records import OMISSION

_STATES = {"machine": "open", "machine, accepted by the reviewer": "accepted", "reviewer": "added"}
_ERROR_NOTE = regex.compile(
    r"(?s)(?P<severity>minor|major) (?P<kind>[^:]{1,80}?)(?:: (?P<words>.*))? \((?P<who>\L<who>)\)", who=_STATES
)


def note_prefix(key: str) -> str:
    """Notes belong to the unit, so they name their segment."""
    return f"Segment {key}: " if key else ""


def saved_reviews(unit: Element, segments: list[UnitSegment]) -> tuple[dict[UnitSegment, SavedReview], list[Element]]:
    """The reviews that still fit their segments, and the notes of those that do not."""
    notes, data = notes_by(unit, ours=True), read_data(unit)
    if not data:
        texts = [note.text or "" for note in notes]
        if not any(text == DONE or text.startswith(EDITED) or _ERROR_NOTE.fullmatch(text) for text in texts):
            return {}, []
        saved = (
            _from_notes(texts, segments[0].tags.source, segments[0].tags.translation) if len(segments) == 1 else None
        )
        return ({segments[0]: saved}, []) if saved else ({}, notes)
    reviews, current = {}, set[str]()
    for segment in segments:
        stored = data.get(segment.key, {}).get("review")
        if saved := SavedReview.load(stored, segment.tags.source, segment.tags.translation):
            reviews[segment] = saved
            current.add(segment.key)
    outdated = tuple(note_prefix(key) for key, values in data.items() if "review" in values and key not in current)
    return reviews, [note for note in notes if (note.text or "").startswith(outdated)]


def _from_notes(notes: list[str], source: str, target: str) -> SavedReview | None:
    """Exports of the first release have notes and no data. None if their errors cannot be found in the text."""
    reviewed = next((note.removeprefix(EDITED) for note in notes if note.startswith(EDITED)), None)
    if reviewed is not None and TAG.search(source + target):  # the note has the text without its tags
        return None
    translation, marks = target if reviewed is None else reviewed, []
    for note in filter(None, map(_ERROR_NOTE.fullmatch, notes)):
        is_omission, words = note["kind"] == "omission", note["words"] or ""
        side, text = ("source", source) if is_omission else ("translation", translation)
        places = [*regex.finditer(rf"(?<!\w){regex.escape(words)}(?!\w)", text)] or [
            *regex.finditer(regex.escape(words), text)
        ]
        if not words or len(places) != 1:
            return None
        category = {"omission": OMISSION, "error": ""}.get(note["kind"], note["kind"])
        fields = {"severity": note["severity"], "category": category, "state": _STATES[note["who"]]}
        marks.append(Mark.model_validate({side: places[0].span(), **fields}))
    review = Review(marks=tuple(marks), post_edit=None if reviewed is None else target, done=DONE in notes)
    return SavedReview(review=review, translation=translation, digest="")
