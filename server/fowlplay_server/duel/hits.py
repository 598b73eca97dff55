"""Adds to a turn's events how its hit came about: by a splash, or along a fuse.

The rules leave that out, since the computer plays thousands of hits for each one that is shown.
"""

from collections.abc import Set
from math import dist

from msgspec.structs import replace

from fowlplay_protocol.common import Square
from fowlplay_protocol.events import Burned, Event, Fired, Pushed
from fowlplay_server.duel import Game


class HitExplainer:
    """It remembers who laid each egg, but not through a restart."""

    __slots__ = ("_laid",)

    def __init__(self) -> None:
        self._laid = [0, 0]  # by seat, a bit for each square

    def explain(self, events: list[Event], game: Game, eggs_before: Set[Square]) -> None:
        """Changes the events of the turn that has just been played."""
        shooter, victim = game.enemy, game.mover
        pushes = [event for event in events if isinstance(event, Pushed)]
        stood_at = pushes[0].start if pushes else victim.square
        burn = next((event for event in events if isinstance(event, Burned)), None)
        for at, event in enumerate(events):
            if isinstance(event, Fired) and event.hit:
                struck = burn.struck if burn else stood_at
                if shooter.splashes and struck not in shooter.pattern(game.shot):
                    eggs = (egg for egg in shooter.line(game.shot) if egg in eggs_before)
                    splash = next((egg for egg in eggs if dist(egg, struck) == 1), None)
                    events[at] = replace(event, splash=splash)
            elif isinstance(event, Burned) and event.struck != stood_at:
                path = _path(event.squares, stood_at)
                is_joined = any(self._laid[1 - event.seat] & _bit(egg) for egg in path)
                events[at] = replace(event, path=path, joined=is_joined)
        seat = pushes[0].seat if pushes else shooter.seat
        for egg in game.board.eggs - eggs_before:
            self._laid[seat] |= _bit(egg)
            self._laid[1 - seat] &= ~_bit(egg)


def _path(fuse: list[Square], chicken: Square) -> tuple[Square, ...]:
    """Returns the shortest way along a fuse to a chicken, given its eggs, the nearest first."""
    way = [chicken]
    while step := next((egg for egg in fuse if dist(egg, way[-1]) == 1), None):
        way.append(step)
        fuse = fuse[: fuse.index(step)]
    return tuple(way[:0:-1])


def _bit(square: Square) -> int:
    return 1 << 10 * square[0] + square[1]
