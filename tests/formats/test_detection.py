"""What a file is, and which encoding it has."""

import gzip
import io
import zipfile

import pytest
from exports import segments, table, texts

from explainable_qe.formats.detection import holds_both_sides
from explainable_qe.utils.errors import QEError

LEGACY = {
    "cp1250": ["Proszę zamknąć okno przed wyjściem.", "Pociąg odjeżdża o godzinie szóstej.", "Dziękuję za wiadomość."],
    "cp1251": ["Пожалуйста, закройте окно.", "Поезд отправляется в шесть часов.", "Спасибо за сообщение."],
    "cp1252": ["Fermez la fenêtre, s'il vous plaît.", "Le train part à six heures.", "Merci d'avoir écrit."],
    "cp1253": ["Παρακαλώ κλείστε το παράθυρο.", "Το τρένο φεύγει στις έξι.", "Ευχαριστώ για το μήνυμα."],
    "cp1254": ["Lütfen çıkmadan önce pencereyi kapatın.", "Tren saat altıda kalkıyor.", "Mesajınız için teşekkürler."],
    "cp1255": ["נא לסגור את החלון.", "הרכבת יוצאת בשעה שש.", "תודה על ההודעה."],
    "cp1256": ["يرجى إغلاق النافذة.", "يغادر القطار في الساعة السادسة.", "شكرا على رسالتك."],
    "cp949": ["창문을 닫아 주세요.", "기차는 여섯 시에 출발합니다.", "메시지 감사합니다."],
    "cp932": ["窓を閉めてください。", "電車は六時に出発します。", "メッセージをありがとう。"],
    "gb18030": ["请关上窗户。", "火车六点出发。", "谢谢你的留言。"],
    "big5": ["請關上窗戶。", "火車六點出發。", "謝謝你的留言。"],
    "utf-16-le": ["Close the window.", "It leaves at six.", "Thanks."],
}


@pytest.mark.parametrize("encoding", LEGACY)
def test_a_short_file_in_a_legacy_encoding_has_the_right_letters(write, encoding):
    rows = zip(["Please close the window.", "The train leaves at six.", "Thank you."], LEGACY[encoding], strict=True)
    path = write("in.csv", table([("source", "translation"), *rows]).encode(encoding))
    assert [each.translation for each in segments(path)] == LEGACY[encoding]


def archive(*names):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as members:
        for name in names:
            members.writestr(name, "<a/>")
    return file.getvalue()


@pytest.mark.parametrize("name", ["file", "file.xlsx", "file.csv"])
@pytest.mark.parametrize(
    ("content", "kind"),
    [
        (archive("[Content_Types].xml", "word/document.xml"), "a Word document"),
        (archive("[Content_Types].xml", "ppt/presentation.xml"), "a PowerPoint presentation"),
        (archive("source.txt", "target.txt"), "a ZIP archive"),
        (b"%PDF-1.7\n1 0 obj\n", "a PDF document"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "an image"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF\0", "an image"),
        (gzip.compress(b"src,mt\na,b", mtime=0), "a compressed file"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0", "an Office file from before 2007"),
        (b"{\\rtf1\\ansi Hello}", "an RTF document"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_of_another_kind_is_told_what_it_is_and_what_is_taken(write, name, content, kind):
    path = write(name, content)
    for sources in (None, path):
        with pytest.raises(QEError, match=f"is {kind}.* The formats that can be read are .*CSV.*XLIFF"):
            segments(path, sources=sources)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "source\ttranslation\nHello\tHallo\n"),
        ("b.txt", "en\tde\nHello\tHallo\n"),
        ("c.txt", '{"src": "Hello", "mt": "Hallo"}'),
        (
            "d.mqxliff",
            '<xliff version="1.2"><file><body><trans-unit id="1"><source>Hello</source><target>Hallo</target>'
            "</trans-unit></body></file></xliff>",
        ),
    ],
)
def test_a_file_with_both_sides_is_never_parallel_text(write, name, content):
    path = write(name, content)
    assert holds_both_sides(path)
    assert texts(path) == [("1", "Hello", "Hallo")]
    with pytest.raises(QEError, match="holds both sources and translations"):
        segments(path, sources=path)


@pytest.mark.parametrize("line", ["[Music] Hello", "{0} files", "<b>Save</b>", "Yes, no", "a\tb"])
def test_parallel_text_may_start_with_anything(write, line):
    path = write("a.txt", f"{line}\nsource, target\n")
    assert not holds_both_sides(path)
    assert segments(path, sources=path)[0].source == line
