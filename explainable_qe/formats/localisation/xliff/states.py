"""A review's outcome in the workflow states of XLIFF, Trados and memoQ."""

from explainable_qe.formats.localisation.review_notes import Outcome
from explainable_qe.formats.localisation.xliff.units import TRADOS, UnitSegment, is_version_1
from explainable_qe.formats.localisation.xml_files import Element

_MEMOQ_STATUS = "{MQXliff}status"
# XLIFF 1.2, XLIFF 2, Trados and memoQ
_STATES = {
    Outcome.REJECTED: ("needs-review-translation", "translated", "RejectedTranslation", "PartiallyEdited"),
    Outcome.EDITED: ("translated", "translated", "Translated", "PartiallyEdited"),
    Outcome.APPROVED: ("signed-off", "reviewed", "ApprovedTranslation", "Reviewer1Confirmed"),
}
_FINAL = ("final", "ApprovedSignOff", "Proofread")


def update_states(unit: Element, outcomes: dict[UnitSegment, Outcome | None], edited: set[UnitSegment]) -> None:
    """Only a reviewer changes a state. Approval does not lower one that is final, unless the text was edited.

    Args:
        unit: The unit, with the edits in it.
        outcomes: For each of its segments, None if nothing was decided.
        edited: The segments whose text this export changed.
    """

    def update(element: Element, attribute: str, state: str, outcome: Outcome, is_edited: bool) -> bool:
        if element.get(attribute) in _FINAL and outcome == Outcome.APPROVED and not is_edited:
            return False
        element.set(attribute, state)
        return True

    decided = {segment: outcome for segment, outcome in outcomes.items() if outcome is not None}
    definitions = {each.get("id"): each for each in unit.iterfind(f"{TRADOS}seg-defs/{TRADOS}seg")}
    for segment, outcome in decided.items():
        if not is_version_1(unit) and segment.target is not None:
            if update(segment.holder, "state", _STATES[outcome][1], outcome, segment in edited):
                segment.holder.attrib.pop("subState", None)
        elif segment.key in definitions:
            update(definitions[segment.key], "conf", _STATES[outcome][2], outcome, segment in edited)

    # XLIFF 1.2 has one state for all of a unit's segments.
    if not decided or (target := unit.find("{*}target")) is None:
        return
    outcome = min(decided.values())
    if len(decided) < len(outcomes):
        if outcome != Outcome.REJECTED and not edited:
            return
        is_complete = all(segment.tags.translation.strip() for segment in outcomes)
        outcome = min(outcome, Outcome.EDITED) if is_complete else Outcome.REJECTED
    update(target, "state", _STATES[outcome][0], outcome, bool(edited))
    if edited:
        target.attrib.pop("state-qualifier", None)  # it says where the old text came from
    if unit.get("approved"):
        unit.set("approved", "yes" if outcome == Outcome.APPROVED else "no")
    if unit.get(_MEMOQ_STATUS):
        update(unit, _MEMOQ_STATUS, _STATES[outcome][3], outcome, bool(edited))
