"""Splits a line into words, and recognises the moves and the animals' names among them."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fowlplay_protocol.island import MOVE_LETTERS
from fowlplay_protocol.narration import counted
from fowlplay_protocol.text import name_key, quoted

_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200c\u200e\u200f\u2060\u00ad"))
_NOT_A_MOVE = re.compile(f"[^{MOVE_LETTERS}{MOVE_LETTERS.lower()}]")
_COMMENT = re.compile(r"""(?:^|(?<=[\s,;"]))(?:#(?!\d)|//)""")  # but "#1" is a number
_SEPARATORS = r"""\s,;|:=./\\"\u201c-\u201e\u00ab\u00bb()\[\]{}>\-\u2010-\u2015\u2192"""
# Around a word these are quotes, bullets or emphasis. Inside one they are mistakes.
_DECORATIONS = "'`*+_#\u2018\u00b7\u2022\u2023\u25aa\u25cb\u25cf\u25e6\uf0b7"
_WORD_EDGE = f"[^{_SEPARATORS}{_DECORATIONS}]"
_WORD = re.compile(f"({_WORD_EDGE}(?:[^{_SEPARATORS}]*{_WORD_EDGE})?)")


class MovesFileError(ValueError):
    """A moves file was refused. The message gives a person the cause, and `line N` if any."""


class Word(NamedTuple):
    text: str
    line: int | None  # None for text that was typed
    gap: str  # what stands between it and the next word, or the end of the line
    name: str = ""  # of the animal that it stands for
    ambiguous: bool = False  # it is a name that could also be moves, as LULU could

    @property
    def is_number(self) -> bool:
        return self.text.isdecimal() and len(self.text) <= 6

    @property
    def has_colon(self) -> bool:
        return ":" in self.gap or "=" in self.gap

    @property
    def ends_cell(self) -> bool:
        return any(separator in self.gap for separator in ",;|\t")


class Names:
    """The names of the animals that a file is for."""

    def __init__(self, names: Sequence[str]) -> None:
        self.all = names
        self._by_key = {tuple(name_key(w.text) for w in split_words(name)): name for name in names}
        self._most_words = max(map(len, self._by_key), default=0)

    def mark(self, words: Sequence[Word], ambiguous_too: bool) -> Iterator[Word]:
        """Yields the words, with each name merged into one word that has its `name` set."""
        keys, at = tuple(name_key(word.text) for word in words), 0
        while at < len(words):
            word, length = words[at], 1
            for end in range(at + 1, min(at + self._most_words, len(words)) + 1):
                if name := self._by_key.get(keys[at:end]):
                    text, last = " ".join(part.text for part in words[at:end]), words[end - 1]
                    mixed_case = text == name and not (text.isupper() or text.islower())
                    ambiguous = is_moves(text.replace(" ", "")) and not mixed_case
                    ambiguous &= not last.has_colon
                    if ambiguous_too or not ambiguous:
                        word, length = Word(text, last.line, last.gap, name, ambiguous), end - at
            yield word
            at += length

    def unknown(self, word: Word, detail: str = "") -> MovesFileError:
        cause = f"{quoted(word.text)} is not one of the animals ({listed(self.all)}){detail}."
        return error_at(word.line, cause)


def without_comment(line: str) -> str:
    return _COMMENT.split(line.translate(_INVISIBLE), maxsplit=1)[0]


def split_words(text: str, line: int | None = None) -> list[Word]:
    text = unicodedata.normalize("NFKC", text.translate(_INVISIBLE)).replace("\u2019", "'")
    parts = _WORD.split(text)
    return [Word(word, line, gap) for word, gap in zip(parts[1::2], parts[2::2], strict=True)]


def wrong_letters(text: str) -> list[str]:
    return _NOT_A_MOVE.findall(text)


def is_moves(text: str) -> bool:
    return not wrong_letters(text)


def join_moves(words: Sequence[Word], steps: int) -> str:
    """Joins words into one upper-case string, and checks its letters and its length."""
    text = "".join(word.text for word in words)
    for word in words:
        if wrong := wrong_letters(word.text):
            cause = f"{quoted(wrong[0])} in {quoted(text)} is not a move: use U, D, L or R."
            raise error_at(word.line, cause)
    if len(text) != steps:
        raise error_at(
            words[-1].line,
            f"{quoted(text)} is too {'short' if len(text) < steps else 'long'}: "
            f"it has {counted(len(text), 'move')}, and an animal needs {steps}.",
        )
    return text.upper()


def error_at(line: int | None, cause: str) -> MovesFileError:
    return MovesFileError(cause if line is None else f"line {line}: {cause}")


def listed(names: Sequence[str], most: int = 6) -> str:
    shown = ", ".join(map(quoted, names[:most]))
    return f"{shown} and {len(names) - most} more" if len(names) > most else shown
