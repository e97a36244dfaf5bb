"""TMX: a translation memory, with any number of languages in each unit."""

from collections.abc import Iterator
from pathlib import Path

from explainable_qe.formats.document import Document, InputRow, Options, segment_row
from explainable_qe.formats.localisation.markup import Element, root_name, stream, text_of
from explainable_qe.formats.registry import Format, register
from explainable_qe.records import Segment
from explainable_qe.text.languages import base_code
from explainable_qe.utils.errors import QEError

_XML_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"


def open_tmx(path: Path, options: Options) -> list[Document]:
    stated = next((header.get("srclang") for header in stream(path, "header")), None)

    def rows() -> Iterator[InputRow]:
        first_language = None
        for number, unit in enumerate(stream(path, "tu"), 1):
            texts = {_language(each): text_of(each.find("{*}seg")) for each in unit.iterchildren("{*}tuv")}
            first_language = first_language or next(iter(texts), None)
            named = (options.source_language, unit.get("srclang"), stated, first_language)
            source = _find(texts, next((each for each in named if each and each != "*all*"), ""))
            if number == 1 and options.source_language and not source:
                raise QEError(
                    f"{path} starts with {', '.join(texts)}, and no {options.source_language}. Check --source-language."
                )
            others = [language for language in texts if language != source]
            if options.target_language:
                target = _find(dict.fromkeys(others, ""), options.target_language)
            elif len(others) > 1 and source:
                raise QEError(f"{path} translates into {', '.join(others)}. Choose with --target-language.")
            else:
                target = others[0] if others else None
            if target or not options.target_language:  # a unit in other languages is not part of this job
                pair = texts.get(source or "", ""), texts.get(target or "", "")
                yield segment_row(Segment(*pair, unit.get("tuid") or str(number), source, target, unit.sourceline))

    return [Document(path, "TMX", rows, str(path))]


def _language(variant: Element) -> str:
    return str(variant.get(_XML_LANGUAGE) or variant.get("lang") or "")


def _find(texts: dict[str, str], language: str) -> str | None:
    """ "de" finds "de-DE", but "de-CH" prefers itself."""
    same = [each for each in texts if each.lower() == language.lower()]
    return next(iter(same or [each for each in texts if base_code(each) == base_code(language)]), None)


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
