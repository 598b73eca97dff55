"""Cuts a line into words. Separators, quotes, bullets and comments all end here."""

import re
import unicodedata
from typing import NamedTuple

from fowlplay_protocol.island import MOVE_LETTERS

_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200c\u200e\u200f\u2060\u00ad"))
_WITHOUT_MOVES = dict.fromkeys(map(ord, MOVE_LETTERS + MOVE_LETTERS.lower()))
_COMMENT = re.compile(r"""(?:^|(?<=[\s,;"]))(?:#(?!\d)|//)""")  # but "#1" is a number
_SEPARATORS = r"""\s,;|:=./\\"\u201c-\u201e\u00ab\u00bb()\[\]{}>\-\u2010-\u2015\u2192"""
_WORD = re.compile(f"[^{_SEPARATORS}]+")
# Around a word these are quotes, bullets or emphasis. Inside one they are mistakes.
_TRIMMINGS = "'`*+_#\u2018\u2019\u00b7\u2022\u2023\u25aa\u25cb\u25cf\u25e6\uf0b7"


class Word(NamedTuple):
    text: str
    line: int | None  # None for text that was typed
    gap: str  # what stands between it and the next word, or the end of the line

    @property
    def is_moves(self) -> bool:
        """Made of move letters only, however many."""
        return move_letters_in(self.text) == len(self.text)

    @property
    def is_number(self) -> bool:
        return self.text.isdecimal() and len(self.text) <= 6

    @property
    def has_colon(self) -> bool:
        return ":" in self.gap or "=" in self.gap

    @property
    def ends_cell(self) -> bool:
        return any(separator in self.gap for separator in ",;|\t")


def split_words(text: str, line: int | None = None) -> list[Word]:
    text = unicodedata.normalize("NFKC", text.translate(_INVISIBLE)).replace("\u2019", "'")
    spans = []
    for match in _WORD.finditer(text):
        if word := match[0].strip(_TRIMMINGS):
            start = text.index(word, match.start())
            spans.append((start, start + len(word)))
    next_starts = [*(start for start, _ in spans), len(text)][1:]
    return [
        Word(text[start:end], line, gap=text[end:next_start])
        for (start, end), next_start in zip(spans, next_starts, strict=True)
    ]


def without_comment(line: str) -> str:
    return _COMMENT.split(line.translate(_INVISIBLE), maxsplit=1)[0]


def move_letters_in(text: str) -> int:
    return len(text) - len(text.translate(_WITHOUT_MOVES))
