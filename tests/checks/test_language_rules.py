import pytest
from checking import checks, marks


@pytest.mark.parametrize(
    ("language", "translation", "found"),
    [("de", "Ouvrir la fenêtre", "French"), ("it", "Fenster öffnen", "German"), ("pl", "Открыть окно", "Russian")],
)
def test_a_short_text_in_the_wrong_language(language, translation, found):
    [check] = checks("Open window", translation, "en", language)
    assert check.kind == "wrong_language" and f"reads as {found}" in check.message


@pytest.mark.parametrize(
    ("source", "language", "translation"),
    [
        ("Open window", "de", "Fenster öffnen"),
        ("Get the app", "de", "App downloaden"),
        ("Portable document", "ru", "PDF"),
        ("Open Firefox", "ja", "Firefoxを開く"),
        ("Open window", "sr", "Otvori prozor"),
        ("Download", "de", "Download"),
        ("Google Play Store", "fr", "Google Play Store"),
        ("John Smith, Mary Brown, Paul White, Anna Green", "de", "John Smith, Mary Brown, Paul White, Anna Green"),
        ("Open the door", "zh", "打開這扇門"),
        ("Open the door", "zh-HK", "打開這扇門"),
        ("Open the door", "zh-Hans", "打开这扇门"),
    ],
)
def test_borrowed_words_names_and_either_script_pass(source, language, translation):
    assert checks(source, translation, "en", language) == ()


@pytest.mark.parametrize(
    ("language", "translation", "found"),
    [
        ("zh-Hant", "打开这扇门", ("major", "打开这扇门")),
        ("zh_SG", "打開這扇門", ("major", "打開這扇門")),
        ("zh-TW", "打開这扇門", ("minor", "这")),
        ("sr-Cyrl", "Otvori vrata odmah", ("major", "Otvori vrata odmah")),
    ],
)
def test_the_script_that_the_tag_asks_for(language, translation, found):
    assert marks("Open the door", translation, "en", language) == [("wrong_script", *found)]


@pytest.mark.parametrize(
    ("text", "severity"), [("Danger, Deep Water, Do Not Swim Here.", "major"), ("Forgot password", "minor")]
)
def test_copies_that_look_like_names_or_labels(text, severity):
    assert marks(text, text, "en", "fr") == [("copied_source", severity, text)]


@pytest.mark.parametrize(
    ("language", "translation", "wrong", "right"),
    [
        ("de", "Bitte die Rehcnung morgen bezahlen.", "Rehcnung", "Rechnung"),
        ("es", "Pague la facctura mañana.", "facctura", "factura"),
        ("ru", "Оплатите счёт зватра.", "зватра", "завтра"),
        ("es", "Pague a Facctura mañana.", None, None),  # a name
    ],
)
def test_misspellings(language, translation, wrong, right):
    found = checks("Pay the bill tomorrow.", translation, "en", language)
    places = [place for check in found for place in check.places]
    assert [(translation[each.start : each.end], each.replacement) for each in places] == [(wrong, right)] * bool(wrong)
