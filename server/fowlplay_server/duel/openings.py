"""Random openings, which keep deterministic players from repeating one game."""

from collections.abc import Sequence
from contextlib import suppress
from random import Random

from fowlplay_protocol.duel import Move, Turn, TurnAction
from fowlplay_protocol.programs import Crashed
from fowlplay_server.duel import BREEDS, Chicken, Direction, Game
from fowlplay_server.duel.breeds import RationUsed

ROUNDS = range(5, 10)
MIN_GAP = 6  # squares, in rows plus columns
_MOST_TRIES = 10_000


def opening(games: Sequence[Game], rng: Random) -> tuple[TurnAction, ...]:
    """Returns random moves and turns that give nobody an advantage in any of these new games.

    Afterwards nobody has lost a hit point or a special, both have just moved, and both have room.
    """
    length = 2 * rng.choice(ROUNDS)  # drawn once, or retries would favour short openings
    with suppress(Crashed, RationUsed), BREEDS.rationed():
        for _ in range(_MOST_TRIES):
            turns = _random_walk(games[0].copy(), length, rng)
            if turns and all(_is_harmless(game.copy(), turns) for game in games):
                return tuple(turns)
    return ()  # a user's breed may be unable to walk


def _random_walk(game: Game, length: int, rng: Random) -> list[TurnAction] | None:
    """Returns None if it gets stuck. A move follows each turn, so that idling costs nothing."""
    turns: list[TurnAction] = []
    for ply in range(length):
        chicken = game.mover
        ways = [way for way in Direction if game.board.is_free(way.step(chicken.square))]
        if ply >= length - 2 or (ply >= 2 and turns[-2] != Move()):
            ways = [way for way in ways if way == chicken.facing]
        if not ways:
            return None
        way = rng.choice(ways)
        turns.append(Move() if way == chicken.facing else Turn(way.word))
        game.play(turns[-1])
    return turns


def _is_harmless(game: Game, turns: Sequence[TurnAction]) -> bool:
    for action in turns:
        chicken = game.mover
        start = chicken.square
        if action not in game.legal_actions():
            return False
        game.play(action)
        if action == Move() and chicken.square == start:
            return False
    first, second = game.chickens
    gap = sum(abs(a - b) for a, b in zip(first.square, second.square, strict=True))
    return gap >= MIN_GAP and _has_room(first) and _has_room(second)


def _has_room(chicken: Chicken) -> bool:
    """Returns whether it is unhurt and can move two squares in at least two directions."""
    board, square = chicken.board, chicken.square
    ways = sum(all(board.is_free(way.step(square, n)) for n in (1, 2)) for way in Direction)
    return ways >= 2 and chicken.hp == chicken.max_hp
