"""Decides whether two names look alike, by the skeletons of Unicode's UTS 39.

The databases store each player's skeletons. A change to this module's results, or to the version
of its data, needs a migration that computes them again.
"""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from importlib.resources import files
from typing import NamedTuple

import msgspec
import regex

from fowlplay_protocol.text import BLANK, IGNORABLE, name_key

_BLANK = regex.compile(BLANK)
_IGNORABLE = regex.compile(IGNORABLE)
# A dot above an i, or an accent that repeats the one before it, is drawn over what is there.
_HIDDEN_MARK = regex.compile(r"(\p{Soft_Dotted})\u0307+|(\p{Mn})\2+")


class Skeletons(NamedTuple):
    """A name with each character replaced by the one that stands for all its look-alikes.

    One skeleton could not ignore both case and looks: I is i by case and l by looks, so every
    i would be an l.
    """

    cased: str
    caseless: str


@lru_cache(maxsize=1024)  # a room that is loaded again asks about the same names
def skeletons(name: str) -> Skeletons:
    return Skeletons(_skeleton(name), _skeleton(name_key(name)))


def look_alike(name: str, other: str) -> bool:
    """Returns whether the two count as the same name, which they do if either skeleton matches."""
    return any(a == b for a, b in zip(skeletons(name), skeletons(other), strict=True))


class NameSet:
    """Names among which a look-alike is found without comparing each."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names: dict[tuple[int, str], str] = {}  # by the kind of skeleton, and the skeleton
        for name in names:
            self.add(name)

    def add(self, name: str) -> None:
        for key in enumerate(skeletons(name)):
            self._names.setdefault(key, name)

    def look_alike(self, name: str) -> str | None:
        """Returns a name in the set that counts as the same as this one."""
        keys = enumerate(skeletons(name))
        return next((self._names[key] for key in keys if key in self._names), None)


def _skeleton(name: str) -> str:
    text = _BLANK.sub(" ", _IGNORABLE.sub("", name))
    # Looks come first, because a compatibility form can look different: a lunate sigma is like a c.
    for form in ("NFD", "NFKD"):
        text = unicodedata.normalize(form, text).translate(_PROTOTYPES)
    text = _HIDDEN_MARK.sub(lambda found: found[1] or found[2], unicodedata.normalize("NFD", text))
    return " ".join(text.split())


class _Lookalike(msgspec.Struct):
    c: str


def _read_prototypes() -> dict[int, str]:
    """Returns Unicode's confusables.txt as a table for `str.translate`.

    The library has the data but no skeleton function. It lists each line of the file in both
    directions, the character before its prototype, with direction marks around right-to-left text.
    """
    data = files("confusable_homoglyphs").joinpath("confusables.json").read_bytes()
    table: dict[str, str] = {}
    for text, (first, *more) in msgspec.json.decode(data, type=dict[str, list[_Lookalike]]).items():
        character, prototype = text.strip("\u200e"), first.c.strip("\u200e")
        if not more and len(character) == 1 and prototype not in table:
            table[character] = prototype
    return str.maketrans(table)


_PROTOTYPES = _read_prototypes()  # at import: a full server may have no file handle left
