"""XLIFF out: the input, with scores, notes and the reviewer's work."""

from itertools import islice
from typing import BinaryIO

import regex
from lxml import etree

from explainable_qe.formats.document import Export, Result
from explainable_qe.formats.localisation.inline_tags import TAG
from explainable_qe.formats.localisation.review_notes import SavedReview, final_text, notes, outcome_of
from explainable_qe.formats.localisation.xliff import annotations
from explainable_qe.formats.localisation.xliff.saved_reviews import note_prefix, saved_reviews
from explainable_qe.formats.localisation.xliff.states import update_states
from explainable_qe.formats.localisation.xliff.units import UNITS, UnitSegment, is_version_1, segments_of, translatable
from explainable_qe.formats.localisation.xliff.untagged_jobs import upgrade_results
from explainable_qe.formats.localisation.xml_files import Element, parse
from explainable_qe.records import Segment
from explainable_qe.text.languages import UNKNOWN, base_code, detect

_ITS = "http://www.w3.org/2005/11/its"
_ITS_SCORE, _ITS_VERSION = f"{{{_ITS}}}locQualityRatingScore", f"{{{_ITS}}}version"
_LANGUAGE_TAG = regex.compile(r"[A-Za-z]{2,3}(?:-[A-Za-z0-9]{1,8})*")


def write_xliff(export: Export, out: BinaryIO) -> None:
    path = export.documents[0].path
    tree = parse(path)
    root, results = tree.getroot(), list(export.results)
    units = {unit: segments_of(unit) for unit in translatable(root.iter(*(f"{{*}}{name}" for name in UNITS)))}
    if not _were_read_from(units, results):
        results = upgrade_results(path, units, results)
    version_1 = is_version_1(next(iter(units)))
    if not version_1:
        _declare_its(tree)
    remaining = iter(results)
    for unit, segments in units.items():
        _write_unit(unit, dict(zip(segments, islice(remaining, len(segments)), strict=True)))
    if version_1 and not root.xpath("//*/@its:*[local-name() != 'version']", namespaces={"its": _ITS}):
        root.attrib.pop(_ITS_VERSION, None)  # from an export of the first release
    _set_target_language(root, version_1, results)
    with path.open("rb") as original:
        declared = b"<?xml" in original.read(100).replace(b"\0", b"")
    # In CDATA, a character that an older encoding lacks could not be written as a reference.
    encoding = tree.docinfo.encoding if tree.docinfo.encoding.upper().startswith("UTF") else "UTF-8"
    tree.write(out, encoding=encoding, xml_declaration=declared, standalone=tree.docinfo.standalone or None)


def _were_read_from(units: dict[Element, list[UnitSegment]], results: list[Result]) -> bool:
    texts = []
    for unit, segments in units.items():
        reviews, _ = saved_reviews(unit, segments)
        texts += [(each.tags.source, reviews.get(each, each.tags).translation) for each in segments]
    return texts == [result.texts for result in results]


def _write_unit(unit: Element, results: dict[UnitSegment, Result]) -> None:
    reviews, outdated = saved_reviews(unit, list(results))
    for note in outdated:
        annotations.keep_as_earlier(unit, note)
    annotations.remove_ours(unit)
    outcomes, edited, scores = {}, set[UnitSegment](), []
    for segment, result in results.items():
        earlier = reviews.get(segment)
        if final_text(result) != (earlier.final_text if earlier else segment.tags.translation):
            segment.write(final_text(result))
            edited.add(segment)
        outcomes[segment] = outcome_of(result.review, earlier)
        for text in notes(result, segment.tags.translation):
            annotations.add_note(unit, note_prefix(segment.key) + text)
        data = {}
        if not result.failed:
            scores.append(result.record["score"])
            data["score"] = f"{scores[-1]:.2f}"
        if saved := SavedReview.of(result, segment.tags.source, segment.tags.translation):
            data["review"] = saved.dump()
        if data:
            annotations.add_data(unit, ({"segment": segment.key} if segment.key else {}) | data)
    update_states(unit, outcomes, edited)
    if scores and not is_version_1(unit):  # a segment may have no such attribute, so the unit takes the worst score
        unit.set(_ITS_SCORE, f"{min(scores):.2f}")
    elif results:
        unit.attrib.pop(_ITS_SCORE, None)


def _declare_its(tree: Element) -> None:
    root = tree.getroot()
    if _ITS not in root.nsmap.values():
        prefixes = {prefix for element in root.iter(etree.Element) for prefix in element.nsmap if prefix}
        etree.cleanup_namespaces(tree, top_nsmap={"its": _ITS}, keep_ns_prefixes=[*prefixes, "its"])
    root.set(_ITS_VERSION, root.get(_ITS_VERSION, "2.0"))


def _set_target_language(root: Element, version_1: bool, results: list[Result]) -> None:
    """The one that the user named. XLIFF 2 requires one as soon as there is a target, so there it may be detected."""
    named = {result.row.segment.target_language for result in results if isinstance(result.row.segment, Segment)}
    language = (named.pop() or "").replace("_", "-") if len(named) == 1 else ""
    if not language and not version_1 and root.find(".//{*}target") is not None:
        language = detect(TAG.sub(" ", " ".join(map(final_text, results))))
    if language and not _LANGUAGE_TAG.fullmatch(language):
        language = code if _LANGUAGE_TAG.fullmatch(code := base_code(language)) else UNKNOWN
    for element, attribute in (
        [(file, "target-language") for file in root.iterfind("{*}file")] if version_1 else [(root, "trgLang")]
    ):
        if language and not element.get(attribute):
            element.set(attribute, language)
