"""Says which key was pressed, and whether on purpose or as a letter of a sentence."""

# ruff: noqa: RUF001

import unicodedata

from textual.events import Key

PAUSE_SECONDS = 0.7

_LATIN = "qwertyuiopasdfghjklzxcvbnm"
_LAYOUTS = (  # on those keys: Russian, Ukrainian, Greek, Hebrew, Arabic, Persian and Korean
    "йцукенгшщзфывапролдячсмить",
    "йцукенгшщзфівапролдячсмить",
    "qςερτυθιοπασδφγηξκλζχψωβνμ",
    "qwקראטוןםפשדגכעיחלךזסבהנמצ",
    "ضصثقفغعهخحشسيبلاتنمئءؤرbىة",
    "ضصثقفغعهخحشسیبلاتنمظطزرذدپ",
    "ㅂㅈㄷㄱㅅㅛㅕㅑㅐㅔㅁㄴㅇㄹㅎㅗㅓㅏㅣㅋㅌㅊㅍㅠㅜㅡ",
)
_PLACES = {
    letter: latin for layout in _LAYOUTS[::-1] for letter, latin in zip(layout, _LATIN, strict=True)
}


def key_name(event: Key) -> str:
    """Returns the name of a key as on a Latin keyboard, with no Caps Lock or full-width mode."""
    typed = (event.character or "").lower()
    if typed.isascii():
        return event.key.lower()
    narrow = unicodedata.normalize("NFKC", typed)
    named = {" ": "space", "?": "question_mark"}.get(narrow, narrow)
    return _PLACES.get(typed) or (named if named.isascii() else event.key.lower())


class Keystrokes:
    """Counts the keys that no text field took, as when somebody chats without opening the chat."""

    def __init__(self) -> None:
        self.total = 0
        self.in_a_row = 0  # characters since the last pause
        self._last_at = 0.0

    def note(self, event: Key) -> None:
        if event.time - self._last_at > PAUSE_SECONDS or not event.is_printable:
            self.in_a_row = 0
        if event.is_printable and (self.in_a_row or event.key != "space"):
            self.in_a_row += 1
        self.total += 1
        self._last_at = event.time
