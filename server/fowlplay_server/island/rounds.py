"""Generates islands that are good to watch, for users' programs.

Random moves make poor viewing: they jitter on the spot and hardly ever find the bridge. So each
animal's fate and its tick are drawn first, and its route is then laid backwards from that end.
"""

import random
from typing import get_args

from fowlplay_protocol.common import Square
from fowlplay_protocol.island import FARM_ANIMALS, MOVE_LETTERS, Fate
from fowlplay_protocol.island_layout import SIZES, on_board
from fowlplay_server.island.board import EMPTY, Board, random_cats
from fowlplay_server.island.squares import distance, neighbour
from fowlplay_server.island.walk import Island

_STEPS = 16
_FIRST_FATE_TICK = 4  # spectators get a moment to find the animals
_FATES: tuple[Fate, ...] = get_args(Fate)
_OPPOSITE = {"U": "D", "D": "U", "L": "R", "R": "L"}

# How much likelier a route is to keep straight on, and to make headway, than to do otherwise.
_STRAIGHT_ON = 2
_HEADWAY = 6


def generate_round(rng: random.Random) -> Island:
    """Returns a new island of 6 to 10 animals, on which all four fates will occur."""
    size = rng.choice(SIZES)
    island = Island(size, cats=random_cats(size, rng), steps=_STEPS)
    count = rng.randint(6, 10)
    fates = [*_FATES, *rng.sample(_FATES * 2, count - len(_FATES))]
    rng.shuffle(fates)
    ticks = rng.sample(range(_FIRST_FATE_TICK, _STEPS), count)  # no two on the same tick
    names = rng.sample(list(FARM_ANIMALS), count)
    for name, fate, tick in zip(names, fates, ticks, strict=True):
        _add_animal(island, name, fate, _STEPS if fate == "starved" else tick, rng)
    return island


def _add_animal(island: Island, name: str, fate: Fate, tick: int, rng: random.Random) -> None:
    taken = {walker.start for walker in island.walkers}
    while True:  # this ends soon: few routes get stuck, and two cats cannot enclose a square
        route = _route_to(_end_for(fate, island.board, rng), tick, island.board, rng)
        if route is not None and route[0] not in taken:
            break
    start, moves = route
    while len(moves) < _STEPS:  # never walked, but they must not stand out
        onward = MOVE_LETTERS.replace(_OPPOSITE[moves[-1]], "") + moves[-1] * _STRAIGHT_ON
        moves += rng.choice(onward)
    island.add(name, *start, moves)


def _end_for(fate: Fate, board: Board, rng: random.Random) -> Square:
    """Picks a square on which a route ends in `fate`. For drowning it is just off the shore."""
    match fate:
        case "escaped":
            return board.bridge
        case "eaten":
            return rng.choice(board.cats)
        case "drowned":
            along, water = rng.randrange(board.size), rng.choice((-1, board.size))
            return rng.choice(((along, water), (water, along)))
        case "starved":
            squares = ((r, c) for r in range(board.size) for c in range(board.size))
            return rng.choice([square for square in squares if _is_safe(square, board)])


def _route_to(
    end: Square, length: int, board: Board, rng: random.Random
) -> tuple[Square, str] | None:
    """Returns a start and moves to `end` that use no square twice, or None if it gets stuck."""
    here, moves, visited = end, "", {end}
    for _ in range(length):
        weights: dict[str, int] = {}
        for move in MOVE_LETTERS:
            before = neighbour(here, _OPPOSITE[move])
            if before not in visited and _is_safe(before, board):
                straight = _STRAIGHT_ON if moves.startswith(move) else 1
                headway = _HEADWAY if distance(before, end) > distance(here, end) else 1
                weights[move] = straight * headway
        if not weights:
            return None
        [move] = rng.choices(list(weights), list(weights.values()))
        here, moves = neighbour(here, _OPPOSITE[move]), move + moves
        visited.add(here)
    return here, moves


def _is_safe(square: Square, board: Board) -> bool:
    return on_board(square, board.size) and board.get_board_cell(*square) == EMPTY
