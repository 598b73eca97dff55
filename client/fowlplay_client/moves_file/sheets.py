"""Removes a spreadsheet's other columns, such as notes, before its rows are read."""

import csv
from collections.abc import Sequence

from fowlplay_client.moves_file.labels import Names
from fowlplay_client.moves_file.titles import is_near_miss, is_title, names_across
from fowlplay_client.moves_file.words import split_words

_DELIMITERS = "\t;,"


def without_other_columns(lines: Sequence[str], names: Names, steps: int) -> Sequence[str]:
    """Drops the columns that have a header, but no name and nothing like moves in any cell.

    Only from a sheet that names every animal: there, losing a column cannot shift anybody's moves.
    """
    top = next((at for at, line in enumerate(lines) if set(line) & set(_DELIMITERS)), None)
    if top is None:
        return lines
    delimiter = max(_DELIMITERS, key=lines[top].count)
    try:
        rows = [next(csv.reader([line], delimiter=delimiter), []) for line in lines[top:]]
    except csv.Error:
        return lines
    named = {_animal_in(cell, names) for row in rows for cell in row} - {None}
    if len(named) < len(names):
        return lines
    others = {at for at, cell in enumerate(rows[0]) if cell.strip()}
    for row in rows:
        others -= {at for at, cell in enumerate(row) if _matters(cell, names, steps)}
    header = split_words(lines[top], top + 1)
    if not others or not (
        names_across(header, names, steps, trust_doubtful=True) or is_title(header, names, steps)
    ):
        return lines
    kept = ((cell for at, cell in enumerate(row) if at not in others) for row in rows)
    return [*lines[:top], *map(delimiter.join, kept)]


def _animal_in(cell: str, names: Names) -> int | None:
    words = split_words(cell)
    label = names.label_at(words, 0) if words else None
    return label.animal if label and len(label.words) == len(words) else None


def _matters(cell: str, names: Names, steps: int) -> bool:
    letters = "".join(word.text for word in split_words(cell))
    like_moves = is_near_miss(letters, steps) or is_near_miss(letters, len(letters))
    return like_moves or _animal_in(cell, names) is not None
