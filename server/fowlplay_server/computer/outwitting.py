"""Playing the enemy that it has watched, where the search plays a perfect one.

Against the best replies no ambush ever works. But an enemy with a habit does not give the best
replies, and with only one reply to follow, a plan can look much further ahead.
"""

from collections.abc import Callable
from heapq import nlargest

from fowlplay_server.computer.forced import ForcedHits
from fowlplay_server.computer.habits import Chaser
from fowlplay_server.computer.packed import FIRE, MOVE, Position
from fowlplay_server.computer.poses import SQUARE
from fowlplay_server.computer.search import Search

ROUNDS = 16
PLANS = 60  # followed at once, for each first action
LATER = 0.93  # what a gain is worth a round later
KNOCKOUT = 10.0  # hit points


def prospects(
    search: Search,
    options: dict[int, Position],
    chaser: Chaser,
    forced: ForcedHits | None,
    late: Callable[[], bool],
) -> dict[int, float]:
    """For each option, the hit points that it stands to gain if the enemy keeps its habit."""
    lead = _lead(search.game.start)
    # A plan is a position with the enemy to move, the gain so far, and the lead last counted.
    plans = {action: {after: (0.0, lead)} for action, after in options.items()}
    ended = dict.fromkeys(options, -2 * KNOCKOUT)
    best = dict.fromkeys(options, 0.0)
    for number in range(ROUNDS):
        for action, current in plans.items():
            following: dict[Position, tuple[float, float]] = {}
            standing = ended[action]
            for position, (gain, lead) in current.items():
                over = search.is_over(position)
                if not over:
                    position = _reply(search, chaser, position)
                now = -_lead(position) if over else _lead(position)
                gain += LATER**number * (now - lead)
                standing = max(standing, gain)
                if over or search.is_over(position):
                    ended[action] = max(ended[action], gain)
                    continue
                steps = search.options(position)
                for after in (forced.sound(position, steps) if forced else steps).values():
                    if after not in following or following[after][0] < gain:
                        following[after] = gain, now
            best[action] = standing
            plans[action] = dict(nlargest(PLANS, following.items(), key=_promise))
        if late():
            break
    return best


def _promise(plan: tuple[Position, tuple[float, float]]) -> float:
    position, (gain, lead) = plan
    return gain - _lead(position) - lead


def _lead(position: Position) -> float:
    body, enemy = position[1], position[3]
    return body.worth - enemy.worth + KNOCKOUT * ((not enemy.hp) - (not body.hp))


def _reply(search: Search, chaser: Chaser, position: Position) -> Position:
    pose, prey = position[0], SQUARE[position[2]]
    facing = chaser.reply(pose, prey) & 3
    if prey in chaser.reach.aim[pose] and FIRE in position[1].actions:
        action = FIRE
    else:
        action = MOVE if facing == pose & 3 else facing
    after = search.game.after(position, action)
    assert after is not None
    return after
