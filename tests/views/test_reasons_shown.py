import io

from lxml import html

from explainable_qe import records
from explainable_qe.annotation.comparison import Entry, compare
from explainable_qe.annotation.marks import Mark
from explainable_qe.views.comparison import comparison_html
from explainable_qe.views.overview import Tally
from explainable_qe.views.sheet import reasons_html
from explainable_qe.views.terminal import print_comparison, print_summary
from explainable_qe.views.verdict import verdict_html

LOST = Mark(source=(0, 3), severity="major", category=records.OMISSION, reason="“red” is not translated.")
TYPO = Mark(translation=(0, 3), severity="minor", category=records.SPELLING, reason="“Tür” looks misspelled.")


def comparison():
    def entries(score, *marks):
        return [Entry(str(row), "red door", "Tür", score + row, marks) for row in range(3)]

    return compare({"<a>": entries(80, TYPO), "b": entries(40, LOST, TYPO, LOST)})


def texts(page, path):
    return [each.text_content() for each in html.fromstring(page).xpath(path)]


def test_the_verdict_lists_each_error_once_with_nothing_to_click(tiny):
    assessment = tiny.assess("apple bread cloud drum 40", "appleo zorp cloudo drumo 90")
    shown = texts(verdict_html(assessment), "//ul[@aria-label='Reasons' and not(ancestor::*[@hidden])]/li")
    assert len(shown) == len(assessment.errors) >= 2
    assert all(line.endswith(error.reason) for line, error in zip(shown, assessment.errors, strict=True))


def test_a_persons_mark_is_listed_by_its_words_and_comment_as_text():
    mark = Mark(translation=(0, 3), severity="critical", state="added", comment="<script>no</script>")
    assert texts(reasons_html([mark], "door", "<b>"), "//li") == ["Critical error “<b>” <script>no</script>"]


def test_a_comparison_counts_and_charts_each_systems_errors_by_category():
    result = comparison()
    assert result.to_dict()["systems"][1]["categories"] == {
        records.OMISSION: {"major": 6, "minor": 0},
        records.SPELLING: {"major": 0, "minor": 3},
    }
    page, chart = comparison_html(result), "//table[caption='Errors by category']"
    assert texts(page, f"{chart}//tr") == ["Spelling error<a>3 minor", "b3 minor", "Omission<a>none", "b6 major"]
    assert html.fromstring(page).xpath(f"{chart}//i/@style") == ["width: 50.0%", "width: 50.0%", "width: 100.0%"]


def test_the_terminal_gives_reasons_and_categories():
    tally, out = Tally(), io.StringIO()
    tally.add({"id": "1", "source": "red door", "translation": "Tür", "score": 89.6, "checks": []}, [LOST])
    print_summary(tally, out)
    assert "By category: omission 1." in out.getvalue()
    assert "Major omission: “red” is not translated." in out.getvalue()
    assert tally.histogram == {9: 1}  # it is shown as 90
    print_comparison(comparison(), out)
    assert ["Omission", "0", "6", "(6)"] in [line.split() for line in out.getvalue().splitlines()]
