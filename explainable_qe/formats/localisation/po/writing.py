"""PO out: the input with comments and post-edits, or a new catalogue for an input in another format."""

from collections import Counter
from itertools import islice
from typing import BinaryIO

import polib
import regex

from explainable_qe.formats.document import Export, Result
from explainable_qe.formats.localisation.po.catalogue import (
    Catalogue,
    Form,
    Message,
    catalogue_encoding,
    read_catalogue,
)
from explainable_qe.formats.localisation.po.reading import KIND
from explainable_qe.formats.localisation.review_notes import (
    AUTHOR,
    EARLIER_AUTHOR,
    Outcome,
    SavedReview,
    final_text,
    notes,
    outcome_of,
)
from explainable_qe.records import Segment
from explainable_qe.utils.errors import QEError

_OUR_COMMENT = regex.compile(rf"(?m)^# {AUTHOR}(?: score| review)?(?: \[\d+\])?: .*\n")
_FIRST_OTHER_LINE = regex.compile(r"(?m)^(?!#(?:[ #]|$)|$)")  # gettext puts translators' comments first
_FLAGS = regex.compile(r"(?m)^#,.*\n")
_PREVIOUS_SOURCE = regex.compile(r"(?m)^#\|.*\n")
_AFTER_FLAGS = regex.compile(r"(?m)^(?=#\||[ \t]*msg)")
_CHARSET = regex.compile(r"(?i)(?<=Content-Type:[^\n]*charset=)(?!utf-8)[\w.:-]+")
_LINE_BREAK = regex.compile(r"\r\n?|\n")


def write_po(export: Export, out: BinaryIO) -> None:
    document, results = export.documents[0], list(export.results)
    if document.kind == KIND:
        catalogue = read_catalogue(document.path, document.encoding or catalogue_encoding(document.path))
        sources = [form.source for each in catalogue.messages for form in each.forms]
        if sources != [each.texts[0] for each in results]:
            raise QEError(f"{document.path} has changed since it was read. Score it again.")
    else:
        catalogue = _new_catalogue(results)
        results = [result for result in results if isinstance(result.row.segment, Segment)]
    remaining = iter(results)
    texts = [_CHARSET.sub("UTF-8", catalogue.header)]  # an edit may have letters that the old character set lacks
    texts += [_annotated(message, list(islice(remaining, len(message.forms)))) for message in catalogue.messages]
    out.write("".join(texts).replace("\n", catalogue.newline).encode(errors="replace"))


def _annotated(message: Message, results: list[Result]) -> str:
    if not results:
        return message.text
    text, comments, outcomes = _OUR_COMMENT.sub("", message.text), list[str](), []
    for form, result in zip(message.forms, results, strict=True):
        earlier, final = message.saved_review(form), final_text(result)
        if not earlier and message.comments(form, "review"):  # its text has changed since that review
            start = form.comment_start().replace(AUTHOR, EARLIER_AUTHOR)
            comments[:0] = [start + note for note in message.comments(form)]
        if final != form.translation:
            text = _with_translation(text, form, final)
        outcomes.append(outcome_of(result.review, earlier))
        if not result.failed:
            comments.append(f"{form.comment_start('score')}{result.record['score']:.2f}")
        comments += [form.comment_start() + _LINE_BREAK.sub(" ", note) for note in notes(result, final)]
        if saved := SavedReview.of(result, form.source, final):
            comments.append(form.comment_start("review") + saved.dump())
    is_fuzzy = Outcome.REJECTED in outcomes or (message.entry.fuzzy and None in outcomes)
    if is_fuzzy != message.entry.fuzzy:
        text = _with_fuzzy(text, message.entry.flags, is_fuzzy)
    return _FIRST_OTHER_LINE.sub(lambda _: "".join(f"{comment}\n" for comment in comments), text, count=1)


def _field(keyword: str, text: str) -> str:
    """A text of several lines starts on a line of its own, as gettext writes it."""
    lines = regex.findall(r"[^\n]*\n|[^\n]+", text)
    return f"{keyword} " + "".join(f'"{polib.escape(line)}"\n' for line in [""] * (len(lines) != 1) + lines)


def _with_translation(text: str, form: Form, translation: str) -> str:
    keyword = f"msgstr[{form.key}]" if form.key else "msgstr"
    lines = rf'(?m)^[ \t]*{regex.escape(keyword)}[ \t]*".*\n(?:\s*".*\n)*'
    return regex.sub(lines, lambda _: _field(keyword, translation), text)


def _with_fuzzy(text: str, flags: list[str], is_fuzzy: bool) -> str:
    flags = ["fuzzy"] * is_fuzzy + [flag for flag in flags if flag not in ("fuzzy", "")]
    text = _FLAGS.sub("", text if is_fuzzy else _PREVIOUS_SOURCE.sub("", text))
    return _AFTER_FLAGS.sub(lambda _: f"#, {', '.join(flags)}\n" * bool(flags), text, count=1)


def _new_catalogue(results: list[Result]) -> Catalogue:
    """A row's id becomes its context, since a catalogue cannot hold one source twice without one."""
    messages, languages, uses = [], set[str | None](), Counter[str]()
    for segment in (result.row.segment for result in results):
        if not isinstance(segment, Segment):
            problem = _LINE_BREAK.sub(" ", f"Row {segment.id} could not be read. {segment.error}")
            messages.append(Message(polib.POEntry(), [], f"\n# {problem}\n"))
            continue
        languages.add(segment.target_language)
        uses[context := str(segment.id)] += 1
        context += f" ({uses[context]})" * (uses[context] > 1)
        fields = {"msgctxt": context, "msgid": segment.source, "msgstr": segment.translation}
        text = "\n" + "".join(map(_field, fields, fields.values()))
        messages.append(Message(polib.POEntry(), [Form("", segment.source, segment.translation)], text))
    language = (languages.pop() or "").replace("-", "_") if len(languages) == 1 else ""
    header = f"Language: {language}\nMIME-Version: 1.0\nContent-Type: text/plain; charset=UTF-8\n"
    return Catalogue(_field("msgid", "") + _field("msgstr", header), {}, messages)
