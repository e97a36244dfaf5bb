"""PEARMUT may name Pearmut's own command, which needs Python 3.12. The campaign is then also loaded into it."""

import json
import os
import subprocess

from exports import export, table

from explainable_qe.annotation.marks import Mark, Review

ROWS = [("apple bread", "😀 appleo zorp", "<img src=x> zorp"), ("", "", ""), *[("drum", "drumo", "")] * 6]
REVIEWS = [
    Review(
        marks=(
            Mark(translation=(2, 13), severity="minor"),
            Mark(translation=(9, 13), severity="critical", category="Own/Kind", state="added"),
            Mark(source=(0, 5), severity="major"),
            Mark(translation=(2, 8), severity="major", state="dismissed"),
        )
    )
]


def campaign(tiny, write):
    path = write("in.csv", table([("src", "2024", 'b"><x'), *ROWS]))
    reviews = [*REVIEWS, *[None] * 6, Review(marks=(Mark(translation=(12, 16), severity="major"),))]
    content = export(tiny, path, "pearmut", reviews, translation_columns=("2024", 'b"><x'))
    if command := os.environ.get("PEARMUT"):
        subprocess.run([command, "add", write("in.pearmut.json", content)], cwd=path.parent, check=True)
        assert (path.parent / "data/campaigns/in.json").exists()
    return json.loads(content)


def test_spans_are_inclusive_ranges_of_utf16_units_that_do_not_overlap(tiny, write):
    found = campaign(tiny, write)
    item = found["data"][0][0]
    assert item["error_spans"]["_2024"] == [
        {"start_i": 10, "end_i": 13, "severity": "critical", "category": "Own/Kind"},
        {"start_i": 14, "end_i": 14, "severity": "major", "category": "Accuracy/Omission"},
    ]
    assert found["info"]["mqm_categories"]["Own"] == ["Kind"]
    [span], text = item["error_spans"]["b___x"], item["tgt"]["b___x"]
    assert (text[span["start_i"] : span["end_i"] + 1], text.startswith("<img ")) == ("zorp", False)


def test_systems_are_side_by_side_on_pages_of_five(tiny, write):
    pages = campaign(tiny, write)["data"]
    assert [[item["item_id"] for item in page] for page in pages] == [list("12345"), list("67")]
    assert {tuple(item["tgt"]) for page in pages for item in page} == {("_2024", "b___x")}
