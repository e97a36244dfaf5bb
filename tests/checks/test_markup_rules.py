import pytest
from checking import checks, marks

GUESTS = "{n, plural, one {# guest of {host}} other {# guests of {host}}}"
ROLE = "{role, select, cook {Cook} other {Guest}}"


@pytest.mark.parametrize(
    ("source", "translation"),
    [
        ("%s sold %d maps", "%2$d Karten verkaufte %1$s"),
        ("{} of {}", "{1} von {0}"),
        ("Swap %1 and %2", "%2 und %1 tauschen"),
        ("{user}, is that you, {user}?", "Bist du das, {user}?"),
        ("Due {day, date, short}", "Fällig am {day, date, medium}"),
        ('<a href="%s">%s</a> wrote', 'Von <a href="%1$s">%2$s</a>'),
        (
            '<a class="x" href="/en/faq" title="Help">Help</a><br>',
            "<a href='/de/faq' class='x' title='Hilfe'>Hilfe</a><br />",
        ),
        ("<b>Red</b> and <i>blue</i>", "<i>Blau</i> und <b>rot</b>"),
        ("</g> goes on <g id='2'>", "</g> geht weiter <g id='2'>"),
        ("Read **the** [rules](https://a.org/en/r) for `ls`", "Lies **die** [Regeln](https://a.org/de/r) zu `ls`"),
        ("Tip: look up", "Tipp :nach oben sehen"),
        ("Tom &amp; Ann", "Tom und Ann"),
        (GUESTS, "{n, plural, one {Ein Gast} other {{n} Gäste}} von {host}"),
        ("{n} guests", "{n, plural, one {# Gast} other {# Gäste}}"),
        (ROLE, "{role, select, cook {Koch} other {Gast}}"),
    ],
)
def test_sound_markup_passes(source, translation):
    assert checks(source, translation, "en", "de") == ()


@pytest.mark.parametrize(
    ("source", "translation", "marked"),
    [
        ("Ask %1 now", "Frag 1% jetzt", ["1%"]),
        ("Ask %(who)s now", "Frag % (who)s jetzt", ["% (who)s"]),
        ("Ask %(who)s now", "Frag %(who)d jetzt", ["%(who)d"]),
        ("Ask %who% now", "Frag %wen% jetzt", ["%wen%"]),
        ("Ask {{who}} now", "Frag {who} jetzt", ["{who}"]),
        ("Swap %1 and %2", "%2 und %2 tauschen", ["%2"]),
        ("%s sold %d maps", "%d Karten verkaufte %s", ["%d", "%s"]),
        ("%s sold %d maps", "Jemand verkaufte %d Karten", ["%s"]),
        ("Ask now", "Frag {who} jetzt", ["{who}"]),
        ('Ask <x id="1"/> now', "Frag jetzt", ['<x id="1"/>']),
        ('Ask <x id="1"/> now', 'Frag <x id="1"/> <x id="1"/> jetzt', ['<x id="1"/>']),
        ('Ask <g id="1">me</g>', "Frag mich", ['<g id="1">']),
        ('Ask <g id="1">me</g>', 'Frag <g id="2">mich</g>', ['<g id="2">']),
        ("Ask <b>me</b>", "Frag <b>mich< /b>", ["< /b>"]),
        ("Ask <b>me</b>", "Frag </b>mich<b>", ["</b>"]),
        ("Ask <b>me</b>", "Frag <b></b>mich", ["><"]),
        ("<b><i>Ask</i></b>", "<b><i>Frag</b></i>", ["</b>"]),
        ('<a href="/a">Ask</a>', '<a href="/b">Frag</a>', ['<a href="/b">']),
        ('<a title="Ask %s">Ask</a>', '<a title="Frag">Frag</a>', ["%s"]),
        ("[Ask](/faq)", "[Frag] (/faq)", ["](/faq)"]),
        (GUESTS, "{n, plural, one {# Gast} other {# Gäste von {host}}}", ["{host}"]),
        (GUESTS, "{n, plural, one {# Gast von {host}} other {Gäste von {host}}}", ["#"]),
    ],
)
def test_faults_of_tags_and_placeholders_are_major(source, translation, marked):
    assert marks(source, translation, "en", "de") == [("placeholder", "major", each) for each in marked]


def test_lost_emphasis_and_translated_code_are_minor():
    assert marks("Ask **me**", "Frag mich") == [("placeholder", "minor", "**")]
    assert marks("Run `list`", "Starte `Liste`") == [("placeholder", "minor", "Liste")]


@pytest.mark.parametrize(
    ("source", "translation", "marked"),
    [
        (GUESTS, GUESTS.replace("one", "eins"), ["eins {"]),
        (GUESTS, GUESTS.replace("plural", "Mehrzahl"), ["{n, Mehrzahl,"]),
        (GUESTS, GUESTS.replace("{n,", "{anzahl,"), ["{anzahl, plural,"]),
        (GUESTS, GUESTS[:-1], ["{n, plural,"]),
        (GUESTS, GUESTS + "}", ["}"]),
        (GUESTS, GUESTS.replace("other", "few"), ["{n, plural,"]),
        (ROLE, ROLE.replace("cook", "koch"), ["koch {"]),
    ],
)
def test_broken_messages(source, translation, marked):
    found = marks(source, translation.replace("guest", "Gast").replace("Cook", "Koch"), "en", "de")
    assert found == [("icu_message", "major", each) for each in marked]


def test_plural_forms_are_those_of_the_translations_language():
    source, polish = "{n, plural, one {# cat} other {# cats}}", "{n, plural, one {# kot} few {# koty} other {# kotów}}"
    [check] = checks(source, polish.replace("few {# koty} ", ""), "en", "pl")
    assert check.message == "Polish also needs the plural form few."
    assert checks(source, polish, "en", "pl") == checks(source, "猫{n}匹", "en", "ja") == ()
    assert checks(source, "{n, plural, =1 {un chat} other {# chats}}", "en", "fr") == ()


def test_a_plural_form_for_one_count_may_spell_it_out():
    texts = "%(count)d days for %(user)s", "יומיים עבור %(user)s"
    assert checks(*texts, plural_form="single") == ()
    assert marks(*texts, plural_form="several") == [("placeholder", "major", "%(count)d")]
    assert marks(texts[0], "%(count)d ימים", plural_form="single") == [("placeholder", "major", "%(user)s")]


def test_a_turkish_percentage_is_no_placeholder():
    assert checks("Prices rose 5%.", "Fiyatlar %5 arttı.", "en", "tr") == ()
    assert checks("Open %1", "%1 dosyasını aç", "en", "tr") == ()


def test_a_fault_has_its_counterpart_and_its_fix():
    [check] = checks("Ask {who}", "Frag {wen}")
    assert (check.message, check.category) == ("The placeholder {who} was changed to {wen}.", "Design/Markup")
    assert check.places == (("translation", 5, 10, "major", "{who}"), ("source", 4, 9, None, None))


def test_a_length_limit_counts_no_tags():
    assert checks('<g id="1">Go</g>', '<g id="1">Los</g> &amp;', max_length=5) == ()
    assert marks('<g id="1">Go</g> now', '<g id="1">Los</g> jetzt', max_length=6) == [("max_length", "major", "tzt")]
