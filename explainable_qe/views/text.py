"""One side of a pair as HTML, exactly as typed, with each word ready to light its counterparts."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from html import escape
from typing import Literal

import regex

from explainable_qe.records import Assessment, Side, Text

HEAT = "232, 104, 12"  # one hue, so that it reads the same with any colour vision
STRONGEST_HEAT = 0.72  # the opacity at which text on it still meets WCAG AA, light and dark
_QUOTATION = regex.compile(r"(?<=“)([^“”]+)(?=”)")
_LETTERS, _TAG = regex.compile(r"\p{L}[\p{L}\p{M}]*"), regex.compile(r"<[^<>]*>|https?://\S+")


def element(tag: str, content: str = "", /, **attributes: object) -> str:
    """`content` is HTML already; attribute values are text."""
    pairs = (
        f' {name.strip("_").replace("_", "-")}="{escape(str(value))}"'
        for name, value in attributes.items()
        if value is not None
    )
    return f"<{tag}{''.join(pairs)}>{content}</{tag}>"


def heat(value: float) -> str:
    return f"rgba({HEAT}, {STRONGEST_HEAT * value:.3f})"


def direction(raw: str) -> Literal["ltr", "rtl"]:
    """That of most of its words. A browser goes by the first letter, which in Arabic may be a Latin brand name's."""
    words = _LETTERS.findall(_TAG.sub(" ", raw))
    from_right = sum(unicodedata.bidirectional(word[0]) in ("R", "AL") for word in words)
    # Latin words are common inside such a text, and the reverse is rare.
    return "rtl" if words and from_right >= len(words) / 3 else "ltr"


def reason_item(title: str, reason: str, is_major: bool) -> str:
    """Each quotation is set apart, or one in Arabic would reorder the sentence around it."""
    parts = (
        element("bdi", escape(part)) if number % 2 else escape(part)
        for number, part in enumerate(_QUOTATION.split(reason))
    )
    return element(
        "li", f"{element('b', escape(title))} {''.join(parts)}", class_="qe-major" if is_major else "qe-minor"
    )


def reason_list(items: Iterable[str]) -> str:
    content = "".join(items)
    return content and element("ul", content, class_="qe-checks", aria_label="Reasons", dir="ltr", lang="en")


def word_id(side: Side | Literal["gap"], index: int) -> str:
    return f"{side[0]}{index}"


def counterparts(assessment: Assessment) -> dict[str, list[str]]:
    links = defaultdict(list)
    for source, translation in assessment.alignment:
        ids = word_id("source", source), word_id("translation", translation)
        links[ids[0]].append(ids[1])
        links[ids[1]].append(ids[0])
    return links


def running_text(
    assessment: Assessment,
    side: Side,
    styles: Mapping[int, dict[str, object]] | None = None,
    before: Mapping[int, str] | None = None,
    after: Mapping[int, str] | None = None,
) -> str:
    """`styles` are attributes for words. `before[i]` is HTML for the start of word i, and `after[i]` for gap i."""
    text: Text = getattr(assessment.pair, side)
    links, before, after, styles = counterparts(assessment), before or {}, after or {}, styles or {}
    parts, end = [after.get(0, "")], 0
    for index, ((start, stop), token) in enumerate(zip(text.words, text.tokens, strict=True)):
        name = word_id(side, index)
        content = element("span", escape(token), class_="qe-token") if text.is_markup(index) else escape(token)
        word = element("span", content, data_word=name, data_links=" ".join(links[name]), **styles.get(index, {}))
        parts += [escape(text.raw[end:start]), before.get(index, ""), word, after.get(index + 1, "")]
        end = stop
    return element(
        "p",
        "".join(parts) + escape(text.raw[end:]),
        class_=f"qe-text qe-{side}",
        dir=direction(text.raw),
        lang=assessment.source_language if side == "source" else assessment.target_language,
        tabindex=0,
        role="group",
        aria_label=f"The {side}. Arrow keys move between its words.",
    )
