"""Looking ahead: alpha-beta on the packed game, deepened a round at a time.

A score is for the side to move, and about in hit points.
"""

from collections.abc import Callable, Iterator
from math import inf

from fowlplay_server.duel.computer.bits import BIT
from fowlplay_server.duel.computer.packed import FIRE, MOVE, SPECIAL, PackedGame, Position
from fowlplay_server.duel.computer.territory import territories

WIN = 10_000.0
DECIDED = 1_000.0  # only the end of the duel scores beyond this
LATER = 0.97  # what a gain is worth a turn later, so that no hit or win is put off for ever
DEEPEST = 40  # turns
CLOCK_EVERY = 128  # positions


class _Spent(Exception):
    pass


class Search:
    """One seat's search for one turn.

    `zeal` is added for each hit that it lands, so with some it seeks even trades. `room` is how
    much it cares for room among the eggs. Unless it is `mindful` of the round limit, a win there
    is worth nothing to it, and it never plays for one.
    """

    def __init__(
        self, game: PackedGame, *, zeal: float = 0, room: float = 1, mindful: bool = True
    ) -> None:
        self.game = game
        self._zeal = (0, zeal) if game.start[1].seat == 0 else (zeal, 0)  # by the seat that is hit
        self._room, self._mindful = room, mindful
        self._limit, self._eggs = game.rules.quiet_turns, game.rules.eggs
        # For each position met: how deep it was searched, at least, at most, and the best action.
        self._known: dict[Position, tuple[int, float, float, int]] = {}
        self._territories: dict[tuple[int, int, int], tuple[float, float]] = {}
        self._searched = 0
        self._next_check = self._budget = inf
        self._late: Callable[[], bool] = bool

    def options(self, position: Position) -> dict[int, Position]:
        """Each legal action, and where it leads."""
        tried = {action: self.game.after(position, action) for action in position[1].actions}
        return {action: after for action, after in tried.items() if after}

    def is_over(self, position: Position) -> bool:
        return not (position[1].hp and position[3].hp) or position[5] == self._limit

    def scores(
        self, options: dict[int, Position], depth: int, margin: float = inf
    ) -> dict[int, float]:
        """Looks `depth` turns ahead. A score more than `margin` below the best may be too high."""
        scores, best = {}, -inf
        for action, after in options.items():
            scores[action] = -self._score(after, depth - 1, -inf, margin - best)
            best = max(best, scores[action])
        return scores

    def deepen(
        self,
        options: dict[int, Position],
        depth: int,
        positions: float,
        late: Callable[[], bool] = bool,
        margin: float = inf,
    ) -> Iterator[tuple[int, dict[int, float]]]:
        """Depths and their scores: `depth` whatever it costs, then more while the budget lasts."""
        scores = self.scores(options, depth, margin)
        yield depth, scores
        self._next_check, self._budget, self._late = 0, positions, late
        try:
            # A round at a time, so that the enemy always has the last word.
            for deeper in range(depth + 2, DEEPEST + 1, 2):
                if all(abs(score) > DECIDED for score in scores.values()):
                    return
                best_first = sorted(scores, key=scores.__getitem__, reverse=True)
                scores = self.scores({a: options[a] for a in best_first}, deeper, margin)
                yield deeper, scores
        except _Spent:
            return
        finally:
            self._next_check = inf

    def line(self, position: Position, turns: int) -> Iterator[int]:
        """The best play found from there."""
        while turns and position in self._known:
            action = self._known[position][3]
            position, turns = self.options(position)[action], turns - 1
            yield action

    def _score(self, position: Position, depth: int, low: float, high: float) -> float:
        """Outside (low, high) it is only a bound."""
        self._searched += 1
        pose, body, enemy_pose, enemy, eggs, quiet = position
        if not (body.hp and enemy.hp):
            return WIN if body.hp else -WIN
        zeal = self._zeal
        lead = (
            body.worth - enemy.worth + zeal[enemy.seat] * enemy.hits - zeal[body.seat] * body.hits
        )
        if quiet == self._limit:
            shares = body.hp * enemy.chicken.max_hp - enemy.hp * body.chicken.max_hp
            return WIN * ((shares > 0) - (shares < 0)) if self._mindful else lead
        if not depth:
            if not self._eggs:
                return lead
            place = BIT[pose], BIT[enemy_pose], eggs
            room = self._territories.get(place)
            if room is None:
                room = self._territories[place] = territories(*place)
            # Each stride puts off the end by two turns: itself, and the free idle one.
            return lead + self._room * 2 * (room[0] / body.stride - room[1] / enemy.stride)

        if self._searched >= self._next_check:
            self._check_budget()
        actions = body.actions
        if depth == 1 and not self._eggs:  # facing another way gains nothing by itself
            actions = tuple(action for action in (MOVE, FIRE, SPECIAL) if action in actions)
        elif known := self._known.get(position):
            known_depth, at_least, at_most, first = known
            if known_depth == depth:
                if at_least >= high or at_least == at_most:
                    return at_least
                if at_most <= low:
                    return at_most
            actions = (first, *[action for action in actions if action != first])

        now = (1 - LATER) * lead
        floor, ceiling = (low - now) / LATER, (high - now) / LATER
        best, best_action, after = -inf, MOVE, self.game.after
        for action in actions:
            if child := after(position, action):
                score = -self._score(child, depth - 1, -ceiling, -(best if best > floor else floor))
                if score > best:
                    best, best_action = score, action
                    if best >= ceiling:
                        break
        score = now + LATER * best
        at_least, at_most = score if best > floor else -inf, score if best < ceiling else inf
        self._known[position] = depth, at_least, at_most, best_action
        return score

    def _check_budget(self) -> None:
        if self._searched >= self._budget or self._late():
            raise _Spent
        self._next_check = min(self._searched + CLOCK_EVERY, self._budget)


def outcome(score: float) -> int:
    """1 for a duel that is won by force, -1 for one that is lost, else 0."""
    return (score > DECIDED) - (score < -DECIDED)
