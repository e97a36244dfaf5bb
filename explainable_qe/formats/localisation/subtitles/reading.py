"""Subtitles in: a row for each stretch of time."""

from collections.abc import Iterator
from pathlib import Path

from explainable_qe.formats.document import Document, InputRow, Options, segment_row
from explainable_qe.formats.encoding import find_encoding
from explainable_qe.formats.localisation.subtitles.cues import Cue, Subtitles, read_subtitles, timestamp, unwrapped
from explainable_qe.formats.localisation.subtitles.pairing import pair_cues, synchronised, times_agree
from explainable_qe.records import Failure, Segment
from explainable_qe.utils.errors import QEError


def open_subtitles(sources: Path, translations: Path, options: Options) -> Document:
    encodings = [options.encoding or find_encoding(path) for path in (sources, translations)]
    source, translation = map(read_subtitles, (sources, translations), encodings)
    source_cues = [cue for cue in source.cues if source.lines_of(cue)]
    groups = pair_cues(synchronised(source_cues, translation.cues), translation.cues)
    if not times_agree(groups):
        raise QEError(
            f"The times in {sources} and {translations} do not agree, so their cues cannot be paired. "
            "Give subtitles for the same cut of the video, or synchronise them first."
        )

    def rows() -> Iterator[InputRow]:
        for own, other in groups:
            shown, text = other or own, _text(translation, other)
            cells = {
                "start": timestamp(shown[0].start),
                "end": timestamp(shown[-1].end),
                "cues": " ".join(str(cue.number) for cue in other),
            }
            line = other[0].timing + 1 if other else None
            if own:
                numbers = "-".join(dict.fromkeys(str(cue.number) for cue in (own[0], own[-1])))
                row = segment_row(Segment(_text(source, own), text, numbers, line=line))
                yield row._replace(cells=row.cells | cells)
            elif text:
                failure = Failure(f"+{other[0].number}", line or 0, f"The source has no cue at {cells['start']}.")
                yield InputRow(failure, {"id": failure.id, "source": "", "translation": text} | cells)

    return Document(translations, translation.kind, rows, str(translations), encodings[1])


def _text(subtitles: Subtitles, cues: list[Cue]) -> str:
    return "".join(unwrapped([line for cue in cues for line in subtitles.lines_of(cue)]))
