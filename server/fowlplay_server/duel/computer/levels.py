"""Chooses the computer's action at each level.

Easy and normal are here, except under fuse rules, where they are in `minds.py`.
"""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from math import inf
from random import Random

from fowlplay_protocol.duel import TurnAction
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.programs import Crashed
from fowlplay_server.duel import BREEDS, Game, SavedGame
from fowlplay_server.duel.breeds import without_hooks
from fowlplay_server.duel.computer.ambush import dead_ends, plan_ambush
from fowlplay_server.duel.computer.hard import play_hard
from fowlplay_server.duel.computer.minds import (
    MINDS,
    TOP_RUNG_POSITIONS,
    opens_as_normal,
    play_mind,
)
from fowlplay_server.duel.computer.opponent_model import fit_chasers
from fowlplay_server.duel.computer.packed import ACTIONS, FIRE, MOVE, TURNS, Position
from fowlplay_server.duel.computer.pathfinding import STEP_COST, route_lengths, spare_rounds
from fowlplay_server.duel.computer.search import Search
from fowlplay_server.duel.ladder import RUNGS, nearest_level

THINKING_TIME = 0.4  # seconds, which leaves room to answer within half a second
MAX_POSITIONS = 200_000  # bounds the memory of a timed search on a fast machine
MIN_SPARE_ROUNDS = 6  # with no more than these before the round limit, it attacks at any cost


@dataclass(frozen=True)
class Settings:
    depth: int  # turns that it looks ahead
    egg_depth: int
    hit_bonus: float  # what landing a hit is worth to it, beyond the damage
    territory: float  # the weight of free squares among eggs
    noise: float  # among eggs, by how many hit points it may misjudge an action
    patience: int  # rounds without a hit, after which it attacks at any cost
    blunders: float = 0  # the share of turns that it wastes
    egg_blunders: float = 0  # lower, because among eggs each can cost a hit point


SETTINGS: dict[str, Settings] = {
    "easy": Settings(
        1, 3, hit_bonus=1, territory=0.05, noise=2, patience=2, blunders=0.35, egg_blunders=0.12
    ),
    "normal": Settings(4, 4, hit_bonus=0.45, territory=0.5, noise=0.8, patience=3),
}


def choose(
    saved: SavedGame,
    level: str,
    seed: int,
    *,
    seconds: float = THINKING_TIME,
    positions: int | None = None,
    clock: Callable[[], float] = time.monotonic,
) -> TurnAction:
    """Returns a legal action for the side to move. `level` is a `Level` or one of the `RUNGS`.

    Hard searches for `seconds` or, if `positions` is given, that many positions however long it
    takes. A rung has its own number of positions, and `seconds` only cuts it short. Unless time
    runs out, the same game and seed give the same action, and one seed may serve a whole duel.
    With a budget of 0, every level answers at once, with no opponent model and no deep search.
    """
    deadline = clock() + seconds if positions is None else inf
    if level != "hard" and level not in SETTINGS and level not in RUNGS:
        raise ValueError(f"There is no level called {level!r}.")
    game = Game.restore(saved)
    if game.result:
        raise Refusal(Code.ILLEGAL_ACTION, "The duel is over.")
    most_positions = TOP_RUNG_POSITIONS if level in RUNGS else positions or MAX_POSITIONS
    if game.board.has_fuses and opens_as_normal(level, game):
        level = "normal"
    elif level in RUNGS and not (game.board.has_fuses and level in MINDS):
        level = nearest_level(level)
    rng = Random(f"{seed}/{game.ply}")
    instant = (seconds if positions is None else positions) <= 0

    def timed_out() -> bool:
        return clock() >= deadline

    def search(game: Game) -> TurnAction:
        if level == "hard":
            return ACTIONS[play_hard(game, rng, 0 if instant else most_positions, timed_out)]
        if game.board.has_fuses:
            return ACTIONS[play_mind(game, MINDS[level], rng, lambda: instant or timed_out())]
        if game.board.takes_eggs:
            return ACTIONS[_play_among_eggs(game, SETTINGS[level], rng)]
        return ACTIONS[_play_open_board(game, SETTINGS[level], rng, instant)]

    if not any(chicken.traits for chicken in game.chickens):
        return search(game)
    # A user's hooks may be slow, or fail in a position that is only imagined. Its numbers remain.
    is_timed = level not in SETTINGS  # easy and normal play alike however slow the machine
    with suppress(Exception), BREEDS.rationed(lambda: is_timed and timed_out()):
        return search(game)
    with suppress(Crashed):
        if (action := search(without_hooks(game))) in game.legal_actions():
            return action
    return ACTIONS[MOVE]


def _play_among_eggs(game: Game, level: Settings, rng: Random) -> int:
    """Keeps room to move, and takes any shot that the search finds."""
    search = Search(game, hit_bonus=level.hit_bonus, territory=level.territory)
    options = search.options(search.game.start)
    if rng.random() < level.egg_blunders:
        return MOVE if game.mover.idle_warning else _blunder(game, options, rng)
    scores = search.scores(options, level.egg_depth, margin=level.noise)
    return max(scores, key=lambda action: scores[action] + level.noise * rng.random())


def _play_open_board(game: Game, level: Settings, rng: Random, instant: bool) -> int:
    """Heads for a shot, unless the search finds that this costs hit points."""
    search = Search(game, hit_bonus=level.hit_bonus, limit_wins=False)
    options = search.options(search.game.start)
    chasers = [] if instant else fit_chasers(game)
    ambush = plan_ambush(game, chasers[0], avoid_fire=level.depth > 1) if chasers else None
    steps = dict.fromkeys(ACTIONS, 2) | {ambush: 0} if ambush else route_lengths(game)
    must_attack = (
        not (game.mover.hits_taken or game.enemy.hits_taken)  # it is careful only once they fight
        or game.quiet_turns >= 2 * level.patience
        or spare_rounds(game) <= MIN_SPARE_ROUNDS
    )
    scores = search.scores(options, 1 if must_attack else level.depth)
    for action in options:
        scores[action] -= STEP_COST * (steps[ACTIONS[action]] + rng.random())  # random tie-break

    ranked = sorted(options, key=scores.__getitem__, reverse=True)
    if not must_attack and rng.random() < level.blunders:
        ranked.insert(0, _blunder(game, options, rng))
    risks = {}
    for action in ranked:
        risks[action] = dead_ends(game, ACTIONS[action], chasers) if ambush else 0
        if not risks[action]:
            break
    return min(risks, key=risks.__getitem__)


def _blunder(game: Game, options: dict[int, Position], rng: Random) -> int:
    """Makes a beginner's mistake: a shot that misses, or else a random move or turn."""
    if FIRE in options and options[FIRE][1].hits == game.enemy.hits_taken:
        return FIRE
    return rng.choice([action for action in (MOVE, *TURNS) if action in options])
