"""The computer's choice of action: chase along the shortest route, unless tactics say otherwise."""

import random
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from itertools import count

from fowlplay_protocol.duel import Fire, Level, Move, Turn, TurnAction
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_server.computer.routes import turns_to_line_up
from fowlplay_server.computer.tactics import OutOfTime, Tactics
from fowlplay_server.duel import Game, SavedGame

THINKING_TIME = 0.45  # seconds, which leaves room to answer within half of one
ROUTE_STEP = 0.1  # the score of being one turn nearer to a shot
SPARE_ROUNDS = 6  # it stops dawdling and dodging when the round limit leaves it no more than these


@dataclass(frozen=True)
class Style:
    depth: int  # turns that it always looks ahead
    positions: int  # it looks further until it has searched this many, or time is up
    caution: float  # what its own health is worth beside the enemy's
    patience: int  # rounds without a hit, after which it attacks whatever that costs
    slips: float  # the share of turns that it wastes


STYLES: dict[Level, Style] = {
    "easy": Style(depth=1, positions=0, caution=0.5, patience=12, slips=0.45),
    "normal": Style(depth=4, positions=0, caution=0.7, patience=12, slips=0),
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
    may serve a whole duel.
    """
    deadline = clock() + seconds
    if level not in STYLES:
        raise ValueError(f"There is no level called {level!r}.")
    game, style = Game.restore(saved), STYLES[level]
    if game.result:
        raise Refusal(Code.ILLEGAL_ACTION, "The duel is over.")
    dice = random.Random(f"{seed}/{game.ply}")
    hurried = _spare_rounds(game) <= SPARE_ROUNDS

    if not hurried and dice.random() < style.slips:
        return dice.choice(_slips(game))

    # Only hard is content to hold a lead; it still takes every safe step towards the enemy.
    reckless = game.quiet_turns >= 2 * style.patience or hurried
    if reckless and not (level == "hard" and _is_ahead(game)):
        scores = Tactics(game.turn, caution=0).scores(game, min(style.depth, 3))
    else:
        scores = _look_ahead(game, style, lambda: clock() >= deadline)
    # The dice settle ties, so that two chasers do not circle each other for ever.
    return max(
        scores,
        key=lambda action: scores[action] - ROUTE_STEP * (_route(game, action) + dice.random()),
    )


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


def _route(game: Game, action: TurnAction) -> int:
    """The turns still needed to line up, after that action."""
    after = game.copy()
    after.play(action)
    return turns_to_line_up(
        after.chickens[game.turn], game.chickens[1 - game.turn].square, game.shot
    )


def _spare_rounds(game: Game) -> float:
    if game.quiet_turns_left is None:
        return float("inf")
    chicken, enemy = game.chickens[game.turn], game.chickens[1 - game.turn]
    return game.quiet_turns_left // 2 - turns_to_line_up(chicken, enemy.square, game.shot)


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
