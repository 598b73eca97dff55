"""How easy, normal and the ladder's rivals think under fuse rules.

A weak mind does not waste turns. Like a beginner, it heads for its enemy and sees where it can
walk much better than it sees shots, so it loses to that enemy and not to idling.
"""

from collections.abc import Callable
from math import dist
from random import Random
from typing import NamedTuple

from fowlplay_server.duel import Game
from fowlplay_server.duel.computer.move_table import PLACEMENTS
from fowlplay_server.duel.computer.packed import FIRE, MOVE, TURNS, PackedGame, Position
from fowlplay_server.duel.computer.search import Search

OPENING_TURNS = 8  # of both chickens, which are still far apart
WALK_TURNS = 10  # how far a mind's instinct looks along its own way
# These are in hit points.
HIT_BONUS = 0.2  # what landing a hit is worth, beyond the damage
NOISE = 0.1  # how far it may misjudge an action, which makes its games vary
DEAD_END = 1.5  # what it would give to stay out of one
WASTED_TURN = 0.3  # and not to fire at nothing, or use a special to no purpose
PULL = 0.01  # and to come a square closer to its enemy


class Mind(NamedTuple):
    depth: int  # turns that it looks ahead
    lapses: float = 0  # the share of turns on which it does not, and acts on instinct alone
    positions: int = 0  # it then looks further, until it has searched this many


MINDS = {
    "rung1": Mind(3, lapses=0.88),
    "rung2": Mind(3, lapses=0.7),
    "rung3": Mind(4, lapses=0.57),
    "rung4": Mind(4, lapses=0.31),
    "rung5": Mind(4),
    "rung6": Mind(5),
    "rung7": Mind(4, positions=1_700),
    "rung8": Mind(4, positions=4_200),
    "rung9": Mind(4, positions=12_000),
}
MINDS |= {"easy": MINDS["rung3"], "normal": MINDS["rung5"]}
TOP_RUNG_POSITIONS = 23_000  # rung 10 is hard, held to these so that it is the same on any machine


def opens_as_normal(level: str, game: Game) -> bool:
    """Says whether a rung leaves this turn to normal. A deep search would always open alike."""
    return level in ("rung7", "rung8", "rung9", "rung10") and game.ply < OPENING_TURNS


def play_mind(game: Game, mind: Mind, rng: Random, timed_out: Callable[[], bool]) -> int:
    """Chooses an action. Only a busy or very slow machine runs out of time before positions."""
    search = Search(game, hit_bonus=HIT_BONUS)
    options = search.options(search.game.start)
    is_lapse = rng.random() < mind.lapses
    bonus = {action: NOISE * rng.random() for action in options}
    margin = NOISE  # a score further behind the best than this need not be exact
    if mind.lapses:  # only a weak mind has instincts
        for action, after in options.items():
            bonus[action] += _instinct(game, search.game, action, after)
        margin = max(bonus.values()) - min(bonus.values())
    if is_lapse:
        return max(bonus, key=bonus.__getitem__)
    *_, (_, scores) = search.deepen(options, mind.depth, mind.positions, timed_out, margin)
    return max(scores, key=lambda action: scores[action] + bonus[action])


def _instinct(game: Game, packed: PackedGame, action: int, after: Position) -> float:
    """Returns how good an action looks to somebody who gives no thought to the enemy's reply."""
    _, enemy, placement, _, _, _ = after
    square, facing = PLACEMENTS[placement]
    is_wasted = action >= FIRE and enemy.hits == game.enemy.hits_taken
    return (
        DEAD_END * _safe_turns(packed, after, game.mover.hp, WALK_TURNS) / WALK_TURNS
        - WASTED_TURN * is_wasted
        - PULL * dist(facing.step(square), game.enemy.square)
    )


def _safe_turns(game: PackedGame, after: Position, hp: int, turns: int) -> int:
    """Returns how many of `turns` the last mover can walk unhurt, if its enemy stands still."""
    theirs, enemy, mine, me, eggs, quiet = after
    if not turns or me.hp < hp:
        return 0
    if not enemy.hp:
        return turns
    again, most = (mine, me, theirs, enemy, eggs, quiet), 0
    for action in (MOVE, *TURNS):
        if most < turns - 1 and (step := game.after(again, action)):
            most = max(most, _safe_turns(game, step, hp, turns - 1))
    return 1 + most
