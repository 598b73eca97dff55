"""Turns away a file that is plainly something else, before the careful reading, which is slow."""

import re
from collections.abc import Sequence

from fowlplay_client.moves_file.errors import counted, refusal
from fowlplay_client.moves_file.words import split_words

_SPARE_WORDS = 2000  # for titles
_SPARE_WORDS_EACH = 50  # for an animal's name, its number, and a sheet's other columns
# Normalising a pile of accents takes time by the square of its height.
_UNBROKEN = re.compile(r"[^\x00-\x7f]{500}")


def refuse_bulk(lines: Sequence[str], animals: int, steps: int) -> None:
    """`lines` are without their comments, which may be as long as they like."""
    words_left = _SPARE_WORDS + animals * (steps + _SPARE_WORDS_EACH)
    for number, line in enumerate(lines, 1):
        if _UNBROKEN.search(line) or (words_left := words_left - len(split_words(line))) < 0:
            raise refusal(
                number,
                f"this is far too much text for the moves of {counted(animals, 'animal')}. "
                "Is it the right file? If so, put # before any notes.",
            )
