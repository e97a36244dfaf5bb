"""TMX: a translation memory, with any number of languages in each unit."""

from collections.abc import Collection, Iterator
from pathlib import Path

from explainable_qe.formats.document import Document, InputRow, Options, segment_row
from explainable_qe.formats.localisation.inline_tags import InlineTags
from explainable_qe.formats.localisation.xml_files import XML_LANGUAGE, Element, root_name, stream
from explainable_qe.formats.registry import Format, register
from explainable_qe.records import Segment
from explainable_qe.text.languages import base_code
from explainable_qe.utils.errors import QEError


def open_tmx(path: Path, options: Options) -> list[Document]:
    stated = next((header.get("srclang") for header in stream(path, "header")), None)

    def rows() -> Iterator[InputRow]:
        first_language = None
        for number, unit in enumerate(stream(path, "tu"), 1):
            variants = {_language(each): each.find("{*}seg") for each in unit.iterchildren("{*}tuv")}
            first_language = first_language or next(iter(variants), None)
            named = (options.source_language, unit.get("srclang"), stated, first_language)
            source = _find(variants, next((each for each in named if each and each != "*all*"), ""))
            if number == 1 and options.source_language and not source:
                found = f"{', '.join(variants)}, and no {options.source_language}"
                raise QEError(f"{path} starts with {found}. Check --source-language.")
            others = [language for language in variants if language != source]
            if options.target_language:
                target = _find(others, options.target_language)
            elif len(others) > 1 and source:
                raise QEError(f"{path} translates into {', '.join(others)}. Choose with --target-language.")
            else:
                target = others[0] if others else None
            if target or not options.target_language:  # a unit in other languages is not part of this job
                tags = InlineTags(variants.get(source or ""), variants.get(target or ""))
                identifier = unit.get("tuid") or str(number)
                row = segment_row(Segment(tags.source, tags.translation, identifier, source, target, unit.sourceline))
                if note := "\n".join(each.text for each in unit.iter("{*}note") if each.text):
                    row.cells["note"] = note
                yield row

    return [Document(path, "TMX", rows, str(path))]


def _language(variant: Element) -> str:
    return str(variant.get(XML_LANGUAGE) or variant.get("lang") or "")


def _find(languages: Collection[str], language: str) -> str | None:
    """ "de" finds "de-DE", but "de-CH" prefers itself."""
    same = [each for each in languages if each.lower() == language.lower()]
    return next(iter(same or [each for each in languages if base_code(each) == base_code(language)]), None)


register(
    Format(
        name="tmx",
        title="TMX",
        suffixes=(".tmx",),
        description="A translation memory.",
        read=open_tmx,
        recognises=lambda path, head: b"tmx" in head and head.startswith(b"<") and root_name(path) == "tmx",
    )
)
