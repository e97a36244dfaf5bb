"""gettext catalogues."""

import regex

from explainable_qe.formats.localisation.po.reading import KIND, open_po
from explainable_qe.formats.localisation.po.writing import write_po
from explainable_qe.formats.registry import Format, register

_START = regex.compile(rb'(?:#[^\r\n]*+\s++)*+msg(?:id|ctxt)[ \t]*+"')

register(
    Format(
        name="po",
        title=KIND,
        suffixes=(".po", ".pot"),
        description="A row for each message or plural form. An export has scores, notes and post-edits.",
        read=open_po,
        recognises=lambda path, head: bool(_START.match(head)),
        write=write_po,
        one_system=True,
        keeps_review=True,
    )
)
