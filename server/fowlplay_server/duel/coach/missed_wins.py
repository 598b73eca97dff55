"""Finds the forced wins that the players of a fuse duel let go."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby

from fowlplay_protocol.coach import MissedWin
from fowlplay_server.duel import Game
from fowlplay_server.duel.computer.packed import ACTIONS
from fowlplay_server.duel.puzzles.solver import MAX_PLIES, TURNS, OutOfPositions, Solver, turns_in
from fowlplay_server.duel.results import Transcript

REVIEW_POSITIONS = 60_000  # for a whole duel
MISSES_PER_SEAT = 3


def missed_wins(transcript: Transcript, games: Sequence[Game]) -> list[MissedWin]:
    """Returns the quickest few forced wins that each seat let go, in the order of play.

    Turns in a row at which a seat had a forced win are one chance, which is listed once.
    """
    chances = _chances(transcript, games)
    listed: list[tuple[int, int]] = []
    for seat in 0, 1:
        misses = []
        for _, run in groupby(range(seat, len(games), 2), key=chances.__contains__):
            if let_go := [(chances[ply], ply) for ply in run if chances.get(ply) in TURNS]:
                misses.append(min(let_go))
        listed += sorted(misses)[:MISSES_PER_SEAT]
    return [
        MissedWin(seq=transcript.seqs[ply], ply=ply, seat=ply % 2, turns=turns)
        for turns, ply in sorted(listed, key=lambda miss: miss[1])
    ]


def _chances(transcript: Transcript, games: Sequence[Game]) -> dict[int, int]:
    """Returns each ply that had a forced win, with its turns if it was let go, and otherwise 0.

    It looks first where the rival was weakest, since the budget may not last for a whole duel.
    """
    plies = range(transcript.opening, len(transcript.actions))
    chances, budget = {}, float(REVIEW_POSITIONS)
    with suppress(OutOfPositions):
        for ply in sorted(plies, key=lambda ply: (games[ply].enemy.hp, -ply)):
            solver = Solver(games[ply], budget)
            if solver.wins(solver.start, MAX_PLIES):
                turns = turns_in(solver.plies_to_win(solver.start) or 0)
                played = solver.options(solver.start)[ACTIONS.index(transcript.actions[ply])]
                chances[ply] = 0 if solver.loses(played, 2 * turns - 1) else turns
            budget = solver.positions_left
    return chances
