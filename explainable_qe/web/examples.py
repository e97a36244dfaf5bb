"""The page's examples, written for this project."""

EXAMPLES = {
    "Mistranslation": (
        "The museum is closed on Mondays, but the garden stays open all week.",
        "Das Museum ist montags geschlossen, aber die Küche bleibt die ganze Woche geöffnet.",
    ),
    "Omission": (
        "Store the medicine in a cool, dry place and keep it away from children.",
        "Conservez le médicament dans un endroit frais et sec.",
    ),
    "Addition": (
        "El tren a Sevilla sale a las ocho.",
        "The train to Seville leaves at eight with free drinks for all passengers.",
    ),
    "Wrong number": (
        "Podul a fost construit în 1895.",
        "The bridge was built in 1985.",
    ),
    "Clean": (
        "The city will open two new schools next year.",
        "Die Stadt wird nächstes Jahr zwei neue Schulen eröffnen.",
    ),
    "Chinese": (
        "Heavy snow forced the airport to cancel most flights this morning.",
        "今天早上，大雪迫使医院取消了大部分航班。",
    ),
    "Arabic": (
        "The new library opens next week near the university.",
        "تفتح المكتبة الجديدة الأسبوع المقبل بالقرب من المطار.",
    ),
}
