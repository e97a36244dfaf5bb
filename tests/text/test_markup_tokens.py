from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explainable_qe.text.markup import find_markup


@pytest.mark.parametrize(
    "placeholder",
    [
        *("%s", "%d", "%02d", "%.2f", "%lld", "%@", "%1$s", "%2$@", "%(user)s", "%(size).1f", "%1", "%L2", "%user%"),
        *("{}", "{0}", "{0:.2f}", "{user}", "{{user}}", "{{ user.name }}", "{{price | currency}}", "{{{html}}}"),
        *("${total}", "%{count}", "%<count>d", "{ $user }", "{day, date, short}", "$USER$", ":attribute", "%#@files@"),
        *('<x id="1"/>', '<ph id="p2" equiv="a > b"/>'),
    ],
)
@pytest.mark.parametrize("text", ["Send it to {} today.", "今日{}に送る"])
def test_each_dialect_is_one_placeholder(placeholder, text):
    [token] = find_markup(raw := text.replace("{}", placeholder))
    assert (token.kind, raw[token.start : token.end]) == ("placeholder", placeholder)


@pytest.mark.parametrize(
    ("raw", "found"),
    [
        ('<a href="/x?a=%s">Go</a><br>', [("open", '<a href="/x?a=%s">'), ("close", "</a>"), ("empty", "<br>")]),
        ("<0>Go</0> <Icon/>", [("open", "<0>"), ("close", "</0>"), ("empty", "<Icon/>")]),
        ("{\\an8}[b]Go[/b]", [("empty", "{\\an8}"), ("open", "[b]"), ("close", "[/b]")]),
        ("**Go** to [it](a/b_(c))", [("open", "**"), ("close", "**"), ("open", "["), ("close", "](a/b_(c))")]),
        (
            "Run `ls`&nbsp;now\\n\\n5%%",
            [("open", "`"), ("close", "`"), *(("entity", each) for each in ["&nbsp;", "\\n", "\\n", "%%"])],
        ),
        (
            "{n, plural, =0 {none} other {# of {all}}}",
            [
                *(("choice", "{n, plural,"), ("branch", "=0 {"), ("end", "}"), ("branch", "other {")),
                *(("placeholder", "#"), ("placeholder", "{all}"), ("end", "}"), ("end", "}")),
            ],
        ),
    ],
)
def test_tags_and_messages(raw, found):
    assert [(token.kind, token.text) for token in find_markup(raw)] == found


@pytest.mark.parametrize(
    "prose",
    [
        *("Press <Enter> if a < b and c > d.", "It is 50% faster, 20%off and %35 indirimli.", "It costs $5 or $10."),
        *("Lehrer*innen und Schüler*innen", "2 * 3 * 4", "Prices* vary*", "See [1] (above) and a[i].", "R&D; #1 }"),
        *("https://example.org/a%20d%c3_x__y__", "C:\\new\\table", "Note: see 10:30 :smile:", "Mail <ana@example.org>"),
    ],
)
def test_prose_has_none(prose):
    assert find_markup(prose) == ()


def test_unnumbered_arguments_are_named_by_position():
    assert [token.name for token in find_markup("%s of %d, or %2$d of %1$s")] == ["1", "2", "2", "1"]


@settings(derandomize=True, max_examples=200)
@given(st.lists(st.sampled_from([*"<>{}%*`[]()#a1 /,", "{n, plural,", "one {", "<b>", "</b>", "%s"])).map("".join))
def test_tokens_slice_the_text_in_order(raw):
    tokens = find_markup(raw)
    assert all(raw[token.start : token.end] == token.text != "" for token in tokens)
    assert all(first.end <= second.start for first, second in pairwise(tokens))
