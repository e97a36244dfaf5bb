"""Charts that compare systems. They are tables with bars in them, so they need no script and can be read aloud."""

import math
from collections import Counter
from collections.abc import Sequence
from html import escape

from explainable_qe.annotation.categories import category_name
from explainable_qe.annotation.comparison import System
from explainable_qe.views.text import element

_AXIS_STEP = 5


def means_chart(systems: Sequence[System]) -> str:
    """Each system's mean score as a dot, on a line that spans its interval."""
    low = _AXIS_STEP * math.floor(min(each.score.low for each in systems) / _AXIS_STEP)
    high = max(_AXIS_STEP * math.ceil(max(each.score.high for each in systems) / _AXIS_STEP), low + _AXIS_STEP)

    def share(points: float) -> str:
        return f"{points / (high - low):.1%}"

    rows = "".join(
        element(
            "tr",
            element("th", escape(name), scope="row")
            + element(
                "td",
                element("i", style=f"left: {share(score.low - low)}; width: {share(score.high - score.low)}")
                + element("b", style=f"left: {share(score.mean - low)}"),
                class_="qe-interval",
                title=f"{score.low:.1f} to {score.high:.1f}",
            )
            + element("td", f"{score.mean:.1f}"),
        )
        for name, score, *_ in systems
    )
    axis = element("div", element("span", str(low)) + element("span", str(high)), class_="qe-axis")
    return _chart("Mean score, with its 95% interval", rows + element("tr", f"<td></td>{element('td', axis)}<td></td>"))


def categories_in(systems: Sequence[System]) -> list[str]:
    """The categories that any system has an error in, commonest first."""
    totals = Counter[str]()
    for system in systems:
        totals.update({category: sum(counts.values()) for category, counts in system.categories.items()})
    return [category for category, _ in totals.most_common()]


def categories_chart(systems: Sequence[System]) -> str:
    """For each category, a bar for each system: its major errors, and then its minor ones."""
    categories = categories_in(systems)
    if not categories:
        return ""
    most = max(sum(counts.values()) for system in systems for counts in system.categories.values())

    def row(category: str, number: int, system: System) -> str:
        counts = system.categories.get(category, {})
        name = element("th", escape(category_name(category).capitalize()), scope="rowgroup", rowspan=len(systems))
        bars = "".join(
            element("i", class_=f"qe-{severity}", style=f"width: {count / most:.1%}")
            for severity, count in counts.items()
            if count
        )
        said = ", ".join(f"{count:,} {severity}" for severity, count in counts.items() if count)
        cells = element("td", escape(system.name)) + element("td", element("div", bars), class_="qe-bar")
        return element("tr", name * (number == 0) + cells + element("td", said or "none"))

    groups = ("".join(row(category, *each) for each in enumerate(systems)) for category in categories)
    return _chart("Errors by category", "".join(element("tbody", group) for group in groups))


def _chart(caption: str, rows: str) -> str:
    return element("div", element("table", element("caption", caption) + rows), class_="qe-chart")
