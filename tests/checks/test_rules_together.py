import pytest
from checking import checks

from explainable_qe.text.languages import detect

SOURCE = "The ferry leaves the harbour early on weekdays."


@pytest.mark.parametrize(
    ("source", "translation"),
    [
        ("It costs 2,499.90 in all.", "Es kostet insgesamt 2.499,90."),
        ("About 12,000 came.", "Environ 12\u202f000 sont venus."),
        ("He owns 4 goats and 1,000 sheep.", "Er hat vier Ziegen und tausend Schafe."),
        ("Room 215 is free.", "الغرفة ٢١٥ شاغرة."),
        ("We meet at 4:30 p.m.", "Wir treffen uns um 16.30 Uhr."),
        ("It sold 2.5 million copies.", "它售出了250万册。"),
        ("It sold 70,000 copies.", "它 售出 了   7   万 册 。"),
        ("Born on 7 March 1988.", "Geboren am 07.03.1988."),
        ("In April he bought 2 cars.", "4月他买了两辆车。"),
        ("Save 20% during May.", "Im Mai 20 % sparen."),
        ("See https://example.org/a?b=1.", "详见https://example.org/a?b=1。"),
        ('Hi %1$s, <a title="Open">{count}</a>', 'Hallo %1$s, <a title="Öffnen">{count}</a>'),
        ("No, no, no, no!", "Nein, nein, nein, nein!"),
        ("Rio de Janeiro", "Rio de Janeiro"),
        ("OK", "OK"),
        ("It costs $12.50 at 10:30.", "Es kostet um 10:30 Uhr 12,50 $."),
        ("Some 76,000 of 125 million voted.", "1억 2500만 명 중 7만 6천 명이 투표했다."),
        ("It was 80 degrees Fahrenheit.", "Es waren 27 Grad Celsius."),
        ("In the 1990s and in 2018-19.", "In den 90er Jahren und 2018/2019."),
        ("Come on May 12 at 8 o'clock.", "Komm am 12.05. um 20 Uhr."),
        ("The J-20 flew.", "歼-20起飞了。"),
        ("Call 555 123 456 now.", "Rufen Sie 555-123-456 an."),
        ("Take .5 mg.", "Nimm 0,5 mg."),
        ("It has 1,000,000,000 cells.", "Il a 1 000 000 000 cellules."),
        ("I know that she who bought the cat left.", "Ich weiß, dass die, die die Katze kaufte, ging."),
        ("%s of %s, {{ user }}: press <Enter>", "%2$s von %1$s, {{user}}: <Eingabe> drücken"),
        ("{n, plural, one {item} other {items}}", "{n, plural, one {Ding} other {Dinge}}"),
        ("The www.example.com site", "Die www.example.com-Seite"),
        *[(name, name) for name in ("Bank of the North", "pip install numpy", "京都市左京区")],
        ("The trail is 25 miles long.", "Der Weg ist 40 km lang."),
        ("It is -15 degrees.", "Es sind minus 15 Grad."),
        ("Ages 10-15, from 9:00.", "De 10 à 15 ans, dès 9 h."),
    ],
)
def test_sound_translations_pass(source, translation):
    assert checks(source, translation) == ()


@pytest.mark.parametrize(
    ("source", "translation", "kind", "marked"),
    [
        ("Add 25 g of salt.", "Ajoutez 250 g de sel.", "number", ["250"]),
        ("Add 2.5 g of salt.", "Ajoutez 25 g de sel.", "number", ["25"]),
        ("Add 2.5 g of salt.", "Ajoutez 5,2 g de sel.", "number", ["5,2"]),
        ("Add 0.5 g of salt.", "Ajoutez 5 g de sel.", "number", ["5"]),
        ("Add 5 g of salt.", "Ajoutez 0,05 g de sel.", "number", ["0,05"]),
        ("It is -15 degrees.", "Il fait 15 degrés.", "number", ["15"]),
        ("Give 20 milligrams.", "Geben Sie 200 Milligramm.", "number", ["200"]),
        ("Use 5 ml for 5 days.", "Utilisez 5 ml pendant 8 jours.", "number", ["8"]),
        ("The wall is 5 m high.", "Die Mauer ist 50 m hoch.", "number", ["50"]),
        ("We sold 1.5 million.", "Wir verkauften 15 Millionen.", "number", ["15"]),
        ("We sold 1.5 million.", "我们卖了15万。", "number", ["15万"]),
        ("10 miles for 45 dollars", "16 km für 99 Dollar", "number", ["99"]),
        ("-5 degrees, the minister said.", "5 Grad, sagte der Minister.", "number", ["5"]),
        ("Track %02d", "Titel", "placeholder", ["%02d"]),
        (SOURCE.upper(), SOURCE.upper(), "copied_source", [SOURCE.upper()]),
        *[
            (text, text, "copied_source", [text])
            for text in (
                "Why Our Ferries Leave Early On Most Weekdays",
                "Sadly, Lena, the ferry has left.",
                "STOP, LOOK, AND LISTEN FOR THE NEXT FERRY",
            )
        ],
        ("It opened in 1987.", "Il a ouvert.", "number", []),
        ("Bye {user}!", "Tschüss {Benutzer}!", "placeholder", ["{Benutzer}"]),
        ("%s of %s", "%s von", "placeholder", ["%s"]),
        ("Go to www.a.org now", "Gehe jetzt zu www.b.org", "url", ["www.b.org"]),
        ("It rains a lot.", "Es regnet sehr viel sehr viel sehr viel.", "repetition", ["sehr viel sehr viel"]),
        (SOURCE, SOURCE.upper().capitalize(), "copied_source", [SOURCE]),
        (SOURCE, "Fähre.", "too_short", []),
        ("Yes.", "Ja, und außerdem möchte ich noch etwas ganz anderes sagen.", "too_long", []),
        (SOURCE, " \u200b", "empty", []),
    ],
)
def test_faults_are_named_and_placed(source, translation, kind, marked):
    [check] = checks(source, translation)
    texts = {"source": source, "translation": translation}
    assert check.kind == kind
    assert [texts[place.side][place.start : place.end] for place in check.places if place.severity] == marked


@pytest.mark.parametrize(
    "names",
    ["Okafor, Ngozi, Rivers of the Southern Delta, Harbour Press, 1998.", "Lena Voss, Omar Haddad, Mei Lin, Ana Ruiz"],
)
def test_a_reference_or_list_of_names_may_stay_as_it_is(names):
    assert checks(names, names) == checks(names, names, "en", "de") == ()


def test_the_wrong_language_needs_a_stated_one_and_a_clear_case():
    spanish = "El transbordador sale temprano del puerto los días laborables."
    [check] = checks(SOURCE, spanish, "en", "de-AT")
    assert check.message == "The translation is in the wrong language: it reads as Spanish, not German."
    assert checks(SOURCE, spanish) == checks(SOURCE, spanish, "en", "ES") == checks(SOURCE, spanish, "en", "xyz") == ()
    assert checks("Pause", "Pause", "en", "de") == ()


@pytest.mark.parametrize("language", ["deu", "ger", "German", "nb"])
def test_other_names_for_a_language_are_understood(language):
    assert checks(SOURCE, "Le ferry quitte le port tôt en semaine.", "en", language)[0].kind == "wrong_language"


def test_a_copy_is_fine_between_variants_of_one_language():
    assert checks(SOURCE, SOURCE, "en-GB", "en-US") == ()


@pytest.mark.parametrize(("text", "language"), [(SOURCE, "en"), ("今天下雨了。", "zh"), ("12 + 7", "und"), ("", "und")])
def test_detection(text, language):
    assert detect(text) == language
