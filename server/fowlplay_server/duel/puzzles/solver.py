"""An exact solver of "win in N" under fuse rules: an AND/OR search of the packed game.

It tries every legal action and estimates nothing, unlike the computer's search. Its horizon is in
plies, which are the turns of either side. A win in N is a win within 2N plies, because the rival
may idle away a last hit point on their Nth reply.
"""

from collections.abc import Iterator
from math import inf

from fowlplay_server.duel import Game
from fowlplay_server.duel.computer.packed import FIRE, MOVE, PackedGame, Position

TURNS = range(2, 6)  # the N of a puzzle
MAX_PLIES = 2 * TURNS[-1]


class OutOfPositions(Exception):
    """The solver has used up its budget."""


class Solver:
    """Solves positions of one duel, and remembers what it has proved."""

    def __init__(self, game: Game, positions: float = inf) -> None:
        packed = PackedGame(game)
        self.start, self._after = packed.start, packed.after
        self.positions_left = positions
        self._wins: dict[tuple[Position, int], bool] = {}
        self._loses: dict[tuple[Position, int], bool] = {}
        # By the plies left, the action that last settled a search there (the killer heuristic).
        self._attacks, self._escapes = [FIRE] * (MAX_PLIES + 1), [MOVE] * (MAX_PLIES + 1)

    def options(self, position: Position) -> dict[int, Position]:
        """Returns the position after each legal action."""
        return dict(self._children(position, MOVE))

    def wins(self, position: Position, plies: int) -> bool:
        """Returns whether the side to move has won, or wins by force within that many plies."""
        if not (plies and position[1].hp and position[3].hp):
            return not position[3].hp
        if (known := self._wins.get((position, plies))) is None:
            known = False
            for action, after in self._children(position, self._attacks[plies]):
                if self.loses(after, plies - 1):
                    known, self._attacks[plies] = True, action
                    break
            self._wins[position, plies] = known
        return known

    def loses(self, position: Position, plies: int) -> bool:
        """Returns whether the side to move has lost, or loses by force within that many plies."""
        if not (plies and position[1].hp and position[3].hp):
            return not position[1].hp
        if (known := self._loses.get((position, plies))) is None:
            known = True
            for action, after in self._children(position, self._escapes[plies]):
                if not self.wins(after, plies - 1):
                    known, self._escapes[plies] = False, action
                    break
            self._loses[position, plies] = known
        return known

    def plies_to_win(self, position: Position, limit: int = MAX_PLIES) -> int | None:
        """Returns how long the quickest forced win of the side to move takes, if within `limit`."""
        return next((plies for plies in range(limit + 1) if self.wins(position, plies)), None)

    def winning_actions(self, position: Position, plies: int) -> list[int]:
        options = self.options(position)
        return [action for action, after in options.items() if self.loses(after, plies - 1)]

    def _children(self, position: Position, first: int) -> Iterator[tuple[int, Position]]:
        actions = position[1].actions
        if first in actions:
            actions = (first, *[action for action in actions if action != first])
        for action in actions:
            if after := self._after(position, action):
                self.positions_left -= 1
                if self.positions_left < 0:
                    raise OutOfPositions
                yield action, after


def turns_in(plies: int) -> int:
    """Returns the N of a win that takes so many plies."""
    return (plies + 1) // 2
