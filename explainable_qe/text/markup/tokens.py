"""Finding the tags, placeholders and ICU syntax of a text."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import count
from typing import Literal, NamedTuple

import regex

Kind = Literal["open", "close", "empty", "placeholder", "entity", "choice", "branch", "end"]


class Markup(NamedTuple):
    """A tag, a placeholder or a piece of ICU syntax, at code point offsets.

    | `kind` | For example | `name` |
    | --- | --- | --- |
    | open, close, empty | `<b>`, `</b>`, `<br/>`, and Markdown's `**` and `](url)` | `b`, `br`, `**`, `[]` |
    | placeholder | `%s`, `%2$d`, `{user}`, `<x id="1"/>`, ICU's `#` | the argument: `1`, `2`, `user`, `x1`, `#` |
    | entity | `&amp;`, `%%`, a backslash and n | |
    | choice | `{count, plural,` | `count` |
    | branch | `one {` | `one` |
    | end | the `}` of a branch or a choice | |
    """

    kind: Kind
    start: int
    end: int
    text: str
    name: str = ""

    @property
    def is_tag(self) -> bool:
        return self.kind in ("open", "close", "empty")


URL = (
    r"(?:https?://|www\.)(?:[A-Za-z0-9-]+\.)*[A-Za-z0-9]+(?::\d+)?"  # a suffix such as "-Seite" is not part of it
    r"(?:[/?#](?:[!#-&(-;=?-z\p{Latin}~]*[\p{Latin}0-9/=_#])?)?"
)
_VOID_TAGS = regex.compile("area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr")
_HTML_TAGS = regex.compile(
    "a|abbr|b|big|blockquote|body|button|center|cite|code|dd|del|div|dl|dt|em|font|form|h[1-6]|html|i|ins|kbd|label|li"
    "|mark|ol|option|p|pre|q|s|small|span|strong|sub|sup|table|t[dhr]|tbody|thead|tt|u|ul|v"
)
_XLIFF_PLACEHOLDERS = ("x", "ph")
_PRINTF = r"[-+#0']{0,2}\d{0,2}(?:\.\d{1,2})?(?:ll?|z)?"
_BRANCH = r"(?P<selector>=\d+|[\w-]+)\s*+\{"
_TOKEN = regex.compile(
    "|".join(
        [
            rf"(?P<url>{URL})",  # passed over, since it may hold %20 or an underscore
            r"(?P<tag></?(?P<name>[A-Za-z][\w:.-]*+|\d{1,2}(?=/?>))(?:\s(?:\"[^\"<]*+\"|[^<>])*+|/)?>)",
            r"(?P<empty><!--[^<>]*?-->|\{\\[^{}]++\}|\{%[^{}%]++%\})",  # a comment, a subtitle style, a template tag
            r"(?P<bbcode>\[/?(?P<name>[bius]|url|color|size|quote|code)(?:=[^\[\]\s]++)?\])",
            r"(?P<entity>&(?:[A-Za-z]{2,8}|#\d{2,6}|#x\p{AHex}{2,5});|%%|(?<![\w:]\\\w*|\b[A-Z]:)\\[nt]|(?<=\\n)\\n)",
            rf"(?P<choice>\{{\s*+(?P<name>\w++)\s*+,\s*+\w++\s*+,(?:\s*+offset:\s*+\d+)?)(?=\s*+{_BRANCH})",
            r"(?P<named>\{\{\{ *+(?P<name>[\w.]++) *+\}\}\}|\{\{-? *+(?P<name>[$\w.]++) *+(?:[|,][^{}]++)?\}\}"
            r"|[$%#]?\{ *+(?P<name>\$?[\w.\[\]-]++) *+(?:[,:!][^{}]{1,40}+)?\}"
            rf"|%\((?P<name>[\w.]++)\){_PRINTF}[a-zA-Z]|%<(?P<name>\w++)>{_PRINTF}[a-z]|%#@(?P<name>\w++)@"
            r"|(?<!\d)%(?P<name>[A-Za-z][A-Za-z0-9_]{2,}+)%|\$(?P<name>[A-Z][A-Z0-9_]++)\$"
            r"|(?<![^\s(\"“„«'\p{Han}\p{Hiragana}\p{Katakana}]):(?P<name>[a-z][a-z_]{2,}+)(?![:\p{Latin}])"
            rf"|%(?P<name>\d{{1,2}})\${_PRINTF}[sdifuxXeEgc@])",
            rf"(?P<positional>(?<!\d)%{_PRINTF}(?:@|[sdifuxr](?![A-Za-z]{{2}}))|(?<!\{{)\{{(?::[^{{}}\s]{{1,12}})?\}})",
            r"(?P<named>(?<!(?<!%)\d)%L?(?P<name>[1-9])(?![.,]?\d))",  # Qt
            r"(?P<link>!?\[(?=(?:[^\[\]\n]|\[[^\[\]\n]*+\])*+\]\([^()\s]))",
            r"(?P<target>\]\((?:[^()\s]|\([^()\s]*+\))++(?: \"[^\"]*+\")?\))",
            r"(?P<emphasis>(?<![*_~`])(?:\*\*?|__|~~|`)(?![*_~`]))",
            r"(?P<brace>\})|(?P<hash>#)",
        ]
    )
)
_MAY_HAVE_MARKUP = regex.compile(r"[<{%&\\$*`\]]|__|~~|:[a-z]")
_NEXT_BRANCH = regex.compile(rf"\s*+({_BRANCH})")
_ID = regex.compile(r"\bid=[\"']([^\"']*)")
_CAN_OPEN = regex.compile(r"(?<![\p{Latin}\p{Cyrillic}\p{Greek}\d])[*_~`]++[^\s.,)]")
_CAN_CLOSE = regex.compile(r"(?<=\S)[*_~`]")


@lru_cache(maxsize=4096)
def find_markup(raw: str) -> tuple[Markup, ...]:
    """The markup of a text, in order and without overlaps.

    Args:
        raw: Any text. Broken markup is found as far as it goes, and prose such as "a < b" or "<Enter>" has none.
    """
    if not _MAY_HAVE_MARKUP.search(raw):
        return ()
    return tuple(_without_lone_tags(_pair_emphasis(raw, list(_scan(raw)))))


def _scan(raw: str) -> Iterator[Markup]:
    position, arguments, links = 0, count(1), 0
    depth = 0  # of ICU's braces: odd between the branches of a choice, and even inside one
    while True:
        if depth % 2 and (branch := _NEXT_BRANCH.match(raw, position)):
            yield Markup("branch", *branch.span(1), branch[1], branch["selector"])
            position, depth = branch.end(), depth + 1
            continue
        if not (match := _TOKEN.search(raw, position)):
            return
        position, text, name = match.end(), match[0], match["name"] or ""
        kind: Kind | None = None
        if match["tag"] or match["bbcode"]:
            kind, name = _tag(text, name)
        elif match["named"]:
            kind = "placeholder"
        elif match["positional"]:
            kind, name = "placeholder", str(next(arguments) - text.startswith("{"))  # braces count from 0
        elif match["hash"] and depth:
            kind, name = "placeholder", "#"
        elif match["choice"]:
            kind, depth = "choice", depth | 1
        elif match["brace"] and depth:
            kind, depth = "end", depth - 1
        elif match["link"]:
            kind, name, links = "open", "[]", links + 1
        elif match["target"] and links:
            kind, name, links = "close", "[]", links - 1
        elif match["emphasis"]:
            kind, name = "open", text
        elif match["empty"] or match["entity"]:
            kind = "empty" if match["empty"] else "entity"
        if kind:
            yield Markup(kind, *match.span(), text, name)


def _tag(text: str, name: str) -> tuple[Kind, str]:
    if text[1] == "/":
        return "close", name
    if name in _XLIFF_PLACEHOLDERS and text.endswith("/>"):
        return "placeholder", name + "".join(_ID.findall(text))
    is_empty = text.endswith("/>") or _VOID_TAGS.fullmatch(name.lower())
    return "empty" if is_empty else "open", name.partition(".")[0]  # WebVTT closes <c.yellow> with </c>


def _pair_emphasis(raw: str, tokens: list[Markup]) -> list[Markup]:
    """Markdown's delimiters are markup only in pairs that hug their text."""
    paired: dict[Markup, Markup] = {}
    waiting: dict[str, Markup] = {}
    for token in (token for token in tokens if token.text == token.name and token.kind == "open"):
        if token.text in waiting and _CAN_CLOSE.match(raw, token.start):
            opening = waiting.pop(token.text)
            paired |= {opening: opening, token: token._replace(kind="close")}
        elif _CAN_OPEN.match(raw, token.start):
            waiting[token.text] = token
    return [
        paired.get(each, each) for each in tokens if each in paired or each.text != each.name or each.kind != "open"
    ]


def _without_lone_tags(tokens: list[Markup]) -> Iterator[Markup]:
    """<Enter> and <your name> are words in brackets, and [i] is an index, unless something closes them."""
    closed = {token.name for token in tokens if token.kind == "close"}
    for token in tokens:
        is_known = token.text[0] == "<" and (_HTML_TAGS.fullmatch(token.name.lower()) or "=" in token.text)
        if token.kind != "open" or token.name in closed or is_known:
            yield token
