"""How many turns a chicken needs to line up a shot.

Distance in squares is no guide. Two-square strides from opposite corners never share a row or a
column until an edge cuts one short, so the way to a target often leads away from it first.
"""

from collections import defaultdict, deque
from functools import cache
from itertools import product

from fowlplay_protocol.common import Square
from fowlplay_protocol.duel import Shot
from fowlplay_server.duel import Board, Chicken, Direction

Pose = tuple[Square, Direction]

_SQUARES = [(row, column) for row in range(Board.size) for column in range(Board.size)]
_POSES: list[Pose] = list(product(_SQUARES, Direction))
_NUMBER = {pose: number for number, pose in enumerate(_POSES)}
NO_ROUTE = 255


def turns_to_line_up(chicken: Chicken, target: Square, shot: Shot) -> int:
    """The fewest moves and turns until its shot covers `target`, if the target stays put."""
    return _distances(type(chicken), target, shot)[_NUMBER[chicken.square, chicken.facing]]


@cache  # 400 bytes for each breed, square and kind of shot
def _distances(breed: type[Chicken], target: Square, shot: Shot) -> bytes:
    """Searches breadth first, backwards from every pose that can hit the target."""
    arrivals = defaultdict(list)
    for number, path in enumerate(_strides(breed)):
        if target in path:
            path = path[: path.index(target)]
        if path:
            arrivals[_NUMBER[path[-1], _POSES[number][1]]].append(number)

    distances = bytearray([NO_ROUTE]) * len(_POSES)
    queue = deque(number for number, aim in enumerate(_aims(breed, shot)) if target in aim)
    for number in queue:
        distances[number] = 0
    while queue:
        number = queue.popleft()
        facing_up = number - number % 4  # the four poses of a square are numbered in a row
        for earlier in (*arrivals[number], *range(facing_up, facing_up + 4)):
            if distances[earlier] == NO_ROUTE:
                distances[earlier] = distances[number] + 1
                queue.append(earlier)
    return bytes(distances)


@cache
def _strides(breed: type[Chicken]) -> list[list[Square]]:
    """For each pose, the squares of one move on an empty board, from its start to its end."""
    paths = []
    for square, facing in _POSES:
        chicken = breed(*square, facing)
        chicken.advance()
        path = [square]
        while path[-1] != chicken.square:
            path.append(facing.step(path[-1]))
        paths.append(path)
    return paths


@cache
def _aims(breed: type[Chicken], shot: Shot) -> list[list[Square]]:
    return [breed(*square, facing).aim(shot) for square, facing in _POSES]
