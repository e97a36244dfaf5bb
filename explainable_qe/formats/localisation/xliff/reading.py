"""XLIFF in: a row for each segment."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import regex

from explainable_qe.formats.document import Document, InputRow, Options
from explainable_qe.formats.localisation.review_notes import input_row
from explainable_qe.formats.localisation.xliff.annotations import notes_by
from explainable_qe.formats.localisation.xliff.saved_reviews import saved_reviews
from explainable_qe.formats.localisation.xliff.units import UNITS, UnitSegment, segments_of, translatable
from explainable_qe.formats.localisation.xml_files import XML_LANGUAGE, Element, inherited, stream
from explainable_qe.records import Segment
from explainable_qe.text.languages import UNKNOWN

KIND = "XLIFF"
_SIZE = "{urn:oasis:names:tc:xliff:sizerestriction:2.0}"


def open_xliff(path: Path, options: Options) -> list[Document]:
    return [Document(path, KIND, lambda: _rows(stream(path, *UNITS)), str(path))]


def _rows(units: Iterable[Element]) -> Iterator[InputRow]:
    for number, unit in enumerate(translatable(units), 1):
        segments = segments_of(unit)
        reviews, _ = saved_reviews(unit, segments)
        note = "\n".join(filter(None, (each.text for each in notes_by(unit, ours=False))))
        for each in segments:
            saved = reviews.get(each)
            segment = Segment(
                each.tags.source,
                saved.translation if saved else each.tags.translation,
                "/".join(filter(None, (unit.get("id") or str(number), each.key))),
                _language(each, "source", "srcLang"),
                _language(each, "target", "trgLang"),
                each.holder.sourceline,
                max_length=_max_length(unit),
            )
            yield input_row(segment, saved, note=note)


def _language(segment: UnitSegment, side: str, attribute: str) -> str | None:
    holder = segment.holder
    stated = inherited(holder, f"{side}-language") or inherited(holder, attribute)
    if not stated and (element := holder.find(f"{{*}}{side}")) is not None:
        stated = element.get(XML_LANGUAGE)
    return None if stated == UNKNOWN else stated


def _max_length(unit: Element) -> int | None:
    """In characters. The standard's default unit is the pixel, but tools that name no unit mean characters."""
    limit = unit.get("{MQXliff}maxlengthchars")
    if inherited(unit, "size-unit") in (None, "char", "glyph"):
        limit = inherited(unit, "maxwidth") or limit
    if restriction := unit.get(f"{_SIZE}sizeRestriction"):
        profiles = next(unit.iterancestors("{*}file"), unit).find(f"{_SIZE}profiles")
        if profiles is not None and profiles.get("generalProfile") == "xliff:codepoints":
            limit = restriction.rpartition(",")[2]
    return int(limit) if regex.fullmatch(r"[1-9][0-9]{0,8}", limit or "") else None
