"""Validates and cleans users' text, so that it cannot control a terminal or forge a log line."""

import unicodedata
from functools import cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import regex

IGNORABLE = r"\p{Default_Ignorable_Code_Point}"
# These symbols are blank by design, and Unicode has no property that says so.
BLANK = (
    r"[\N{BRAILLE PATTERN BLANK}\N{MUSICAL SYMBOL NULL NOTEHEAD}"
    r"\N{KHITAN SMALL SCRIPT FILLER}\U00013441\U00013442]"  # and the two blank hieroglyphs
)
_INVISIBLE = f"{IGNORABLE}|{BLANK}"
_GAP = rf"(?=\p{{Letter}}){IGNORABLE}|{BLANK}"  # the ignorable letters are the Hangul fillers
# Extended_Pictographic includes the code points that are set aside for future emoji.
_SHOWN = r"[\p{L}\p{M}\p{N}\p{P}\p{S}\p{Zs}\p{Extended_Pictographic}]"

_NON_JOINER = "\u200c"  # invisible, but Persian and Indic names cannot be spelt without it
_MAX_STACKED_MARKS = 4


class TooLong(ValueError):
    pass


def printable(text: str) -> str:
    """Returns `text` with controls, escapes and direction overrides replaced by a visible mark."""
    if text.isprintable():
        return text
    return "".join(c if _is_harmless(c) else "\ufffd" for c in text)


def harmless(value: Any) -> Any:
    """Returns a decoded message with all its text made `printable`."""
    if type(value) is str:
        return printable(value)
    if type(value) is list:
        return [harmless(item) for item in value]
    if type(value) is dict:
        return {key: harmless(item) for key, item in value.items()}
    return value


def quoted(text: str, most: int = 40) -> str:
    """Returns a user's text in quotes, made safe and short enough for a message."""
    return f"'{printable(text[:most])}{'...' if len(text) > most else ''}'"


def clean_name(name: str, max_length: int) -> str:
    """Returns the name as it will be shown. Each blank-looking character becomes a space."""
    spaced = "".join(" " if _is(_GAP, character) else character for character in name)
    return clean_line(spaced, max_length, "A name")


def clean_line(text: str, max_length: int, what: str) -> str:
    """Returns the text as it will be shown, or raises a ValueError that starts with `what`."""
    if not all(map(_is_harmless, text)):
        raise ValueError(f"{what} cannot contain control or invisible characters.")
    text = " ".join(unicodedata.normalize("NFC", text).split())
    if all(character == " " or _is(_INVISIBLE, character) for character in text):
        raise ValueError(f"{what} cannot be empty.")
    if len(text) > max_length:
        raise TooLong(f"{what} can have at most {max_length} characters.")
    stacked = _MAX_STACKED_MARKS  # so that a leading mark, which has no letter, is refused
    for character in text:
        stacked = stacked + 1 if _is(r"\p{Mark}", character) else 0
        if stacked > _MAX_STACKED_MARKS:
            raise ValueError(f"{what} cannot have stray or piled-up accents.")
    return text


def name_key(name: str) -> str:
    """Returns the key by which a typed name is matched, whatever its case, width or spacing.

    Stored data depends on it, so it cannot change. New names pass the stricter test in
    `lookalikes`.
    """
    return " ".join(unicodedata.normalize("NFKC", name).replace(_NON_JOINER, "").casefold().split())


def _is_harmless(character: str) -> bool:
    return character.isprintable() or character == _NON_JOINER or _is(_SHOWN, character)


def _is(pattern: str, character: str) -> bool:
    """Returns whether the character is outside ASCII and matches the pattern.

    `regex` knows a newer Unicode than Python does. It is not imported for ASCII text.
    """
    return not character.isascii() and _compiled(pattern).match(character) is not None


@cache
def _compiled(pattern: str) -> "regex.Pattern[str]":
    import regex

    return regex.compile(pattern)
