"""Simple models that predict the enemy's next turn, chosen to fit its latest turns."""

from collections.abc import Callable
from dataclasses import dataclass

from fowlplay_protocol.common import Square
from fowlplay_server.duel import Direction, Game
from fowlplay_server.duel.computer.move_table import (
    PLACEMENTS,
    SQUARE,
    MoveTable,
    move_table,
    placement_at,
)

# Given the gaps in rows and in columns, a rule says whether a chaser moves vertically.
CHASE_RULES: tuple[Callable[[int, int], bool], ...] = (
    lambda rows, columns: rows > columns,  # the larger gap first
    lambda rows, columns: rows >= columns,
    lambda rows, columns: rows > 0,  # onto the same row first, or the same column
    lambda rows, columns: columns == 0,
    lambda rows, columns: rows > 1 or columns == 0,  # the same, but one off is near enough
    lambda rows, columns: columns <= 1 and rows > 0,
    lambda rows, columns: 0 < rows <= columns or columns == 0,  # the smaller gap first
    lambda rows, columns: 0 < rows < columns or columns == 0,
)


@dataclass(frozen=True)
class OpponentModel:
    """An enemy that chases by one of `CHASE_RULES` or, with no rule, stays on its square."""

    table: MoveTable
    chase_rule: Callable[[int, int], bool] | None = None

    def reply(self, placement: int, target: Square) -> int:
        """Predicts its placement after its turn. It stands and fires whenever it can hit."""
        if self.chase_rule is None or target in self.table.aim[placement]:
            return placement
        (row, column), facing = PLACEMENTS[placement]
        down, right = target[0] - row, target[1] - column
        if self.chase_rule(abs(down), abs(right)):
            way = Direction.DOWN if down > 0 else Direction.UP
        else:
            way = Direction.RIGHT if right > 0 else Direction.LEFT
        return self.table.move(placement, target) if way == facing else placement + way - facing


def fit_chasers(game: Game, *, guess_early: bool = False) -> list[OpponentModel]:
    """Returns the chasing models that best predict the enemy's turns.

    A model must predict three of the last four. With `guess_early`, fewer will do at the start.
    """
    trail = [placement_at(*step) for step in reversed(game.trail)]
    theirs, ours = trail[::2], trail[1::2]  # the latest first
    turns = list(zip(theirs[1:], ours, theirs, strict=False))
    table = move_table(game.enemy, game.shot)
    predicted = {
        model: [model.reply(before, SQUARE[mine]) == after for before, mine, after in turns]
        for model in (OpponentModel(table, rule) for rule in CHASE_RULES)
    }
    enough = min(3, len(turns)) if guess_early else 3
    most = max(map(sum, predicted.values()))
    return [
        model for model, hits in predicted.items() if sum(hits) == most and sum(hits[:4]) >= enough
    ]
