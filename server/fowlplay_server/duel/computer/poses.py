"""Where each breed can step and shoot from every pose, tabled from the real classes.

A pose is a square and a facing as one number: the four poses of a square are numbered in a row.
"""

from functools import cache

from fowlplay_protocol.common import Square
from fowlplay_protocol.duel import Shot
from fowlplay_server.duel import Board, Chicken, Direction

POSES = [
    ((row, column), facing)
    for row in range(Board.size)
    for column in range(Board.size)
    for facing in Direction
]
SQUARE = [square for square, _ in POSES]


def pose_at(row: int, column: int, facing: int) -> int:
    return (row * Board.size + column) * 4 + facing - 1


def pose_of(chicken: Chicken) -> int:
    return pose_at(*chicken.square, chicken.facing)


def turned(pose: int, facing: int) -> int:
    return pose - pose % 4 + facing - 1


class Reach:
    def __init__(self, breed: type[Chicken], shot: Shot) -> None:
        self.aim: list[list[Square]] = []
        self.paths: list[list[int]] = []  # the poses that a move passes through, if not blocked
        for square, facing in POSES:
            chicken = breed(*square, facing)
            self.aim.append(chicken.aim(shot))
            chicken.advance()
            path = []
            while square != chicken.square:
                square = facing.step(square)
                path.append(pose_at(*square, facing))
            self.paths.append(path)

        chicken = breed()
        chicken.shoot(Chicken(*SQUARE[-1]), shot)
        self.misses_are_free = bool(chicken.aim(shot))  # not if it then has to reload

    def move(self, pose: int, enemy: Square) -> int:
        for ahead in self.paths[pose]:
            if SQUARE[ahead] == enemy:
                break
            pose = ahead
        return pose

    def steps(self, pose: int, enemy: Square) -> list[int]:
        """The poses that one turn can lead to. Firing at nothing is a way to stay as it is."""
        facing_up = pose - pose % 4
        turns = [p for p in range(facing_up, facing_up + 4) if p != pose or self.misses_are_free]
        return [self.move(pose, enemy), *turns]


@cache
def reach(breed: type[Chicken], shot: Shot) -> Reach:
    return Reach(breed, shot)
