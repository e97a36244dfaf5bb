"""A comparison of systems, as HTML."""

from collections.abc import Callable, Iterable, Sequence
from html import escape

from explainable_qe.annotation.comparison import Comparison, Interval
from explainable_qe.views.charts import categories_chart, means_chart
from explainable_qe.views.sheet import marked_html, reasons_html
from explainable_qe.views.text import element

_SIGNIFICANT = 0.05


def tables(comparison: Comparison) -> list[list[Sequence[str]]]:
    """The systems, and each pair of them. The first row of each is its header."""

    def interval(each: Interval) -> tuple[str, str]:
        return f"{each.mean:.1f}", f"{each.low:.1f} to {each.high:.1f}"

    return [
        [
            ("System", "Mean score", "95% interval", "Major errors", "Minor errors"),
            *((each.name, *interval(each.score), f"{each.major:,}", f"{each.minor:,}") for each in comparison.systems),
        ],
        [
            ("Pair", "Difference", "95% interval", "p", "Reading"),
            *(
                (
                    f"{each.better} against {each.worse}",
                    *interval(each.difference),
                    f"{each.p:.3f}",
                    f"{each.better} scores higher" if each.p < _SIGNIFICANT else "could be chance",
                )
                for each in comparison.contrasts
            ),
        ],
    ]


def method(comparison: Comparison) -> str:
    left_out = f", without {comparison.left_out:,} that could not be scored" if comparison.left_out else ""
    return f"{comparison.segments:,} segments{left_out}. Intervals are bootstrapped; p is a paired permutation test's."


def comparison_html(comparison: Comparison, link: Callable[[str, int], str] | None = None) -> str:
    """`link` gives the address of a system's segment, from the system's name and the segment's index."""

    def label(system: str, index: int) -> str:
        if not link:
            return escape(system)
        return element("a", escape(system), href=link(system, index), title="Open this segment in Review")

    def row(cells: Iterable[str], tag: str = "td") -> str:
        return element("tr", "".join(element(tag, escape(cell)) for cell in cells))

    parts = [means_chart(comparison.systems)]
    parts += [
        element("div", element("table", row(header, "th") + "".join(map(row, rows))), class_="qe-table")
        for header, *rows in tables(comparison)
    ]
    parts += [
        element("p", method(comparison), class_="qe-quiet"),
        categories_chart(comparison.systems),
        element("h2", "Where they differ most"),
    ]
    for index, entries in zip(comparison.difference_rows, comparison.differences, strict=True):
        first = next(iter(entries.values()))
        columns = "".join(
            element(
                "div",
                element("p", f"{element('b', str(round(entry.score)))} {label(name, index)}", class_="qe-score")
                + marked_html(entry.translation, entry.marks, "translation")
                + reasons_html(entry.marks, entry.source, entry.translation),
            )
            for name, entry in entries.items()
        )
        body = marked_html(first.source, [], "source") + element("div", columns, class_="qe-columns")
        parts.append(
            element(
                "article", element("p", escape(first.id), class_="qe-quiet") + element("div", body), class_="qe-entry"
            )
        )
    return element("section", "".join(parts), class_="qe qe-comparison")
