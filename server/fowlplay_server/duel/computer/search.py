"""Alpha-beta search of the packed game, with iterative deepening and a transposition table.

A score is from the point of view of the side to move, and is roughly in hit points.
"""

from collections.abc import Callable, Iterator
from math import inf

from fowlplay_server.duel import Game
from fowlplay_server.duel.breeds import RationUsed
from fowlplay_server.duel.computer.bitboard import BIT, territories, usable_area
from fowlplay_server.duel.computer.packed import FIRE, MOVE, SPECIAL, PackedGame, Position

WIN = 10_000.0
DECIDED = 1_000.0  # only the end of the duel scores beyond this
DISCOUNT = 0.97  # what a gain is worth a turn later, so that no hit or win is put off
MAX_DEPTH = 40  # turns
CHECK_BUDGET_EVERY = 128  # positions


class _OutOfBudget(Exception):
    """The search has used up its time or its positions."""


class Search:
    """One seat's search for one turn.

    `hit_bonus` is added for each hit that it lands, which makes it seek even trades. `territory`
    is the weight of free squares among eggs. Without `limit_wins`, a win at the round limit is
    not scored as a win, so it never plays for one.
    """

    def __init__(
        self, game: Game, *, hit_bonus: float = 0, territory: float = 1, limit_wins: bool = True
    ) -> None:
        self.game = PackedGame(game)
        self._hit_bonus = (hit_bonus, 0) if game.turn else (0, hit_bonus)  # by the seat hit
        self._territory, self._limit_wins = territory, limit_wins
        rules = self.game.rules
        self._limit = rules.quiet_turns
        self._counts_territory = rules.eggs and not rules.fuses  # a hit clears a fuse's walls
        # The transposition table holds a depth, a lower and an upper bound, and the best action.
        self._table: dict[Position, tuple[int, float, float, int]] = {}
        self._areas: dict[tuple[int, int, int], tuple[float, float]] = {}
        self._searched = 0
        self._next_check = self._budget = inf
        self._timed_out: Callable[[], bool] = lambda: False

    def options(self, position: Position) -> dict[int, Position]:
        """Returns the position after each legal action."""
        tried = {action: self.game.after(position, action) for action in position[1].actions}
        return {action: after for action, after in tried.items() if after}

    def is_over(self, position: Position) -> bool:
        return not (position[1].hp and position[3].hp) or position[5] == self._limit

    def scores(
        self, options: dict[int, Position], depth: int, margin: float = inf
    ) -> dict[int, float]:
        """Searches `depth` turns. A score more than `margin` below the best may be too high."""
        scores, best = {}, -inf
        for action, after in options.items():
            scores[action] = -self._negamax(after, depth - 1, -inf, margin - best)
            best = max(best, scores[action])
        return scores

    def deepen(
        self,
        options: dict[int, Position],
        depth: int,
        positions: float,
        timed_out: Callable[[], bool] = lambda: False,
        margin: float = inf,
    ) -> Iterator[tuple[int, dict[int, float]]]:
        """Yields depths with their scores: always `depth`, then more while the budget lasts."""
        scores = self.scores(options, depth, margin)
        yield depth, scores
        self._next_check, self._budget, self._timed_out = 0, positions, timed_out
        try:
            # Deepen by a whole round, so that every line ends with the enemy's reply.
            for deeper in range(depth + 2, MAX_DEPTH + 1, 2):
                if all(abs(score) > DECIDED for score in scores.values()):
                    return
                best_first = sorted(scores, key=scores.__getitem__, reverse=True)
                scores = self.scores({a: options[a] for a in best_first}, deeper, margin)
                yield deeper, scores
        except (_OutOfBudget, RationUsed):
            return
        finally:
            self._next_check = inf

    def line(self, position: Position, turns: int) -> Iterator[int]:
        """Yields the best line of play found from that position (the principal variation)."""
        while turns and position in self._table:
            action = self._table[position][3]
            position, turns = self.options(position)[action], turns - 1
            yield action

    def _negamax(self, position: Position, depth: int, alpha: float, beta: float) -> float:
        """Returns the position's score. A score outside (alpha, beta) is only a bound."""
        self._searched += 1
        mine, me, theirs, enemy, eggs, quiet = position
        if not (me.hp and enemy.hp):
            return WIN if me.hp else -WIN
        bonus = self._hit_bonus
        lead = me.value - enemy.value + bonus[enemy.seat] * enemy.hits - bonus[me.seat] * me.hits
        if quiet == self._limit:
            shares = me.hp * enemy.chicken.max_hp - enemy.hp * me.chicken.max_hp
            return WIN * ((shares > 0) - (shares < 0)) if self._limit_wins else lead
        if not depth:
            if not self._counts_territory:
                return lead
            key = BIT[mine], BIT[theirs], eggs
            if (areas := self._areas.get(key)) is None:
                my_land, their_land = territories(*key)
                areas = self._areas[key] = usable_area(my_land), usable_area(their_land)
            # Each stride gains two turns without damage: the move, and the free idle turn.
            return lead + self._territory * 2 * (areas[0] / me.stride - areas[1] / enemy.stride)

        if self._searched >= self._next_check:
            self._check_budget()
        actions = me.actions
        if depth == 1 and not self._counts_territory:  # a last change of direction gains nothing
            actions = tuple(action for action in (MOVE, FIRE, SPECIAL) if action in actions)
        elif entry := self._table.get(position):
            entry_depth, lower, upper, first = entry
            if entry_depth == depth:
                if lower >= beta or lower == upper:
                    return lower
                if upper <= alpha:
                    return upper
            actions = (first, *[action for action in actions if action != first])

        # A score is a discounted average along the line, so the window is rescaled for the replies.
        now = (1 - DISCOUNT) * lead
        floor, ceiling = (alpha - now) / DISCOUNT, (beta - now) / DISCOUNT
        best, best_action, after = -inf, MOVE, self.game.after
        for action in actions:
            if child := after(position, action):
                to_beat = best if best > floor else floor
                score = -self._negamax(child, depth - 1, -ceiling, -to_beat)
                if score > best:
                    best, best_action = score, action
                    if best >= ceiling:
                        break
        score = now + DISCOUNT * best
        lower, upper = score if best > floor else -inf, score if best < ceiling else inf
        self._table[position] = depth, lower, upper, best_action
        return score

    def _check_budget(self) -> None:
        if self._searched >= self._budget or self._timed_out():
            raise _OutOfBudget
        self._next_check = min(self._searched + CHECK_BUDGET_EVERY, self._budget)


def outcome(score: float) -> int:
    """Returns 1 for a forced win, -1 for a forced loss, and otherwise 0."""
    return (score > DECIDED) - (score < -DECIDED)
