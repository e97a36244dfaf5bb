import pytest
from checking import checks, marks

from explainable_qe.checks.terms.glossary import Glossary, Term


def glossary_of(*entries):
    return Glossary({tag: [Term(each) for each in cell.split("|")] for tag, cell in entry.items()} for entry in entries)


@pytest.mark.parametrize(
    ("language", "term", "right", "wrong"),
    [
        ("de", "Konto", "Alle Konten", "Alle Profile"),
        ("de", "Konto", "Das Benutzerkonto", "Die Kontrolle"),
        ("de", "Buch", "In den Büchern", "In den Heften"),
        ("de", "anmelden", "Melden Sie sich an", "Melden Sie sich ab"),
        ("de", "anmelden", "Du bist angemeldet", "Du bist abgemeldet"),
        ("fr", "écran d'accueil", "Les écrans d’accueil", "Les pages d’accueil"),
        ("es", "carrito de la compra", "Los carritos de compra", "Las cestas de la compra"),
        ("ru", "учётная запись", "Нет учетной записи", "Нет аккаунта"),
        ("pl", "okno", "Nie ma okien", "Nie ma drzwi"),
        ("fi", "tiedosto", "Tiedostoissa", "Kansioissa"),
        ("tr", "hesap", "Hesabınız", "Profiliniz"),
        ("ar", "حساب", "في الحسابات", "في الملف"),
        ("ar", "كلمة المرور", "كلمة مرورك", "كلمة السر"),
        ("zh", "账户", "您的账户已锁定", "您的帐号已锁定"),
        ("ja", "削除する", "削除しました", "消去しました"),
        ("ko", "계정", "계정을 엽니다", "프로필을 엽니다"),
    ],
)
def test_a_term_may_be_inflected_but_not_replaced(language, term, right, wrong):
    glossary = glossary_of({"en": "entry", language: term})
    assert checks("All entries", right, "en", language, glossary=glossary) == ()
    assert marks("All entries", wrong, "en", language, glossary=glossary) == [("term", "major", "entries")]


GLOSSARY = glossary_of(
    {"en": "card", "de": "Karte|Ausweis", "pt-BR": "cartão"},
    {"en": "card reader", "de": "Lesegerät"},
    {"en": "IT", "de": "EDV"},
    {"en": "screen", "pt-BR": "tela", "pt-PT": "ecrã"},
)


@pytest.mark.parametrize(
    ("source", "translation", "languages", "missing"),
    [
        ("Show your card.", "Zeig deinen Ausweis.", ("en", "de"), []),
        ("Use the card reader.", "Nutze das Lesegerät.", ("en", "de"), []),
        ("Use the card reader.", "Nutze den Kartenleser.", ("en", "de-AT"), ["card reader"]),
        ("Is it cardboard, {card}?", "Ist es Pappe, {card}?", ("en", "de"), []),
        ("Call IT.", "Ruf die Technik an.", ("en", "de"), ["IT"]),
        ("Zeig deine Karten.", "Show your tickets.", ("de", "en"), ["Karten"]),
        ("Tap the screen.", "Toque no ecrã.", ("en", "pt-BR"), ["screen"]),
        ("Tap the screen.", "Toque no ecrã.", ("en", "pt"), []),
        ("Show your card.", "Montrez votre billet.", ("en", "fr"), []),
        ("Please show your card at the door.", "Bitte zeigen Sie an der Tür Ihren Schein.", (), ["card"]),
    ],
)
def test_which_terms_apply(source, translation, languages, missing):
    assert [each[2] for each in marks(source, translation, *languages, glossary=GLOSSARY)] == missing


def test_the_aligned_word_is_marked_and_gets_the_term_as_its_fix():
    [check] = checks("Your card", "Dein Schein", "en", "de", glossary=GLOSSARY, links=[(0, 0), (1, 1)])
    assert check.message == "The glossary translates “card” as “Karte” or “Ausweis”, which is missing."
    assert check.places[0] == ("translation", 5, 11, "major", "Karte")
