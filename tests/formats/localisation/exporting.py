"""Exports of reviews that a test chooses, with no model."""

import io

from hypothesis import strategies as st

from explainable_qe.annotation.marks import CATEGORIES, Mark, Review
from explainable_qe.formats.document import Export, Options, Result
from explainable_qe.formats.reading import read_input
from explainable_qe.formats.registry import output_format
from explainable_qe.records import Failure


def rows(path, sources=None, **options):
    return list(read_input([path], sources, Options(**options)).rows())


def texts(path, sources=None, **options):
    return [(row.segment.source, row.segment.translation) for row in rows(path, sources, **options)]


def review_in(row):
    return Review.model_validate_json(row.cells["qe_review"]) if row.cells.get("qe_review") else None


def export(path, kind, reviews=(), sources=None, **options):
    """`reviews` are for the first rows, and a string among them is a post-edit. Other rows keep what they came with."""
    source, out, results = read_input([path], sources, Options(**options)), io.BytesIO(), []
    for number, row in enumerate(source.rows()):
        review = (reviews[number] if number < len(reviews) else None) or review_in(row)
        review = Review(marks=(), post_edit=review) if isinstance(review, str) else review
        record = row.segment.to_dict() if isinstance(row.segment, Failure) else {"score": 50.0 + number, "checks": []}
        results.append(Result(row, record, (), review))
    output_format(kind).export(Export(source.documents, source.columns, results, True), out)
    return out.getvalue()


PIECES = ["Tür", "auf", " ", "  ", "&", "<", "]]>", '"', "\\", "\n", "\t", "%s", "字", "😀", "#", "\u2028", "&amp;"]
PROSE = st.lists(st.sampled_from(PIECES), max_size=5).map("".join)


@st.composite
def reviews_of(draw, source, translation, post_edits):
    def places(text):
        return st.tuples(*[st.integers(0, len(text))] * 2).map(lambda ends: tuple(sorted(ends)))

    marks = st.builds(
        Mark,
        translation=places(translation),
        source=st.none() | places(source),
        severity=st.sampled_from(["minor", "major", "critical"]),
        category=st.sampled_from(CATEGORIES),
        confidence=st.none() | st.floats(0, 1),
        state=st.sampled_from(["open", "accepted", "dismissed", "added"]),
        reason=PROSE,
        replacement=st.none() | PROSE,
        comment=st.text(max_size=5),
    )
    return Review(
        marks=tuple(draw(st.lists(marks, max_size=2))),
        post_edit=draw(st.none() | post_edits),
        done=draw(st.booleans()),
        comment=draw(PROSE),
        rater=draw(st.sampled_from([None, "rater 1"])),
        score=draw(st.none() | st.floats(0, 100)),
    )
