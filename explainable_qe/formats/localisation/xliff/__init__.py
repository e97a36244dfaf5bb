"""XLIFF 1.2 and 2.x, with the dialects of Trados and memoQ."""

from explainable_qe.formats.localisation.xliff.reading import KIND, open_xliff
from explainable_qe.formats.localisation.xliff.writing import write_xliff
from explainable_qe.formats.localisation.xml_files import root_name
from explainable_qe.formats.registry import Format, register

register(
    Format(
        name="xliff",
        title=KIND,
        suffixes=(".xlf", ".xliff", ".sdlxliff", ".mqxliff"),
        description="Versions 1.2 and 2, Trados and memoQ. An export is the input with scores, notes and post-edits.",
        read=open_xliff,
        recognises=lambda path, head: b"xliff" in head and head.startswith(b"<") and root_name(path) == "xliff",
        write=write_xliff,
        copies_input=True,
        keeps_review=True,
    )
)
