"""Texts that cannot be written without an invisible character."""


def tags(text):
    return "".join(chr(0xE0000 + ord(letter)) for letter in text) + "\N{CANCEL TAG}"


FARMER = "🧑\u200d🌾"
SCOTLAND = "🏴" + tags("gbsct")
SRI = "ශ්\u200dරී"  # Sinhala
WHOLE = [
    FARMER,
    SCOTLAND,
    SRI,
    "👩🏽\u200d🌾",
    "👨\u200d👩\u200d👧\u200d👦",
    "🏳\ufe0f\u200d🌈",
    "🙂\u200d↔\ufe0f",
    "1\ufe0f\u20e3",
    "র\u200d্যাব",  # Bengali, where the joiner comes before the virama
    "അവന്\u200d",  # Malayalam, where it ends the word
    "\u0647\u200d.\u0634",  # the mark of the Persian calendar
    "\u0639\u0644\u06cc\u200c\u0631\u0636\u0627",  # Persian, with a non-joiner
    "葛\U000e0100城",  # a Japanese name's own form of a kanji
]
