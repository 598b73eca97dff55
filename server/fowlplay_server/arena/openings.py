"""The first few turns of a game, played at random so that no two games need be alike."""

from collections.abc import Sequence
from random import Random

from fowlplay_protocol.duel import Move, Turn, TurnAction
from fowlplay_server.duel import Chicken, Direction, Game

ROUNDS = range(3, 8)
LEAST_GAP = 6  # squares, in rows plus columns


def opening(games: Sequence[Game], dice: Random) -> tuple[TurnAction, ...]:
    """Moves and turns that decide nothing in any of these new games.

    Nobody has lost a hit point or a special, both have just moved, and both have room.
    """
    while True:
        rounds = dice.choice(ROUNDS)
        walks = _walk(rounds, dice), _walk(rounds, dice)
        turns = tuple(turn for both in zip(*walks, strict=True) for turn in both)
        if all(_is_harmless(game.copy(), turns) for game in games):
            return turns


def _walk(length: int, dice: Random) -> list[TurnAction]:
    """Each change of direction is followed by a move, so no turn is paid for as idle."""
    walk: list[TurnAction] = []
    while len(walk) < length:
        if length - len(walk) > 1 and dice.random() < 0.5:
            walk.append(Turn(dice.choice(list(Direction)).word))
        walk.append(Move())
    return walk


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
