"""Who hits whom in the next few turns: an alpha-beta search, played out on the real rules."""

from collections.abc import Callable, Hashable
from math import inf
from typing import NamedTuple

from fowlplay_protocol.duel import Fire, Special, TurnAction
from fowlplay_server.duel import Chicken, Game

# Scores are in tenths of a chicken's full health.
KNOCKOUT = 5.0
LATER = 0.95  # what a gain is worth a turn later, so that no hit is put off for ever


class OutOfTime(Exception):
    pass


class _Known(NamedTuple):
    """What an earlier visit to a position found."""

    depth: int
    at_least: float
    at_most: float
    best: TurnAction


class Tactics:
    """One seat's search for one turn.

    `caution` is what its own health is worth beside the enemy's: below 1 it seeks even trades.
    A win on the round limit is worth nothing to it, which is why it never plays for one.
    """

    def __init__(self, seat: int, caution: float) -> None:
        self._seat = seat
        self._caution = caution
        self._known: dict[Hashable, _Known] = {}
        self._out_of_time: Callable[[], bool] = bool

    def scores(
        self, game: Game, depth: int, out_of_time: Callable[[], bool] = lambda: False
    ) -> dict[TurnAction, float]:
        """What each legal action gains within `depth` turns, against the best replies."""
        self._out_of_time = out_of_time
        standing = self._standing(game)
        return {
            action: self._try(game, standing, action, depth, -inf, inf)
            for action in game.legal_actions()
        }

    def _standing(self, game: Game) -> float:
        mine, theirs = game.chickens[self._seat], game.chickens[1 - self._seat]
        return self._caution * _worth(mine) - _worth(theirs)

    def _try(
        self, game: Game, standing: float, action: TurnAction, depth: int, low: float, high: float
    ) -> float:
        game = game.copy()
        game.play(action)
        gain = self._standing(game) - standing
        if depth == 1 or game.result:
            return gain
        low, high = (low - gain) / LATER, (high - gain) / LATER
        return gain + LATER * self._search(game, standing + gain, depth - 1, low, high)

    def _search(self, game: Game, standing: float, depth: int, low: float, high: float) -> float:
        """The gain still to come. Outside (low, high) it is only a bound."""
        if self._out_of_time():
            raise OutOfTime
        mine = game.turn == self._seat
        if depth == 1:
            gains = [self._try(game, standing, blow, 1, low, high) for blow in _blows(game)]
            return max([0.0, *gains]) if mine else min([0.0, *gains])

        position = _position(game, depth)
        known = self._known.get(position)
        actions = game.legal_actions()
        if known:
            if known.depth >= depth:
                if known.at_least >= high or known.at_least == known.at_most:
                    return known.at_least
                if known.at_most <= low:
                    return known.at_most
            actions.remove(known.best)
            actions.insert(0, known.best)

        best, score = actions[0], -inf if mine else inf
        for action in actions:
            window = (max(low, score), high) if mine else (low, min(high, score))
            tried = self._try(game, standing, action, depth, *window)
            if tried > score if mine else tried < score:
                best, score = action, tried
                if score >= high if mine else score <= low:
                    break
        self._known[position] = _Known(
            depth, score if score > low else -inf, score if score < high else inf, best
        )
        return score


def _worth(chicken: Chicken) -> float:
    # A hit counts for something even when it is absorbed: it is the only way through a guard.
    health = chicken.hp - 0.4 * chicken.hits_taken + 0.3 * chicken.specials_left
    return 10 * health / chicken.max_hp - (0 if chicken.is_alive() else KNOCKOUT)


def _blows(game: Game) -> list[TurnAction]:
    """The only actions that can change the score at once, so all that the last turn must try."""
    chicken, enemy = game.chickens[game.turn], game.chickens[1 - game.turn]
    blows: list[TurnAction] = [Fire()] if enemy.square in chicken.aim(game.shot) else []
    if chicken.specials_left and chicken.why_no_special() is None:
        blows.append(Special())
    return blows


def _position(game: Game, depth: int) -> Hashable:
    left = game.quiet_turns_left
    return (
        game.turn,
        left if left is not None and left <= depth else None,  # only if the search can reach it
        *[
            (c.square, c.facing, c.hp, c.specials_left, c.hits_taken, *c.conditions.items())
            for c in game.chickens
        ],
    )
