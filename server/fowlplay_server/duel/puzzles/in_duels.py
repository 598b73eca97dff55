"""Makes a puzzle of a position from a duel that was really played."""

from msgspec.structs import replace

from fowlplay_server.duel import Game, SavedGame
from fowlplay_server.duel.puzzles.solver import TURNS, Solver, turns_in
from fowlplay_server.duel_rules.breeds import BUILT_IN


def from_duel(saved: SavedGame) -> tuple[SavedGame, int] | None:
    """Returns a position as a puzzle for the side to move, with its turns, if it is one."""
    if saved.result or not can_solve(saved):
        return None
    saved = for_the_mover(saved)
    solver = Solver(Game.restore(saved))
    turns = turns_in(solver.plies_to_win(solver.start) or 0)
    return (saved, turns) if turns in TURNS else None


def for_the_mover(saved: SavedGame) -> SavedGame:
    """Returns the same position as a new duel, in which the side to move has seat 0."""
    chickens = saved.chickens[saved.ply % 2], saved.chickens[1 - saved.ply % 2]
    return replace(saved, chickens=chickens, ply=0, quiet_turns=0, trail=())


def can_solve(saved: SavedGame) -> bool:
    return saved.rules == "fuse" and all(chicken.breed in BUILT_IN for chicken in saved.chickens)
