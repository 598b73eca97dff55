"""Finds the animals' names among a line's words."""

from collections.abc import Sequence
from dataclasses import dataclass

from fowlplay_client.moves_file.errors import MovesFileError, refusal
from fowlplay_client.moves_file.words import Word, split_words
from fowlplay_protocol.text import name_key, quoted

_MOST_LISTED = 6


@dataclass(frozen=True)
class Label:
    animal: int  # its place among the names
    words: Sequence[Word]
    doubtful: bool  # it could as well be moves, as LULU could

    @property
    def line(self) -> int | None:
        return self.words[0].line

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)


class Names:
    """The animals that a file is for. Names are cut into words just as lines are."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = names
        keys = [_key(split_words(name)) for name in names]
        self._animals = {key: animal for animal, key in enumerate(keys) if key}
        self._lengths = sorted({len(key) for key in self._animals}, reverse=True)
        self._first_words = {key[0] for key in self._animals}

    def __len__(self) -> int:
        return len(self._names)

    def label_at(self, words: Sequence[Word], start: int) -> Label | None:
        """The longest name that begins at `words[start]`."""
        if name_key(words[start].text) not in self._first_words:
            return None
        for length in self._lengths:
            found = words[start : start + length]
            if (animal := self._animals.get(_key(found))) is not None:
                return Label(animal, found, self._is_doubtful(found, self._names[animal]))
        return None

    def listed(self, animals: Sequence[int]) -> str:
        shown = ", ".join(quoted(self._names[animal]) for animal in animals[:_MOST_LISTED])
        more = len(animals) - _MOST_LISTED
        return f"{shown} and {more} more" if more > 0 else shown

    def unknown(self, word: Word, or_else: str = "") -> MovesFileError:
        animals = self.listed(range(len(self)))
        return refusal(
            word.line, f"{quoted(word.text)} is not one of the animals ({animals}){or_else}."
        )

    @staticmethod
    def _is_doubtful(words: Sequence[Word], name: str) -> bool:
        text = " ".join(word.text for word in words)
        spelt_as_a_name = text == name and not (text.isupper() or text.islower())
        return all(word.is_moves for word in words) and not (spelt_as_a_name or words[-1].has_colon)


def _key(words: Sequence[Word]) -> tuple[str, ...]:
    return tuple(name_key(word.text) for word in words)
