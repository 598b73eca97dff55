"""A tablebase of forced hits between two plain chickens under classic rules.

Forcing a hit can take eleven turns, which a short search would miss. Few positions allow one, so
retrograde analysis (working backwards from the shots) finds them all quickly.
"""

from collections.abc import Set
from functools import cache

from fowlplay_protocol.duel import Shot
from fowlplay_server.duel import Chicken, Direction, Game
from fowlplay_server.duel.computer.move_table import SQUARE, move_table, placement_at, rotations
from fowlplay_server.duel.computer.packed import FIRE, Position

Pair = tuple[int, int]  # the placements of the side to move and of its enemy


class Tablebase:
    def __init__(self, shot: Shot) -> None:
        self._table = table = move_table(Chicken(), shot)
        # The placements that one turn might have come from, by turning or by moving.
        self._before = [set(rotations(placement)) for placement in range(len(SQUARE))]
        for start, path in enumerate(table.paths):
            for ahead in path:
                self._before[ahead].add(start)

        self.won: dict[Pair, int] = {}  # in how many turns the side to move lands a hit
        self._lost: dict[Pair, int] = {}  # in how many turns it takes one
        won = {
            (placement, placement_at(*square, facing))
            for placement, aim in enumerate(table.aim)
            for square in aim
            for facing in Direction
        }
        turns = 1
        while won:
            self.won |= dict.fromkeys(won, turns)
            lost = {pair for pair in self._predecessors(won) if self._has_no_escape(*pair)}
            self._lost |= dict.fromkeys(lost, turns + 1)
            won = {
                (mine, theirs)
                for mine, theirs in self._predecessors(lost)
                if any((theirs, step) in lost for step in table.successors(mine, SQUARE[theirs]))
            }
            turns += 2

    def best_options(self, position: Position, options: dict[int, Position]) -> dict[int, Position]:
        """Returns the options that force a hit soonest, or else allow none, or else all of them."""
        turns = self.won.get((position[0], position[2]))
        if turns == 1:
            return {FIRE: options[FIRE]}
        pairs = {action: (after[0], after[2]) for action, after in options.items()}
        if turns:
            best = [action for action in options if self._lost.get(pairs[action]) == turns - 1]
        else:
            best = [action for action in options if pairs[action] not in self.won] or list(options)
        return {action: options[action] for action in best}

    def _predecessors(self, pairs: Set[Pair]) -> set[Pair]:
        """Returns the pairs, not yet known to be won, that might come a turn before these."""
        return {
            (before, mine)
            for mine, theirs in pairs
            for before in self._before[theirs]
            if SQUARE[before] != SQUARE[mine]
        } - self.won.keys()

    def _has_no_escape(self, mine: int, theirs: int) -> bool:
        return (theirs, mine) in self.won and all(
            (theirs, step) in self.won for step in self._table.successors(mine, SQUARE[theirs])
        )


_cached_tablebase = cache(Tablebase)


def tablebase_for(game: Game) -> Tablebase | None:
    solved = game.rules == "classic" and all(type(c) is Chicken for c in game.chickens)
    return _cached_tablebase(game.shot) if solved else None
