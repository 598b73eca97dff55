"""The rival's replies in a puzzle."""

from fowlplay_protocol.duel import TurnAction
from fowlplay_server.duel import Game, SavedGame
from fowlplay_server.duel.computer.packed import ACTIONS, FIRE, MOVE, Position
from fowlplay_server.duel.puzzles.solver import Solver


def defend(saved: SavedGame, turns_left: int) -> tuple[TurnAction, bool]:
    """Returns the rival's reply, and whether it refutes a solver who has so many turns after it."""
    solver = Solver(Game.restore(saved))
    action, is_refuted = best_reply(solver, solver.start, 2 * turns_left)
    return ACTIONS[action], is_refuted


def best_reply(solver: Solver, position: Position, plies: int) -> tuple[int, bool]:
    """Returns the plainest reply that survives `plies` more, or else the most stubborn."""
    options = solver.options(position)
    for action in sorted(options, key=lambda a: _plainness(position, a, options[a]), reverse=True):
        if not solver.wins(options[action], plies):
            return action, True

    def stubbornness(action: int) -> tuple[object, ...]:
        """Of the replies that last longest, it prefers one that leaves few ways to win."""
        after = options[action]
        lasts = solver.plies_to_win(after, plies) or 0
        ways = len(solver.winning_actions(after, lasts)) if lasts else 0
        return lasts, -ways, _plainness(position, action, after)

    return max(options, key=stubbornness), False


def _plainness(position: Position, action: int, after: Position) -> tuple[int, ...]:
    """Ranks a reply by what an onlooker sees: a knockout, a hit, an escape, and last a miss."""
    them, me = after[1], after[3]
    has_moved = after[2] != position[0] and action >= MOVE
    return not them.hp, them.hits, me.hp, has_moved, action not in (MOVE, FIRE)
