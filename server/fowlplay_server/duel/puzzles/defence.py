"""The rival's replies in a puzzle."""

from fowlplay_protocol.duel import TurnAction
from fowlplay_server.duel import Game, SavedGame
from fowlplay_server.duel.computer.move_table import SQUARE_MASK
from fowlplay_server.duel.computer.packed import ACTIONS, MOVE, Position
from fowlplay_server.duel.puzzles.solver import Solver


def defend(saved: SavedGame, turns_left: int) -> tuple[TurnAction, bool]:
    """Returns the rival's reply, and whether it refutes a solver who has so many turns after it."""
    solver = Solver(Game.restore(saved))
    action, is_refuted = best_reply(solver, solver.start, 2 * turns_left)
    return ACTIONS[action], is_refuted


def least_hp(game: Game, turns: int) -> int | None:
    """Returns how low a refuted solver, who is to move, can still force the rival's hit points.

    It is None if the rival can force a win of its own within those turns.
    """
    solver = Solver(game)
    if solver.loses(solver.start, 2 * turns):
        return None
    hp = game.enemy.hp
    while hp > 1 and (solver := _Wounder(game, hp - 1)).wins(solver.start, 2 * turns):
        hp -= 1
    return hp


class _Wounder(Solver):
    """A solver for whom it is a win to bring the rival down to so many hit points."""

    def __init__(self, game: Game, hp: int) -> None:
        super().__init__(game)
        self._hp = hp

    def wins(self, position: Position, plies: int) -> bool:
        return position[3].hp <= self._hp or super().wins(position, plies)

    def loses(self, position: Position, plies: int) -> bool:
        return position[1].hp <= self._hp or super().loses(position, plies)


def best_reply(solver: Solver, position: Position, plies: int) -> tuple[int, bool]:
    """Returns the plainest reply that survives `plies` more, or else the most stubborn."""
    options = solver.options(position)
    plainness = {action: _plainness(solver, position, action) for action in options}
    for action in sorted(options, key=plainness.__getitem__, reverse=True):
        if not solver.wins(options[action], plies):
            return action, True

    def stubbornness(action: int) -> tuple[object, ...]:
        """Of the replies that last longest, it prefers one that leaves few ways to win."""
        after = options[action]
        lasts = solver.plies_to_win(after, plies) or 0
        ways = len(solver.winning_actions(after, lasts)) if lasts else 0
        return lasts, -ways, plainness[action]

    return max(options, key=stubbornness), False


def _plainness(solver: Solver, position: Position, action: int) -> tuple[int, ...]:
    """Ranks a reply by what an onlooker sees: a knockout, a hit, an escape, and last a miss.

    A change of direction is ranked by the best that it prepares, so that none faces a wall.
    """
    after = solver.options(position)[action]
    if action >= MOVE or not after[3].hp:
        return _effect(position, after)
    theirs, them, mine, me, eggs, quiet = after
    again = mine, me, theirs, them, eggs, quiet  # as if the next turn were its own too
    prepared = max(_effect(again, then) for a, then in solver.options(again).items() if a >= MOVE)
    return _effect(position, after) + prepared


def _effect(before: Position, after: Position) -> tuple[int, ...]:
    them, me = after[1], after[3]
    has_moved = after[2] & SQUARE_MASK != before[0] & SQUARE_MASK
    return not them.hp, them.hits, me.hp, has_moved
