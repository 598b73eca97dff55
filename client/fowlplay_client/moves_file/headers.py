"""Recognises what is not moves: titles, a header of names, and a spreadsheet's other columns.

A refused title costs its writer one `#`, but a skipped typo could give every animal its
neighbour's moves. So a line is a title only if nothing on it looks like an attempt at moves.
"""

import csv
import re
from collections.abc import Sequence

from fowlplay_client.moves_file.words import Names, Word, is_moves, split_words, wrong_letters

_HEADINGS = (
    "and|animal|column|data|direction|file|for|game|id|index|input|island|list|move|movement|name|"
    "no|note|of|path|plan|round|route|row|rule|run|sample|sequence|step|string|test|the|tick|title|"
    "turn"
)
_HEADING = re.compile(rf"({_HEADINGS})s?(_({_HEADINGS})s?)*[\d_]*", re.IGNORECASE)
_DIRECTIONS = {"u", "d", "l", "r", "up", "down", "left", "right"}


def is_heading(word: Word) -> bool:
    """Tells whether people put this word above or before moves, like `Run1` or `animal_name`."""
    return bool(_HEADING.fullmatch(word.text))


def is_near_miss(text: str, steps: int) -> bool:
    """Tells whether the text is at most one typo away from a good string."""
    letters = len(text) - len(wrong_letters(text))
    return letters > 0 and max(len(text), steps) - letters <= 1


def is_title(words: Sequence[Word], steps: int) -> bool:
    if all(w.name for w in words) or any(w.ambiguous or (w.name and w.has_colon) for w in words):
        return False
    if len(words) == 1 and is_near_miss(words[0].text, steps):  # even RUN, if steps is 3
        return False
    legend = len(words) > 4 and is_heading(words[-5]) and "(" in words[-5].gap
    if legend and sorted(word.text.upper() for word in words[-4:]) == ["D", "L", "R", "U"]:
        words = words[:-4]  # as in `Moves (U/D/L/R)`
    if not (others := [word.text for word in _other_words(words)]):
        return not (len(words) == 1 and words[0].is_number and len(words[0].text) == steps)
    if any(_is_attempt(text, steps) for text in others):
        return False
    if sum(text.casefold() in _DIRECTIONS for text in others) > 1:  # `D D X D`, or `down left`
        return False
    if any(word.has_colon for word in words) and _is_wrong_keys(others[-1], steps):
        return False
    is_prose = any(is_heading(word) and not (word.name or word.has_colon) for word in words)
    text = "".join(others)
    return is_prose or not (_is_mostly_moves(text) or _is_wrong_keys(text, steps))


def header_names(words: Sequence[Word], names: Names, steps: int) -> list[Word]:
    """Returns the names on a line that lists the animals, as a sheet's top row does, or else []."""
    named, others = [word for word in words if word.name], _other_words(words)
    has_moves = any(is_moves(word.text) or is_near_miss(word.text, steps) for word in others)
    if has_moves or any(word.has_colon for word in named):
        return []
    if len(named) == len(names.all) > 1:
        return named
    one_is_misspelt = named and others and len(named) + len(others) == len(names.all)
    if one_is_misspelt and (len(named) > 1 or all(word.ends_cell for word in words[:-1])):
        raise names.unknown(others[0])
    return named if len(named) > 1 and not any(word.ambiguous for word in named) else []


def without_other_columns(lines: list[str], names: Names, steps: int) -> list[str]:
    """Drops a sheet's columns that have a header, but no name and nothing like moves in any cell.

    It does so only if the sheet names every animal, because then no moves can change hands.
    """
    delimiter = max("\t;,", key=lambda delimiter: sum(delimiter in line for line in lines))
    try:
        rows = [next(csv.reader([line], delimiter=delimiter), []) for line in lines]
    except csv.Error:
        return lines
    named, needed = {}, set()
    for number, row in enumerate(rows):
        for at, cell in enumerate(row):
            words = list(names.mark(split_words(cell), ambiguous_too=True)) if cell else []
            if len(words) == 1 and words[0].name:
                named[number, at] = words[0].name
            if (number, at) in named or is_near_miss("".join(word.text for word in words), 1):
                needed.add(at)
    if not named or set(named.values()) != set(names.all):
        return lines
    others: set[int] = set()
    for number in range(min(named)[0] + 1):  # the header is above the first name, or has it
        words = list(names.mark(split_words(lines[number], number + 1), ambiguous_too=True))
        if len(rows[number]) > 1 and (header_names(words, names, steps) or is_title(words, steps)):
            others |= {at for at, cell in enumerate(rows[number]) if cell.strip()} - needed
    kept = ((cell for at, cell in enumerate(row) if at not in others) for row in rows)
    return list(map(delimiter.join, kept)) if others else lines


def _other_words(words: Sequence[Word]) -> list[Word]:
    return [word for word in words if not (word.name or word.is_number or is_heading(word))]


def _is_mostly_moves(text: str) -> bool:
    return len(wrong_letters(text)) * 2 <= len(text)


def _is_attempt(text: str, steps: int) -> bool:
    if is_moves(text):
        return len(text) > 1 or steps == 1
    in_capitals = text.isupper() and len(text) >= steps and _is_mostly_moves(text)
    return in_capitals or (is_near_miss(text, steps) and not text.istitle())


def _is_wrong_keys(text: str, steps: int) -> bool:
    """Tells whether the text is as long as a string, like WASD, and no plain word, like Pets."""
    return len(text) == steps and not (text.istitle() and len(wrong_letters(text)) == steps)
