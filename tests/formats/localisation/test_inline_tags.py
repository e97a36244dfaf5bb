import pytest
from lxml import etree

from explainable_qe.formats.localisation.inline_tags import InlineTags
from explainable_qe.utils.errors import QEError


def element(content, namespace="urn:oasis:names:tc:xliff:document:1.2"):
    parser = etree.XMLParser(strip_cdata=False, huge_tree=True)
    return etree.fromstring(f'<t xmlns="{namespace}" xmlns:mq="MQXliff">{content}</t>', parser)


def edited(source, target, edit, **namespace):
    target = element(target, **namespace)
    InlineTags(element(source, **namespace), target).write(target, edit)
    return etree.tostring(target, encoding="unicode").partition(">")[2].removesuffix("</t>")


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ('a <pc id="7">b<ph id="n" equiv="NAME"/></pc>', 'a <g id="7">b<x id="n"/></g>'),
        ('<bpt id="1" rid="5">&lt;i&gt;</bpt>a<ept id="2" rid="5">&lt;/i&gt;</ept>', '<g id="1">a</g>'),
        ('<sc id="1"/>a<ec startRef="1"/><sm id="m"/>b<em startRef="m"/>', '<g id="1">a</g>b'),
        ('<bx id="1"/>a<bx id="2"/>b<ex id="1"/>c<ex id="2"/>', '<g id="1">a<bx id="2"/>b</g>c<ex id="2"/>'),
        ('<bx id="1"/><g id="2">a<ex id="1"/></g>', '<bx id="1"/><g id="2">a<ex id="1"/></g>'),
        ('a<it id="3" pos="close">}</it>', 'a<ex id="3"/>'),
        ('<ph>%s</ph> <hi>a</hi> <ph id="a b">%d</ph>', '<x id="1"/> <g id="2">a</g> <x id="3"/>'),
        ('<mrk mtype="term">a</mrk><!-- b --><cp hex="0007"/>', "a\a"),
        ('a<mrk mtype="x-sdl-deleted">b<x id="1"/></mrk><mrk mtype="x-sdl-added">c</mrk>', "ac"),
        ('<mrk mtype="x-mq-tc" mq:tctype="del">a</mrk><mrk mtype="x-mq-tc" mq:tctype="ins">b</mrk>', "b"),
        ('&lt;x id="1"/&gt;<x id="1"/><x id="2"/>', '<x id="1"/><x id="2"/><x id="3"/>'),
    ],
)
def test_inline_elements_are_short_tags(content, text):
    tags = InlineTags(element(content), element(content))
    assert tags.source == tags.translation == text


@pytest.mark.parametrize(
    ("source", "target", "text"),
    [
        ('<ph id="1">%s</ph><ph id="2">%d</ph>', '<ph id="1">%d</ph><ph id="2">%s</ph>', '<x id="2"/><x id="1"/>'),
        ("<ph>%s</ph><ph>%d</ph>", "<ph>%d</ph>", '<x id="2"/>'),
        ('<ph id="1">%s</ph>', '<ph id="1">%d</ph>', '<x id="2"/>'),
        ('<ph id="1">%s</ph>', '<ph id="1"/>', '<x id="1"/>'),
        ('<x id="1"/>', '<x id="9"/>', '<x id="9"/>'),
    ],
)
def test_a_tag_has_the_sources_id_only_if_it_stands_for_the_same_code(source, target, text):
    assert InlineTags(element(source), element(target)).translation == text


PLACEHOLDER = '<ph id="1" ctype="x-name">%s</ph>'
BOLD = '<bpt id="2" rid="1">[</bpt>{}<ept id="3" rid="1">]</ept>'


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        ('von <x id="1"/> <g id="2">gelöscht</g>.', f"von {PLACEHOLDER} {BOLD.format('gelöscht')}."),
        ("<g id='2'>a <x id=\"1\" /></g>", BOLD.format(f"a {PLACEHOLDER}")),
        ('a</g> <x id="8"/><g id="9">b</g> <g id="2">c', f"a b {BOLD.format('c')}"),
        ('<g id="2">a</g><g id="2">b</g>', BOLD.format("a") + BOLD.format("b").replace('rid="1"', 'rid="1-2"')),
        ("a < b <i> \x01", "a &lt; b &lt;i&gt; \ufffd"),
    ],
)
def test_each_tag_goes_where_the_edit_has_it_even_if_the_target_had_lost_it(edit, expected):
    assert edited(f"{BOLD.format('deleted')} by {PLACEHOLDER}", "gelöscht", edit) == expected


def test_the_targets_own_tag_is_kept_with_its_translated_subflow():
    image = '<ph id="1">&lt;img alt="<sub>{}</sub>"&gt;</ph>'
    assert edited(image.format("cat"), image.format("Katze"), 'a<x id="1"/>') == "a" + image.format("Katze")


def test_locked_content_of_trados_is_one_tag_though_each_side_has_its_own_copy():
    source, target = (f'<x id="locked{n}" xid="lockTU_{n}"/>' for n in (1, 2))
    assert InlineTags(element(source), element(target)).translation == '<x id="locked1"/>'
    assert edited(source, target, 'a<x id="locked1"/>') == f"a{target}"


def test_xliff_2_holds_control_characters():
    assert edited("a", "b", "c\x07d", namespace="urn:oasis:names:tc:xliff:document:2.0") == 'c<cp hex="0007"/>d'


@pytest.mark.parametrize(("source", "target"), [("a", "<![CDATA[<b>b</b>]]>"), ("<![CDATA[<b>a</b>]]>", "")])
def test_cdata_stays_cdata(source, target):
    assert edited(source, target, "<b>c</b>") == "<![CDATA[<b>c</b>]]>"


def test_text_that_only_looks_like_a_tag_stays_text():
    svg = '&lt;g id="logo"&gt;{}&lt;/g&gt;'
    assert edited(svg.format("a"), svg.format("b"), '<g id="logo">c</g>') == svg.format("c")


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        ("Der Hahn tropft", 'Der <mrk mtype="x-sdl-comment">Hahn</mrk> <mrk mtype="term">tropft</mrk>'),
        ("Das Ventil leckt", '<mrk mtype="x-sdl-comment">Das Ventil leckt</mrk>'),
    ],
)
def test_an_edit_accepts_tracked_changes_and_keeps_comments(edit, expected):
    target = '<mrk mtype="x-sdl-deleted">Der </mrk><mrk mtype="x-sdl-comment">Hahn</mrk> <mrk mtype="term">tropft</mrk>'
    assert edited("The tap drips", target, edit) == expected


def test_absurd_nesting_is_refused():
    with pytest.raises(QEError, match="over 100 deep"):
        InlineTags(element("<g>" * 1500 + "</g>" * 1500), None)
