"""The numbered puzzles, which `python -m tests.puzzles.make` writes to `puzzles.jsonl`.

A line holds the turns, the solver's chicken, the rival's, and the eggs as a hexadecimal bit set.
"""

from functools import cache
from importlib.resources import files
from itertools import count as count_from
from itertools import product
from math import gcd

import msgspec

from fowlplay_server.duel import Board, SavedGame
from fowlplay_server.duel_rules.saved import SavedChicken

FILE = files(__package__) / "puzzles.jsonl"
_SQUARES = list(product(range(Board.size), range(Board.size)))


@cache
def _lines() -> list[bytes]:
    return FILE.read_bytes().splitlines()


def count() -> int:
    return len(_lines())


def puzzle(number: int) -> tuple[SavedGame, int]:
    """Returns a puzzle's position, in which seat 0 is to move, and the turns that it allows."""
    if not 1 <= number <= count():
        raise ValueError(f"There is no puzzle {number}: they go from 1 to {count()}.")
    turns, *chickens, eggs = msgspec.json.decode(_lines()[number - 1])
    mine, theirs = (
        SavedChicken(**dict(zip(SavedChicken.__struct_fields__, values, strict=False)))
        for values in chickens
    )
    squares = tuple(at for bit, at in enumerate(_SQUARES) if int(eggs, 16) >> bit & 1)
    saved = SavedGame(
        chickens=(mine, theirs), rules="fuse", shot="lane", numbers="fuse", eggs=squares
    )
    return saved, turns


def line_for(saved: SavedGame, turns: int) -> bytes:
    eggs = sum(1 << _SQUARES.index(egg) for egg in saved.eggs)
    chickens = map(msgspec.structs.astuple, saved.chickens)
    return msgspec.json.encode([turns, *chickens, f"{eggs:x}"]) + b"\n"


def daily(day: int) -> int:
    """Returns the number of the puzzle for that many days since 1970.

    Steps of the golden ratio mix easy and hard in every week, and a step that shares no factor
    with the count visits every puzzle before any comes again.
    """
    step = next(n for n in count_from(round(0.382 * count())) if gcd(n, count()) == 1)
    return day * step % count() + 1
