"""SubRip and WebVTT: one file for each language, paired by time."""

import regex

from explainable_qe.formats.localisation.subtitles.cues import SRT, WEBVTT
from explainable_qe.formats.localisation.subtitles.reading import open_subtitles
from explainable_qe.formats.localisation.subtitles.writing import write_subtitles
from explainable_qe.formats.registry import Format, register

_SRT_START = regex.compile(rb"(?:\d++\s++)?\d++:\d\d:\d\d[,.]\d++ *+-->")

register(
    Format(
        name="srt",
        title=SRT,
        suffixes=(".srt",),
        description="Two files of subtitles, paired by time. An export is the translation's file with the post-edits.",
        read_pair=open_subtitles,
        recognises=lambda path, head: bool(_SRT_START.match(head)),
        write=write_subtitles,
        copies_input=True,
    )
)
register(
    Format(
        name="vtt",
        title=WEBVTT,
        suffixes=(".vtt",),
        description="The same as SRT. The two files need not be in the same one of these formats.",
        read_pair=open_subtitles,
        recognises=lambda path, head: head.startswith(b"WEBVTT"),
        write=write_subtitles,
        copies_input=True,
    )
)
