"""Guessing from its latest turns how the enemy chases."""

from collections.abc import Callable
from dataclasses import dataclass

from fowlplay_protocol.common import Square
from fowlplay_server.duel.computer.poses import POSES, SQUARE, Reach, pose_at, reach, turned
from fowlplay_server.duel import Direction, Game

Habit = Callable[[int, int], bool]
"""Given the gaps in rows and in columns, whether a chaser closes the one in rows."""

HABITS: tuple[Habit, ...] = (
    lambda rows, columns: rows > columns,  # the larger gap first
    lambda rows, columns: rows >= columns,
    lambda rows, columns: rows > 0,  # onto the same row first, or the same column
    lambda rows, columns: columns == 0,
    lambda rows, columns: rows > 1 or columns == 0,  # the same, but one off is near enough
    lambda rows, columns: columns <= 1 and rows > 0,
    lambda rows, columns: 0 < rows <= columns or columns == 0,  # the smaller gap first
    lambda rows, columns: 0 < rows < columns or columns == 0,
)


@dataclass(frozen=True)
class Chaser:
    reach: Reach
    habit: Habit

    def reply(self, pose: int, prey: Square) -> int:
        """Its pose after its turn."""
        if prey in self.reach.aim[pose]:
            return pose  # it stands and fires
        (row, column), facing = POSES[pose]
        down, right = prey[0] - row, prey[1] - column
        if self.habit(abs(down), abs(right)):
            heading = Direction.DOWN if down > 0 else Direction.UP
        else:
            heading = Direction.RIGHT if right > 0 else Direction.LEFT
        return self.reach.move(pose, prey) if heading == facing else turned(pose, heading)


@dataclass(frozen=True)
class Sitter:
    """Stays where it is, but may face any way by the time that its prey has."""

    reach: Reach

    def threatens(self, pose: int, prey: Square) -> bool:
        return any(prey in self.reach.aim[turned(pose, facing)] for facing in Direction)

    def reply(self, pose: int, prey: Square) -> int:
        return pose


def enemy_sits(game: Game) -> bool:
    """Whether it has kept to one square for its latest turns."""
    return len({step[:2] for step in game.trail[-1:-8:-2]}) == 1


def guess_chasers(game: Game, *, suspicious: bool = False) -> list[Chaser]:
    """The chasers that best explain the enemy's turns. None, if it has not been chasing lately.

    Until there are three turns to go by, it takes a `suspicious` mind to see a chase.
    """
    trail = [pose_at(*step) for step in reversed(game.trail)]
    turns = list(zip(trail[2::2], trail[1::2], trail[::2], strict=False))  # the latest first
    enemy = reach(type(game.chickens[1 - game.turn]), game.shot)
    explained = {
        chaser: [chaser.reply(before, SQUARE[mine]) == after for before, mine, after in turns]
        for chaser in (Chaser(enemy, habit) for habit in HABITS)
    }
    enough = min(3, len(turns)) if suspicious else 3
    most = max(map(sum, explained.values()))
    return [
        chaser
        for chaser, matches in explained.items()
        if sum(matches) == most and sum(matches[:4]) >= enough
    ]
