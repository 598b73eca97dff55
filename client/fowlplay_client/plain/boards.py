"""Both boards, and a party's scores, in ASCII."""

from collections import defaultdict

from fowlplay_client import DuelState, IslandState, PartyState
from fowlplay_protocol.common import Square
from fowlplay_protocol.narration import seat_name

SEAT_LETTERS = "AB"
_BEAKS = {"up": "^", "right": ">", "down": "v", "left": "<"}


def duel_board(state: DuelState, seat: int | None) -> str:
    """`A>` is seat 0 facing right, `o` an egg, and `*` is where the shot of `seat` would land."""
    marks = dict.fromkeys(state.eggs, "o")
    for letter, chicken in zip(SEAT_LETTERS, state.chickens, strict=True):
        if chicken:
            marks[chicken.row, chicken.col] = letter + _BEAKS[chicken.facing]
    if seat is not None and (mine := state.chickens[seat]):
        for square in mine.aim:
            marks[square] = marks.get(square, "") + "*"
    return _grid(state.size, marks, ".")


def island_board(state: IslandState) -> str:
    """An animal is its initial in lower case, and a crowd is its number."""
    crowds = defaultdict(list)
    for animal in state.animals:
        if animal.fate in (None, "starved"):
            crowds[animal.row, animal.col].append(animal.name)
    marks = {at: _initial(n[0]) if len(n) == 1 else str(len(n)) for at, n in crowds.items()}
    return _grid(state.size, marks | dict.fromkeys(state.cats, "C") | {state.bridge: "B"}, "-")


def scoreboard(state: PartyState) -> str:
    lines = ["Scores:"]
    for score in state.scores:
        gained = f" (+{score.gained})" * bool(score.gained)
        lines.append(f"{score.place:>3}. {seat_name(state, score.seat)}: {score.points}{gained}")
    return "\n".join(lines)


def _initial(name: str) -> str:
    return name[0].lower() if name[0].isascii() and name[0].isalpha() else "@"


def _grid(size: int, marks: dict[Square, str], empty: str) -> str:
    lines = ["    " + "".join(f"{col:<3}" for col in range(size))]
    for row in range(size):
        cells = "".join(f"{marks.get((row, col), empty):<3}" for col in range(size))
        lines.append(f"{row:>2}  {cells}")
    return "\n".join(line.rstrip() for line in lines)
