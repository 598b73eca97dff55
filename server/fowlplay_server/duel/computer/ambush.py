"""Plans how easy and normal catch an enemy that is chasing them.

Two chickens that each head for where the other stands can circle for ever. Worse, a chaser that
gets alongside may shadow every move from then on, too close for either to shoot: a dead end.
The way out is to plan for where the chase will take the enemy.

Below, `mine` and `theirs` are the two placements, and `table` is the computer's own.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from fowlplay_protocol.duel import Fire, Move, Turn, TurnAction
from fowlplay_server.duel import Game
from fowlplay_server.duel.computer.move_table import (
    PLACEMENTS,
    SQUARE,
    MoveTable,
    move_table,
    placement_of,
)
from fowlplay_server.duel.computer.opponent_model import OpponentModel

MAX_PLAN_ROUNDS = 16
MULTI_MODEL_ROUNDS = 3  # how long it plans against several opponent models at once

Models = list[OpponentModel]


def plan_ambush(game: Game, chaser: OpponentModel, *, avoid_fire: bool) -> TurnAction | None:
    """Returns the first action of the quickest way to a shot after which another is possible.

    If `avoid_fire`, it prefers a way on which the enemy cannot shoot at it.
    """
    table, start = move_table(game.mover, game.shot), placement_of(game.mover)
    first = _first_step(table, chaser, start, placement_of(game.enemy), avoid_fire=avoid_fire)
    if first is None:
        first = _first_step(table, chaser, start, placement_of(game.enemy))
    if first is None:
        return None
    if SQUARE[first] != SQUARE[start]:
        return Move()
    if first != start:
        return Turn(PLACEMENTS[first][1].word)
    return Fire() if table.misses_are_free else Move()  # a miss, or a move that goes nowhere


def dead_ends(game: Game, action: TurnAction, chasers: Models) -> int:
    """Counts the models against which the action leads to a dead end."""
    after = game.after(action)
    if after.result:
        return 0
    table = move_table(game.mover, game.shot)
    mine, theirs = placement_of(after.enemy), placement_of(after.mover)
    if after.quiet_turns == 0:  # it has just hit, so check that it can hit again
        return sum(not _can_shoot_again(table, chaser, mine, theirs) for chaser in chasers)
    return _dead_ends(table, chasers, mine, theirs, MULTI_MODEL_ROUNDS)


def _dead_ends(table: MoveTable, chasers: Models, mine: int, theirs: int, rounds: int) -> int:
    """Counts dead ends with the enemy to move.

    Models that give the same reply cannot be told apart yet, so one step must work for them all.
    """
    by_reply = defaultdict(list)
    for chaser in chasers:
        by_reply[chaser.reply(theirs, SQUARE[mine])].append(chaser)
    total = 0
    for reply, alike in by_reply.items():
        if SQUARE[reply] in table.aim[mine] and all(
            _can_shoot_again(table, chaser, mine, reply) for chaser in alike
        ):
            continue
        certain = sum(_first_step(table, chaser, mine, reply) is None for chaser in alike)
        fewest = len(alike) if rounds and len(alike) > 1 else certain
        for step in table.successors(mine, SQUARE[reply]):
            if fewest > certain:
                fewest = min(fewest, _dead_ends(table, alike, step, reply, rounds - 1))
        total += fewest
    return total


@lru_cache(maxsize=20_000)
def _first_step(
    table: MoveTable, chaser: OpponentModel, mine: int, theirs: int, avoid_fire: bool = False
) -> int | None:
    shots = _shots(table, chaser, mine, theirs, avoid_fire)
    return next((first for first, *end in shots if _can_shoot_again(table, chaser, *end)), None)


@lru_cache(maxsize=20_000)
def _can_shoot_again(table: MoveTable, chaser: OpponentModel, mine: int, theirs: int) -> bool:
    """Returns whether another shot is possible after one, with the enemy to move."""
    return any(_shots(table, chaser, mine, chaser.reply(theirs, SQUARE[mine])))


def _shots(
    table: MoveTable, chaser: OpponentModel, mine: int, theirs: int, avoid_fire: bool = False
) -> Iterator[tuple[int, int, int]]:
    """Yields each possible shot, soonest first, as the first step and the two final placements."""
    seen = set()
    frontier: list[tuple[int | None, int, int]] = [(None, mine, theirs)]
    for _ in range(MAX_PLAN_ROUNDS):
        frontier, current = [], frontier
        for first, mine, theirs in current:
            if_i_stay = chaser.reply(theirs, SQUARE[mine])
            for step in table.successors(mine, SQUARE[theirs]):
                if avoid_fire and SQUARE[step] in chaser.table.aim[theirs]:
                    continue
                stays = SQUARE[step] == SQUARE[mine]
                reply = if_i_stay if stays else chaser.reply(theirs, SQUARE[step])
                if (step, reply) not in seen:
                    seen.add((step, reply))
                    reached = (step if first is None else first, step, reply)
                    if SQUARE[reply] in table.aim[step]:
                        yield reached
                    frontier.append(reached)
