from exports import csv_rows, export, texts

from explainable_qe.annotation.marks import Mark, Review

SOURCE, TRANSLATION = "apple bread cloud drum", "appleo zorp cloudo drumo"
REVIEW = Review(
    marks=(
        Mark(translation=(7, 11), severity="critical", category="Style/Awkward", state="accepted", comment="No."),
        Mark(translation=(0, 6), severity="minor", state="dismissed"),
        Mark(source=(0, 5), severity="minor", state="added"),
        Mark(translation=(19, 24), severity="minor", reason="Odd."),
    ),
    rater="Noor",
)


def rows(content):
    return [line.split("\t") for line in content.decode().split("\n")[1:-1]]


def test_each_error_is_credited_to_whoever_decided_on_it(tiny, write):
    dismissed = Review(marks=REVIEW.marks[1:2])
    content = export(tiny, write("in.csv", "src,mt\n" + f"{SOURCE},{TRANSLATION}\n" * 2), "mqm", [REVIEW, dismissed])
    assert [row[3:10] for row in rows(content)] == [
        ["1", "Noor", SOURCE, "appleo <v>zorp</v> cloudo drumo", "Style/Awkward", "Critical", "No."],
        ["1", "Noor", "<v>apple</v> bread cloud drum", TRANSLATION, "Accuracy/Omission", "Minor", ""],
        ["1", "explainable-qe", SOURCE, "appleo zorp cloudo <v>drumo</v>", "Other", "Minor", "Odd."],
        ["2", "reviewer", SOURCE, TRANSLATION, "No-error", "No-error", ""],
    ]


def test_the_users_system_document_and_text_are_kept_and_no_row_is_left_out(tiny, write):
    path = write("in.csv", 'system,doc,seg_id,src,mt\nS1,news,4,"- ""Hi""",=- Hallo\nS2,chat,5,,orphan\n')
    first, unscored = rows(export(tiny, path, "mqm", [Review(marks=(), done=True)]))
    assert first[:8] == ["S1", "news", "1", "4", "reviewer", '- "Hi"', "=- Hallo", "No-error"]
    assert [*unscored[:2], *unscored[6:9]] == ["S2", "chat", "orphan", "Not scored", "Not scored"]
    assert unscored[11].startswith("There is no source")


def test_other_peoples_ratings_are_one_row_for_each_segment_and_keep_their_cells(tiny, write):
    lines = [
        "system\tseg_id\trater\tsource\ttarget\tcategory\tseverity",
        's\t1\tr1\t"apple" bread\t<v>appleo</v> zorp\tStyle\tMinor',
        's\t1\tr2\t"apple" bread\tappleo <v>zorp</v>\tAccuracy\tMajor',
    ]
    path = write("in.tsv", "\n".join(lines))
    assert texts(path) == texts(write("out.tsv", export(tiny, path, "tsv"))) == [("1", '"apple" bread', "appleo zorp")]
    assert csv_rows(export(tiny, path, "csv"))[0]["severity"] == "Minor | Major"
