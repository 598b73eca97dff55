"""Counts the turns that a chicken needs to line up a shot on a board without eggs.

Distance in squares is no guide. Two-square strides from opposite corners never share a row or a
column until an edge cuts one short, so the way to a target often leads away from it first.
"""

from collections import defaultdict
from functools import lru_cache

from fowlplay_protocol.common import Square
from fowlplay_protocol.duel import Shot, TurnAction
from fowlplay_server.duel import Chicken, Game
from fowlplay_server.duel.computer.move_table import (
    SQUARE,
    MoveTable,
    enemy_placements,
    move_table,
    placement_of,
    rotations,
)

NO_ROUTE = 255
STEP_COST = 0.1  # what one more turn on the way to a shot takes off a score


def turns_to_line_up(
    chicken: Chicken, target: Square, shot: Shot, avoid: tuple[Square, ...] = ()
) -> int:
    """Returns the fewest turns until its shot covers a target that stays put, or `NO_ROUTE`.

    The route does not stop on any square in `avoid`.
    """
    return _distances(move_table(chicken, shot), target, avoid)[placement_of(chicken)]


def route_lengths(game: Game) -> dict[TurnAction, int]:
    """Returns, for each legal action, the turns that it would still take to line up a shot."""
    chicken, enemy = game.mover, game.enemy
    avoid: tuple[Square, ...] = ()
    enemy_is_waiting = len(set(enemy_placements(game, 3))) == 1
    if enemy_is_waiting and enemy.square not in chicken.aim(game.shot):
        line_of_fire = tuple(enemy.aim(game.shot))
        if spare_rounds(game, line_of_fire) > 0:
            avoid = line_of_fire

    turns = {}
    for action in game.legal_actions():
        moved = game.after(action).chickens[game.turn]
        turns[action] = turns_to_line_up(moved, enemy.square, game.shot, avoid)
        if moved.square in avoid and moved.square != chicken.square:
            turns[action] = NO_ROUTE
    return turns


def spare_rounds(game: Game, avoid: tuple[Square, ...] = ()) -> int:
    """Returns how many rounds the mover can waste and still line up before the round limit."""
    rounds = NO_ROUTE if game.quiet_turns_left is None else game.quiet_turns_left // 2
    return rounds - turns_to_line_up(game.mover, game.enemy.square, game.shot, avoid)


@lru_cache(maxsize=4_000)  # of 400 bytes each
def _distances(table: MoveTable, target: Square, avoid: tuple[Square, ...]) -> bytes:
    """Searches breadth first, backwards from every placement that can hit the target."""
    arrivals = defaultdict(list)
    for start in range(len(SQUARE)):
        arrivals[table.move(start, target)].append(start)

    distances = bytearray(0 if target in aim else NO_ROUTE for aim in table.aim)
    queue = [placement for placement, distance in enumerate(distances) if distance == 0]
    for placement in queue:  # the queue grows during the loop
        if SQUARE[placement] in avoid:
            continue
        for earlier in (*arrivals[placement], *rotations(placement)):
            if distances[earlier] == NO_ROUTE:
                distances[earlier] = distances[placement] + 1
                queue.append(earlier)
    return bytes(distances)
