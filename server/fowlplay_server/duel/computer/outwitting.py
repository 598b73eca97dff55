"""Hard's ambush: one in which it takes no fire.

Against the best replies no ambush ever works, so the search never finds one. But an enemy with a
habit has only one reply, and a plan against it can look much further ahead. It has to: the way to
catch a blunt chaser can take sixteen rounds, and is gone unless it is begun in the first four.
"""

from collections.abc import Callable

from fowlplay_server.duel.computer.forced import ForcedHits, Poses
from fowlplay_server.duel.computer.habits import Chaser, Sitter
from fowlplay_server.duel.computer.packed import Position
from fowlplay_server.duel.computer.poses import SQUARE, Reach

LONGEST_PLAN = 22  # rounds
SLACK = 3  # rounds past the quickest plan, after which the others count as none


def rounds_to_ambush(
    hunter: Reach,
    enemy: Chaser | Sitter,
    options: dict[int, Position],
    forced: ForcedHits | None,
    late: Callable[[], bool],
) -> dict[int, int]:
    """For the options that lead to a clean shot at that enemy, how many rounds it takes."""
    rounds: dict[int, int] = {}
    # One search serves all the options: a pair of poses carries a bit for each that reaches it.
    frontier: dict[Poses, int] = {}
    for action, (theirs, _, mine, *_) in options.items():
        frontier[theirs, mine] = frontier.get((theirs, mine), 0) | 1 << action
    seen, open_options = frontier.copy(), -1
    for number in range(LONGEST_PLAN):
        if late() or (rounds and number > min(rounds.values()) + SLACK):
            break
        frontier, current = {}, frontier
        for (theirs, mine), firsts in current.items():
            firsts &= open_options
            if not firsts or SQUARE[mine] in enemy.reach.aim[theirs]:
                continue
            if forced and forced.can_force(theirs, mine):
                continue
            reply = enemy.reply(theirs, SQUARE[mine])
            if SQUARE[reply] in hunter.aim[mine]:
                rounds |= {action: number for action in options if firsts >> action & 1}
                open_options &= ~firsts
                continue
            if isinstance(enemy, Sitter) and enemy.threatens(theirs, SQUARE[mine]):
                continue
            for step in hunter.steps(mine, SQUARE[reply]):
                poses = reply, step
                if new := firsts & ~seen.get(poses, 0):
                    seen[poses] = seen.get(poses, 0) | new
                    frontier[poses] = frontier.get(poses, 0) | new
    return rounds
