"""Catching a chicken that is chasing you.

Two chickens that each head for where the other stands can circle for ever. Worse, a chaser that
gets alongside may shadow every move from then on, too close for either to shoot: a dead end.
The way out is to plan for where the chase will take the enemy.

Below, `mine` and `theirs` are the two poses, with the hunter to move.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from fowlplay_protocol.duel import Fire, Move, Turn, TurnAction
from fowlplay_server.duel.computer.habits import Chaser
from fowlplay_server.duel.computer.poses import POSES, SQUARE, Reach, pose_of, reach
from fowlplay_server.duel import Game

LONGEST_PLAN = 16  # rounds
DOUBT_ROUNDS = 3  # for which it follows several guesses about the enemy at once


def plan_ambush(game: Game, chaser: Chaser, *, wary: bool) -> TurnAction | None:
    """The first action of the quickest way to a shot that will not be the duel's last.

    If `wary`, it takes fire on the way only if there is no other way.
    """
    chicken, enemy = game.chickens[game.turn], game.chickens[1 - game.turn]
    hunter, start = reach(type(chicken), game.shot), pose_of(chicken)
    first = _first_step(hunter, chaser, start, pose_of(enemy), unscathed=wary)
    if first is None:
        first = _first_step(hunter, chaser, start, pose_of(enemy))
    if first is None:
        return None
    if SQUARE[first] != chicken.square:
        return Move()
    if first != start:
        return Turn(POSES[first][1].word)
    return Fire() if hunter.misses_are_free else Move()  # a miss, or a move that goes nowhere


def dead_ends(game: Game, action: TurnAction, chasers: list[Chaser]) -> int:
    """Against how many of those chasers the action leads to a dead end."""
    after = game.copy()
    after.play(action)
    if after.result:
        return 0
    chicken, enemy = after.chickens[game.turn], after.chickens[1 - game.turn]
    hunter, mine, theirs = reach(type(chicken), game.shot), pose_of(chicken), pose_of(enemy)
    if after.quiet_turns == 0:  # it hit, and the plan promised no more than one further shot
        return sum(not _can_shoot_again(hunter, chaser, mine, theirs) for chaser in chasers)
    return _dead_ends(hunter, chasers, mine, theirs, DOUBT_ROUNDS)


def _dead_ends(hunter: Reach, chasers: list[Chaser], mine: int, theirs: int, rounds: int) -> int:
    """With the enemy to move. Chasers that reply alike cannot be told apart yet, so one next step
    has to do for them all."""
    by_reply = defaultdict(list)
    for chaser in chasers:
        by_reply[chaser.reply(theirs, SQUARE[mine])].append(chaser)
    total = 0
    for reply, alike in by_reply.items():
        if SQUARE[reply] in hunter.aim[mine] and all(
            _can_shoot_again(hunter, chaser, mine, reply) for chaser in alike
        ):
            continue
        certain = sum(_first_step(hunter, chaser, mine, reply) is None for chaser in alike)
        fewest = len(alike) if rounds and len(alike) > 1 else certain
        for step in hunter.steps(mine, SQUARE[reply]):
            if fewest > certain:
                fewest = min(fewest, _dead_ends(hunter, alike, step, reply, rounds - 1))
        total += fewest
    return total


@lru_cache(maxsize=20_000)
def _first_step(
    hunter: Reach, chaser: Chaser, mine: int, theirs: int, unscathed: bool = False
) -> int | None:
    for first, *poses in _shots(hunter, chaser, mine, theirs, unscathed):
        if _can_shoot_again(hunter, chaser, *poses):
            return first
    return None


@lru_cache(maxsize=20_000)
def _can_shoot_again(hunter: Reach, chaser: Chaser, mine: int, theirs: int) -> bool:
    """Just after a shot, with the enemy to move."""
    return any(_shots(hunter, chaser, mine, chaser.reply(theirs, SQUARE[mine])))


def _shots(
    hunter: Reach, chaser: Chaser, mine: int, theirs: int, unscathed: bool = False
) -> Iterator[tuple[int, int, int]]:
    """The shots to be had, soonest first: the first pose on the way, and both at the shot."""
    seen = set()
    frontier: list[tuple[int | None, int, int]] = [(None, mine, theirs)]
    for _ in range(LONGEST_PLAN):
        frontier, current = [], frontier
        for first, mine, theirs in current:
            if_i_stay = chaser.reply(theirs, SQUARE[mine])
            for step in hunter.steps(mine, SQUARE[theirs]):
                if unscathed and SQUARE[step] in chaser.reach.aim[theirs]:
                    continue
                stays = SQUARE[step] == SQUARE[mine]
                reply = if_i_stay if stays else chaser.reply(theirs, SQUARE[step])
                if (step, reply) not in seen:
                    seen.add((step, reply))
                    reached = (step if first is None else first, step, reply)
                    if SQUARE[reply] in hunter.aim[step]:
                        yield reached
                    frontier.append(reached)
