"""Who can force the next hit, when two plain chickens play classic rules.

Such a line can be eleven turns long, which a hurried search would miss. But few positions have
one, so working backwards from the shots finds them all in a moment.
"""

from collections.abc import Set
from functools import cache

from fowlplay_protocol.duel import Shot
from fowlplay_server.duel.computer.packed import FIRE, Position
from fowlplay_server.duel.computer.poses import POSES, SQUARE, pose_at, reach
from fowlplay_server.duel import Chicken, Direction, Game

Poses = tuple[int, int]  # the side to move's first


class ForcedHits:
    def __init__(self, shot: Shot) -> None:
        self._reach = plain = reach(Chicken, shot)
        # The poses that one turn might have come from: turning on the spot, or a stride.
        self._before = [set(range(pose & ~3, (pose & ~3) + 4)) for pose in range(len(POSES))]
        for pose, path in enumerate(plain.paths):
            for ahead in path:
                self._before[ahead].add(pose)

        self._won: dict[Poses, int] = {}  # in how many turns the side to move lands a hit
        self._lost: dict[Poses, int] = {}  # in how many it takes one
        won = {
            (pose, pose_at(*square, facing))
            for pose, aim in enumerate(plain.aim)
            for square in aim
            for facing in Direction
        }
        turns = 1
        while won:
            self._won |= dict.fromkeys(won, turns)
            lost = {poses for poses in self._earlier(won) if self._has_no_escape(*poses)}
            self._lost |= dict.fromkeys(lost, turns + 1)
            won = {
                (mine, theirs)
                for mine, theirs in self._earlier(lost)
                if any((theirs, step) in lost for step in plain.steps(mine, SQUARE[theirs]))
            }
            turns += 2

    def can_force(self, mine: int, theirs: int) -> bool:
        return (mine, theirs) in self._won

    def sound(self, position: Position, options: dict[int, Position]) -> dict[int, Position]:
        """The options that force a hit soonest, or else allow none, or else all of them."""
        turns = self._won.get((position[0], position[2]))
        if turns == 1:
            return {FIRE: options[FIRE]}
        if turns:
            return {a: to for a, to in options.items() if self._lost.get(to[:3:2]) == turns - 1}
        return {a: to for a, to in options.items() if to[:3:2] not in self._won} or options

    def _earlier(self, positions: Set[Poses]) -> set[Poses]:
        """The positions not yet won that might come a turn before those."""
        return {
            (before, mine)
            for mine, theirs in positions
            for before in self._before[theirs]
            if before >> 2 != mine >> 2
        } - self._won.keys()

    def _has_no_escape(self, mine: int, theirs: int) -> bool:
        return (theirs, mine) in self._won and all(
            (theirs, step) in self._won for step in self._reach.steps(mine, SQUARE[theirs])
        )


def forced_hits(game: Game) -> ForcedHits | None:
    """The table for that game, if it is one that is solved."""
    solved = game.rules == "classic" and all(type(c) is Chicken for c in game.chickens)
    return _table(game.shot) if solved else None


_table = cache(ForcedHits)
