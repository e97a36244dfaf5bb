"""job-format-1 was written by the first release, which hid tags and gave a unit one row."""

import io
import re
import shutil
from pathlib import Path

import pytest
from exporting import review_in, rows

from explainable_qe.formats.registry import output_format
from explainable_qe.review.job import Job
from explainable_qe.utils.errors import QEError


@pytest.fixture
def job(tmp_path):
    return Job(Path(shutil.copytree(Path(__file__).parent / "job-format-1", tmp_path / "job")))


def exported(job):
    output_format("xliff").export(job.export(), out := io.BytesIO())
    return out.getvalue().decode()


def test_each_edit_goes_into_its_segment_with_the_tags_by_their_words(job):
    assert [result.row.segment.translation for result in job.results()][3] == "ÖffneSchließe das Tor."
    written = exported(job)
    assert re.findall("<target[^>]*>(.*?)</target>", written) == [
        'Tippen Sie zum Schluss auf <g id="1">Zahlen</g>.',
        'Auftrag <ph id="1">%s</ph> wurde von <ph id="2">%s</ph> verpackt.',
        '<mrk mtype="seg" mid="1">Wir liefern am Montag.</mrk> '
        '<mrk mtype="seg" mid="2">Die Rückgabe ist kostenlos.</mrk> '
        '<mrk mtype="seg" mid="3">Behalten Sie den Karton.</mrk>',
        '<mrk mtype="seg" mid="4">Schließe das Tor ab.</mrk>',
        'Danke, <x id="1"/>!',
        '<g id="1">Mehr</g> sehen',
    ]
    assert written.count("placed by the words around them") == 4


def test_its_export_opens_as_a_job_of_today_with_each_mark_on_its_word(job, write):
    found = {
        row.segment.id: (
            review.done,
            [mark.words(row.segment.source, row.segment.translation) for mark in review.marks],
        )
        for row in rows(write("out.xlf", exported(job)))
        if (review := review_in(row))
    }
    assert found == {
        "bold": (True, ["klopfen"]),
        "names": (True, ["bei"]),
        "segments/1": (True, []),
        "segments/2": (True, ["Renditen"]),
        "segments/3": (True, []),
        "tracked": (False, []),
        "empty": (False, []),
    }


def test_rows_of_another_file_are_refused(job):
    path = job.folder / "files" / "shop.sdlxliff"
    path.write_bytes(path.read_bytes().replace(b"Tap", b"Squeeze"))
    with pytest.raises(QEError, match="has changed since it was read, at line 4"):
        exported(job)
