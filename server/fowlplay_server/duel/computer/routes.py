"""How many turns a chicken needs to line up a shot.

Distance in squares is no guide. Two-square strides from opposite corners never share a row or a
column until an edge cuts one short, so the way to a target often leads away from it first.
"""

from collections import defaultdict, deque
from functools import lru_cache

from fowlplay_protocol.common import Square
from fowlplay_protocol.duel import Shot
from fowlplay_server.duel.computer.poses import POSES, SQUARE, Reach, pose_of, reach, turned
from fowlplay_server.duel import Chicken, Direction

NO_ROUTE = 255


def turns_to_line_up(
    chicken: Chicken, target: Square, shot: Shot, avoid: tuple[Square, ...] = ()
) -> int:
    """The fewest moves and turns until its shot covers `target`, if the target stays put.

    It does not stop on a square in `avoid`. `NO_ROUTE` means never.
    """
    return _distances(reach(type(chicken), shot), target, avoid)[pose_of(chicken)]


@lru_cache(maxsize=4_000)  # of 400 bytes each
def _distances(hunter: Reach, target: Square, avoid: tuple[Square, ...]) -> bytes:
    """Searches breadth first, backwards from every pose that can hit the target."""
    arrivals = defaultdict(list)
    for pose in range(len(POSES)):
        arrivals[hunter.move(pose, target)].append(pose)

    distances = bytearray([NO_ROUTE]) * len(POSES)
    queue = deque(pose for pose, aim in enumerate(hunter.aim) if target in aim)
    for pose in queue:
        distances[pose] = 0
    while queue:
        pose = queue.popleft()
        if SQUARE[pose] in avoid:
            continue
        for earlier in arrivals[pose] + [turned(pose, facing) for facing in Direction]:
            if distances[earlier] == NO_ROUTE:
                distances[earlier] = distances[pose] + 1
                queue.append(earlier)
    return bytes(distances)
