"""Validates and cleans users' text, so that it cannot control a terminal or forge a log line."""

import unicodedata
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any

import msgspec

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

# Joiners, tags and variation selectors are invisible, but change how their neighbours are drawn.
_JOINERS = "\u200c\u200d"
_TAGS = "".join(map(chr, range(0xE0020, 0xE0080)))  # a hidden twin of each ASCII character
_WITHOUT_JOINERS_AND_TAGS = dict.fromkeys(map(ord, _JOINERS + _TAGS))
_BLACK_FLAG = r"\N{WAVING BLACK FLAG}"
# Any other tags would be hidden text, since these are the only flags that Unicode recommends.
_FLAG_TAGS = "|".join(
    "".join(chr(0xE0000 + ord(letter)) for letter in region) + "\N{CANCEL TAG}"
    for region in ("gbeng", "gbsct", "gbwls")
)
_JOINING_LETTER = r"[\p{L}--\p{Joining_Type=Non_Joining}]"  # as in Persian
_INDIC_SIGN = r"[[\p{L}\p{M}]--\p{Indic_Syllabic_Category=Other}]"  # as in Sinhala
# The places in which one of them has an effect. Anywhere else it could only hide something.
_IN_PLACE = "|".join(
    [
        rf"(?<={_BLACK_FLAG})(?:{_FLAG_TAGS})",
        r"(?<=\p{Extended_Pictographic}[\ufe0f\p{Emoji_Modifier}]?)\u200d"
        r"(?=\p{Extended_Pictographic})",
        rf"(?<={_JOINING_LETTER}\p{{Mn}}{{0,4}}|{_INDIC_SIGN})[{_JOINERS}]",
        r"(?<=\p{Emoji})[\ufe0e\ufe0f]",
        r"(?<=[\p{L}&&[\p{Han}\p{Myanmar}\p{Mongolian}]])\p{Variation_Selector}",
    ]
)
_UNLESS_IN_PLACE = f"(?:{_IN_PLACE})(*SKIP)(*FAIL)|"
_STRAY = rf"{_UNLESS_IN_PLACE}[{_JOINERS}]|[\p{{M}}&&{IGNORABLE}]|(?<={_BLACK_FLAG})[{_TAGS}]+"
# Text that is already stored can have a non-joiner anywhere.
_UNPRINTABLE = rf"{_UNLESS_IN_PLACE}[^{_SHOWN}\u200c]"

_MAX_STACKED_MARKS = 4


class TooLong(ValueError):
    pass


def printable(text: str) -> str:
    """Returns `text` with controls, escapes and direction overrides replaced by a visible mark."""
    if text.isprintable():
        return text
    return _compiled(_UNPRINTABLE).sub("\ufffd", text)


def can_be_typed(keys: str) -> bool:
    """Returns whether a text field should take this. An emoji arrives a character at a time."""
    shown = keys.translate(_WITHOUT_JOINERS_AND_TAGS)
    return printable(shown) == shown


def shortened(text: str, most: int) -> str:
    """Returns at most that many characters, without cutting an emoji or a syllable in two."""
    if len(text) <= most or text.isascii():
        return text[:most]
    *_, cut = _compiled(r"\X").finditer(text[: most + 1])
    return text[: cut.start() or most]


def harmless(value: Any, clean: Callable[[str], str] = printable) -> Any:
    """Returns a decoded message with all its text made `printable`."""
    if type(value) is str:
        return clean(value)
    if type(value) is list:
        return [harmless(item, clean) for item in value]
    if type(value) is dict:
        return {key: harmless(item, clean) for key, item in value.items()}
    return value


def is_harmless(value: object) -> bool:
    """Returns True only if `harmless` would change nothing, in a quarter of its time."""
    as_json = msgspec.json.encode(value, enc_hook=repr).decode()  # which escapes some controls
    return "\\" not in as_json and as_json.isprintable()


def quoted(text: str, most: int = 40) -> str:
    """Returns a user's text in quotes, made safe and short enough for a message."""
    return f"'{printable(shortened(text, most))}{'...' if len(text) > most else ''}'"


def clean_name(name: str, max_length: int) -> str:
    """Returns the name as it will be shown. Each blank-looking character becomes a space."""
    spaced = "".join(" " if _is(_GAP, character) else character for character in name)
    return clean_line(spaced, max_length, "A name")


def clean_line(text: str, max_length: int, what: str) -> str:
    """Returns the text as it will be shown, or raises a ValueError that starts with `what`.

    A joiner or a variation selector that has no effect is dropped, since keyboards leave them.
    """
    if not text.isascii():
        text = _compiled(_STRAY).sub("", unicodedata.normalize("NFC", text))
    if printable(text) != text:
        raise ValueError(f"{what} cannot contain control or invisible characters.")
    text = " ".join(unicodedata.normalize("NFC", text).split())
    if all(character == " " or _is(_INVISIBLE, character) for character in text):
        raise ValueError(f"{what} cannot be empty.")
    if len(text) > max_length:
        raise TooLong(f"{what} can have at most {max_length} characters.")
    stacked = _MAX_STACKED_MARKS  # so that a leading mark, which has no letter, is refused
    for character in text.translate(_WITHOUT_JOINERS_AND_TAGS):
        stacked = stacked + 1 if _is(r"\p{Mark}", character) else 0
        if stacked > _MAX_STACKED_MARKS:
            raise ValueError(f"{what} cannot have stray or piled-up accents.")
    return text


def name_key(name: str) -> str:
    """Returns the key by which a typed name is matched, whatever its case, width or spacing.

    Stored data depends on it, so it cannot change. New names pass the stricter test in
    `lookalikes`.
    """
    plain = unicodedata.normalize("NFKC", name).translate(_WITHOUT_JOINERS_AND_TAGS)
    return " ".join(plain.casefold().split())


def _is(pattern: str, character: str) -> bool:
    """Returns whether the character is outside ASCII and matches the pattern.

    `regex` knows a newer Unicode than Python does. It is not imported for ASCII text.
    """
    return not character.isascii() and _compiled(pattern).match(character) is not None


@cache
def _compiled(pattern: str) -> "regex.Pattern[str]":
    import regex

    return regex.compile(pattern, regex.VERSION1)  # which has operations on sets
