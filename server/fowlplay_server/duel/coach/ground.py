"""Counting the free squares among eggs."""

from fowlplay_protocol.common import Square
from fowlplay_server.duel import Direction, Game


def within_reach(game: Game, seat: int) -> set[Square]:
    front, seen = {game.chickens[seat].square}, set[Square]()
    while front := _around(game, front) - seen:
        seen |= front
    return seen


def parted(game: Game) -> bool:
    """Whether eggs lie between the two, so that each has only its own ground left."""
    return game.board.takes_eggs and not within_reach(game, 0) & within_reach(game, 1)


def reached_first(game: Game, seat: int) -> int:
    """How many squares it is nearer to than its enemy is."""
    mine, theirs = {game.chickens[seat].square}, {game.chickens[1 - seat].square}
    seen, count = set[Square](), 0
    while mine:
        mine, theirs = _around(game, mine) - seen, _around(game, theirs) - seen
        seen |= mine | theirs
        count += len(mine - theirs)
    return count


def _around(game: Game, squares: set[Square]) -> set[Square]:
    steps = {way.step(square) for square in squares for way in Direction}
    return set(filter(game.board.is_free, steps))
