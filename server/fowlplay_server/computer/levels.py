"""The computer's choice of action: chase along the shortest route, unless tactics say otherwise."""

import random
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import count, filterfalse

from fowlplay_protocol.common import Square
from fowlplay_protocol.duel import Fire, Level, Move, Turn, TurnAction
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_server.computer.ambush import dead_ends, plan_ambush
from fowlplay_server.computer.habits import guess_chasers
from fowlplay_server.computer.routes import NO_ROUTE, turns_to_line_up
from fowlplay_server.computer.tactics import OutOfTime, Tactics
from fowlplay_server.duel import Game, SavedGame

THINKING_TIME = 0.45  # seconds, which leaves room to answer within half of one
ROUTE_STEP = 0.1  # the score of being one turn nearer to a shot
DEAD_END_STEPS = 4
SPARE_ROUNDS = 6  # when the round limit leaves it no more than these, it goes straight in


@dataclass(frozen=True)
class Style:
    depth: int  # turns that it always looks ahead
    positions: int  # it looks further until it has searched this many, or time is up
    caution: float  # what its own health is worth beside the enemy's
    patience: int  # rounds without a hit, after which it attacks whatever that costs
    slips: float  # the share of turns that it wastes


STYLES: dict[Level, Style] = {
    "easy": Style(depth=1, positions=0, caution=0.5, patience=6, slips=0.35),
    "normal": Style(depth=4, positions=0, caution=0.7, patience=10, slips=0),
    "hard": Style(depth=4, positions=20_000, caution=1, patience=30, slips=0),
}


def choose(
    saved: SavedGame,
    level: Level,
    seed: int,
    *,
    seconds: float = THINKING_TIME,
    clock: Callable[[], float] = time.monotonic,
) -> TurnAction:
    """A legal action for the side to move.

    The same game and seed give the same action, unless `seconds` cut hard's search short. One seed
    may serve a whole duel. With no `seconds` at all, any level answers at a glance: it lays no
    ambush and looks no further than normal does.
    """
    deadline = clock() + seconds
    if level not in STYLES:
        raise ValueError(f"There is no level called {level!r}.")
    game, style = Game.restore(saved), STYLES[level]
    if game.result:
        raise Refusal(Code.ILLEGAL_ACTION, "The duel is over.")
    dice = random.Random(f"{seed}/{game.ply}")
    # Plans come first, so that the search gets whatever time they leave.
    chasers = guess_chasers(game) if seconds > 0 else []
    ambush = plan_ambush(game, chasers[0], wary=style.depth > 1) if chasers else None
    actions = game.legal_actions()
    steps = {action: 2 * (action != ambush) for action in actions} if ambush else _routes(game)
    risk = cache(lambda action: dead_ends(game, action, chasers) if ambush else 0)
    if level == "hard":  # it dislikes a dead end, but will not take a hit to stay out of one
        steps = {action: steps[action] + DEAD_END_STEPS * bool(risk(action)) for action in actions}

    restless = game.quiet_turns >= 2 * style.patience or _spare_rounds(game) <= SPARE_ROUNDS
    # Only hard is content to hold a lead; it still takes every safe step towards the enemy.
    if restless and not (level == "hard" and _is_ahead(game)):
        scores = Tactics(game.turn, caution=0).scores(game, 1)
    else:
        scores = _look_ahead(game, style, lambda: clock() >= deadline)
    for action in actions:
        scores[action] -= ROUTE_STEP * (steps[action] + dice.random())  # the dice only settle ties

    wishes = sorted(actions, key=scores.__getitem__, reverse=True)
    if not restless and dice.random() < style.slips:
        wishes.insert(0, dice.choice(_slips(game)))
    if level == "hard":
        return wishes[0]
    return next(filterfalse(risk, wishes), None) or min(wishes, key=risk)


def _look_ahead(game: Game, style: Style, late: Callable[[], bool]) -> dict[TurnAction, float]:
    tactics = Tactics(game.turn, style.caution)
    scores = tactics.scores(game, style.depth)
    searched = count()
    with suppress(OutOfTime):
        # A round at a time, so that the enemy always has the last word.
        for depth in range(style.depth + 2, 20, 2):
            scores = tactics.scores(
                game, depth, lambda: next(searched) >= style.positions or late()
            )
    return scores


def _routes(game: Game) -> dict[TurnAction, int]:
    """For each action, the turns that it would still take to line up."""
    chicken, enemy = game.chickens[game.turn], game.chickens[1 - game.turn]
    avoid: tuple[Square, ...] = ()
    lies_in_wait = len(set(game.trail[-1:-6:-2])) == 1
    if lies_in_wait and enemy.square not in chicken.aim(game.shot):
        line_of_fire = tuple(enemy.aim(game.shot))
        if _spare_rounds(game, line_of_fire) > 0:
            avoid = line_of_fire

    routes = {}
    for action in game.legal_actions():
        after = game.copy()
        after.play(action)
        moved = after.chickens[game.turn]
        routes[action] = turns_to_line_up(moved, enemy.square, game.shot, avoid)
        if moved.square in avoid and moved.square != chicken.square:
            routes[action] = NO_ROUTE
    return routes


def _spare_rounds(game: Game, avoid: tuple[Square, ...] = ()) -> int:
    """How many rounds it can waste and still line up before the round limit."""
    chicken, enemy = game.chickens[game.turn], game.chickens[1 - game.turn]
    rounds = NO_ROUTE if game.quiet_turns_left is None else game.quiet_turns_left // 2
    return rounds - turns_to_line_up(chicken, enemy.square, game.shot, avoid)


def _is_ahead(game: Game) -> bool:
    chicken, enemy = game.chickens[game.turn], game.chickens[1 - game.turn]
    return chicken.hp * enemy.max_hp > enemy.hp * chicken.max_hp


def _slips(game: Game) -> list[TurnAction]:
    """A beginner's mistakes: firing too soon, or else running on or turning the wrong way."""
    chicken, enemy = game.chickens[game.turn], game.chickens[1 - game.turn]
    legal = game.legal_actions()
    if Fire() in legal and enemy.square not in chicken.aim(game.shot):
        return [Fire()]
    return [action for action in legal if isinstance(action, Move | Turn)]
