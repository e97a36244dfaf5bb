from decimal import Decimal

import pytest
from babel.numbers import format_decimal
from checking import checks, marks
from hypothesis import given, settings
from hypothesis import strategies as st

from explainable_qe.checks.quantities.conversions import with_converted_source
from explainable_qe.records import Segment
from explainable_qe.text.segments import to_pair
from explainable_qe.text.words import respell


@pytest.mark.parametrize(
    ("source", "language", "translation"),
    [
        ("Give 25 mcg.", "es", "Administre 25 microgramos."),
        ("Give 0.5 g.", "fr", "Donnez 500 mg."),
        ("She is 5 ft 9 in.", "es", "Mide 1,75 m."),
        ("Wait 2.5 hours.", "fr", "Attendez 2 h 30."),
        ("Get 15% off.", "zh", "打85折。"),
        ("Wait 48 hours.", "it", "Attendi 2 giorni."),
        ("It is 6 feet deep.", "de", "Es ist 1,80 m tief."),
        ("Roast at 400 °F.", "fr", "Cuire à 200 °C."),
        ("Roast at 400 degrees.", "de", "Bei 200 Grad braten."),
        ("Cut 2 to 4 inches.", "de", "Schneide 5 bis 10 cm."),
        ("Walk 12 miles.", "ru", "Пройдите 12 миль (19 км)."),
        ("Add 2 cups of flour.", "de", "Gib 250 g Mehl dazu."),
        ("It costs 20 pounds.", "de", "Es kostet 20 £."),
        ("It costs $20.", "ru", "Это стоит 20 долларов США."),
        ("It costs ¥300.", "ja", "300円です。"),
        ("It has 64 GB.", "fr", "Il a 64 Go."),
        ("We owe €3bn.", "es", "Debemos 3.000 millones de euros."),
        ("We owe 3 billion.", "es", "Debemos 3 mil millones."),
        ("We owe 3 trillion.", "de", "Wir schulden 3 Billionen."),
        ("We owe $3m.", "pl", "Mamy 3 mln dolarów długu."),
        ("From 2 to 3 million came.", "zh", "来了200万到300万人。"),
        ("Some 3 million came.", "hi", "लगभग 30 लाख लोग आए।"),
        ("Some 3 million came.", "hi", "लगभग 3 मिलियन लोग आए।"),
        ("It is -8 °C.", "nl", "Het is min 8 °C."),
        ("It is 8 degrees below zero.", "de", "Es sind -8 Grad."),
        ("It has 1,250 pages.", "es", "Tiene 1,250 páginas."),
        ("Sales fell in 2021 by 5 in 100.", "ru", "В 2021 г. продажи упали на 5 из 100."),
        ("Take 3 pills every 6 hours.", "de", "Alle 6 Stunden 3 Pillen nehmen."),
    ],
)
def test_equal_quantities_pass(source, language, translation):
    assert marks(source, translation, "en", language) == []


@pytest.mark.parametrize(
    ("source", "language", "translation", "kind", "marked"),
    [
        ("Give 25 mcg.", "de", "Gib 25 mg.", "unit", ["25 mg"]),
        ("Give 25 mg.", "de", "Gib 25 ml.", "unit", ["25 ml"]),
        ("Walk 12 miles.", "ru", "Пройдите 12 километров.", "unit", ["12 километров"]),
        ("Walk 12 miles.", "zh", "步行12公里。", "unit", ["12公里"]),
        ("Walk 12 miles.", "de", "Geh 30 km.", "unit", ["30 km"]),
        ("A 14-day trial", "de", "Ein Test von 14 Wochen", "unit", ["14 Wochen"]),
        ("Roast at 400 °F.", "it", "Cuoci a 400 °C.", "unit", ["400 °C"]),
        ("It has 64 GB.", "fr", "Il a 64 Mo.", "unit", ["64 Mo"]),
        ("It costs £20.", "es", "Cuesta 20 euros.", "unit", ["20 euros"]),
        ("It costs 3 million dollars.", "fr", "Il coûte 3 millions d'euros.", "unit", ["3 millions d'euros"]),
        ("We owe 3 billion.", "de", "Wir schulden 3 Billionen.", "number", ["3 Billionen"]),
        ("We owe 3 million.", "de", "Wir schulden 3.", "number", ["3"]),
        ("It has 1,250 pages.", "de", "Es hat 1,250 Seiten.", "number", ["1,250"]),
        ("It is at least -8 °C.", "fr", "Il fait au moins 8 °C.", "number", ["8"]),
        ("Keep at -8 °C for 9 min.", "de", "9 min bei 8 °C lagern.", "number", ["8"]),
        ("Take 3 pills every 6 hours.", "de", "Alle 3 Stunden 6 Pillen nehmen.", "number", ["3", "6"]),
    ],
)
def test_changed_quantities_are_major(source, language, translation, kind, marked):
    assert marks(source, translation, "en", language) == [(kind, "major", each) for each in marked]


@pytest.mark.parametrize(
    ("source", "translation", "message"),
    [
        ("Give 25 mcg.", "Дайте 25 мг.", "The source has 25 micrograms; the translation has 25 milligrams."),
        ("Owe 2 million.", "Долг 2 млрд.", "The source has 2,000,000; the translation has 2,000,000,000."),
        ("Add 1,250.", "Добавь 1,250.", "1,250 means 1250 in the source's language, but 1.25 in the translation's."),
    ],
)
def test_the_reason_needs_no_knowledge_of_the_translations_language(source, translation, message):
    assert [check.message for check in checks(source, translation, "en", "ru")] == [message]


def test_a_converted_price_is_pointed_out_at_no_cost():
    [check] = checks("It costs $20.", "Es kostet 18 €.", "en", "de")
    assert (check.score_factor, check.places[0].severity) == (1, "minor")


def test_the_alignment_shows_numbers_without_units_that_changed_places():
    source, links = "3 cats, 6 dogs", [(1, 1), (4, 4)]
    assert [each[2] for each in marks(source, "6 Katzen, 3 Hunde", links=links)] == ["6", "3"]
    assert marks(source, "3 Katzen, 6 Hunde", links=links) == []


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.integers(32, 10**9), st.integers(0, 2), st.sampled_from(["de", "fr", "hi", "ru", "pt_BR"]))
def test_a_number_equals_itself_in_any_notation_and_no_other(digits, decimals, language):
    number = Decimal(digits).scaleb(-decimals)
    source = f"= {format_decimal(number, locale='en')}"
    assert checks(source, f"= {format_decimal(number, locale=language)}", "en", language) == ()
    assert marks(source, f"= {format_decimal(number * 7, locale=language)}", "en", language)


@pytest.mark.parametrize(
    ("translation", "read"),
    [("Geh 19 km weit.", "Walk 19 kilometers today."), ("Geh 30 km weit.", "Walk 12 miles today.")],
)
def test_the_models_read_a_right_conversion_on_both_sides(translation, read):
    segment = Segment("Walk 12 miles today.", translation, None, "en", "de")
    assert respell(with_converted_source(segment, to_pair(segment)).source).raw == read
