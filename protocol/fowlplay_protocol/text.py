"""Keeps people's text from acting on a terminal or a log."""

import unicodedata
from typing import Any

_NON_JOINER = "\u200c"  # invisible, but Persian and Indic names cannot be spelt without it
_MAX_STACKED_MARKS = 4


class TooLong(ValueError):
    pass


def printable(text: str) -> str:
    """`text` with controls, escapes and direction overrides replaced by a visible mark."""
    if text.isprintable():
        return text
    return "".join(c if _is_harmless(c) else "\ufffd" for c in text)


def harmless(value: Any) -> Any:
    """A decoded message with all its text made `printable`."""
    if type(value) is str:
        return printable(value)
    if type(value) is list:
        return [harmless(item) for item in value]
    if type(value) is dict:
        return {key: harmless(item) for key, item in value.items()}
    return value


def quoted(text: str, most: int = 40) -> str:
    """Somebody's text, made safe and short enough to quote in a message."""
    return f"'{printable(text[:most])}{'...' if len(text) > most else ''}'"


def clean_name(name: str, max_length: int) -> str:
    return clean_line(name, max_length, "A name")


def clean_line(text: str, max_length: int, what: str) -> str:
    """The text as it will be shown. Raises ValueError with the reason, which starts with `what`."""
    if not all(map(_is_harmless, text)):
        raise ValueError(f"{what} cannot contain control or invisible characters.")
    text = " ".join(unicodedata.normalize("NFC", text).split())
    if not text.strip(_NON_JOINER + " "):
        raise ValueError(f"{what} cannot be empty.")
    if len(text) > max_length:
        raise TooLong(f"{what} can have at most {max_length} characters.")
    stacked = _MAX_STACKED_MARKS  # so that a leading mark, which has no letter, is refused
    for character in text:
        stacked = stacked + 1 if unicodedata.category(character).startswith("M") else 0
        if stacked > _MAX_STACKED_MARKS:
            raise ValueError(f"{what} cannot have stray or piled-up accents.")
    return text


def name_key(name: str) -> str:
    """Names with the same key look alike, and count as the same name."""
    return " ".join(unicodedata.normalize("NFKC", name).replace(_NON_JOINER, "").casefold().split())


def _is_harmless(character: str) -> bool:
    return (
        character.isprintable()
        or character == _NON_JOINER
        or unicodedata.category(character) == "Zs"
    )
