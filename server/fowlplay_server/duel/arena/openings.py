"""The first few turns of a game, played at random so that no two games need be alike."""

from collections.abc import Sequence
from random import Random

from fowlplay_protocol.duel import Move, Turn, TurnAction
from fowlplay_server.duel import Chicken, Direction, Game

ROUNDS = range(5, 10)
LEAST_GAP = 6  # squares, in rows plus columns


def opening(games: Sequence[Game], dice: Random) -> tuple[TurnAction, ...]:
    """Moves and turns that decide nothing in any of these new games.

    Nobody has lost a hit point or a special, both have just moved, and both have room.
    """
    length = 2 * dice.choice(ROUNDS)  # first, or short openings, which fail less, would abound
    while True:
        turns = _stroll(games[0].copy(), length, dice)
        if turns and all(_is_harmless(game.copy(), turns) for game in games):
            return tuple(turns)


def _stroll(game: Game, length: int, dice: Random) -> list[TurnAction] | None:
    """A move follows each change of direction, so that no turn is paid for as idle."""
    turns: list[TurnAction] = []
    for ply in range(length):
        chicken = game.chickens[game.turn]
        ways = [way for way in Direction if game.board.is_free(way.step(chicken.square))]
        if ply >= length - 2 or (ply >= 2 and turns[-2] != Move()):
            ways = [way for way in ways if way == chicken.facing]
        if not ways:
            return None
        way = dice.choice(ways)
        turns.append(Move() if way == chicken.facing else Turn(way.word))
        game.play(turns[-1])
    return turns


def _is_harmless(game: Game, turns: Sequence[TurnAction]) -> bool:
    for action in turns:
        chicken = game.chickens[game.turn]
        start = chicken.square
        if action not in game.legal_actions():
            return False
        game.play(action)
        if action == Move() and chicken.square == start:
            return False
    first, second = game.chickens
    gap = sum(abs(a - b) for a, b in zip(first.square, second.square, strict=True))
    return gap >= LEAST_GAP and _has_room(first) and _has_room(second)


def _has_room(chicken: Chicken) -> bool:
    """Whether it is unhurt and can stride off at least two ways."""
    board, square = chicken.board, chicken.square
    ways = sum(all(board.is_free(way.step(square, n)) for n in (1, 2)) for way in Direction)
    return ways >= 2 and chicken.hp == chicken.max_hp
