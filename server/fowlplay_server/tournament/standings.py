"""Points, tie-breaks and places, all worked out from the boards.

Ties are broken by Buchholz cut 1, Buchholz and Sonneborn-Berger. Rounds that were not played count
as in article 16 of FIDE's tie-break regulations of 2026.
"""

from bisect import bisect_right
from collections.abc import Mapping
from typing import NamedTuple

from fowlplay_server.tournament.saved import UNPLAYED, Board, SavedTournament

LATE_POINTS = 0.5


class Score(NamedTuple):
    """One round of one entrant."""

    rival: int | None
    points: float | None  # None while the duel runs
    reason: str | None
    room: str | None = None

    @property
    def was_asked_for(self) -> bool:
        return self.reason in ("absent", "late")

    @property
    def was_missed(self) -> bool:
        """Whether the entrant was not there to play: FIDE's voluntarily unplayed round."""
        return self.was_asked_for or (self.reason in UNPLAYED and not self.points)


class Card(NamedTuple):
    """An entrant's finished rounds, with what each adds to their Buchholz."""

    scores: list[Score]
    strengths: list[float]
    cut: int | None  # the index of the round that Buchholz cut 1 leaves out
    points: float
    tie_breaks: tuple[float, float, float]


def scores_in(tournament: SavedTournament, index: int) -> dict[int, Score]:
    """Returns each entrant's score in one round."""
    late, absent = Score(None, LATE_POINTS, "late"), Score(None, 0, "absent")
    scores = {
        seat: late if member.is_late and index == 0 else absent
        for seat, member in tournament.entrants.items()
    }
    for board in tournament.rounds[index]:
        scores.update((seat, _score(board, side)) for side, seat in enumerate(board.seats))
    return scores


def _score(board: Board, side: int) -> Score:
    rival, points = board.first if side else board.second, board.points
    reason = board.result.reason if board.result else None
    return Score(rival, points[side] if points else None, reason, board.room)


def cards_of(tournament: SavedTournament) -> dict[int, Card]:
    rounds = [scores_in(tournament, index) for index in range(tournament.finished_rounds)]
    scores = {seat: [round[seat] for round in rounds] for seat in tournament.entrants}
    strengths = {seat: _strength(own) for seat, own in scores.items()}
    return {seat: _card(own, strengths) for seat, own in scores.items()}


def _strength(scores: list[Score]) -> float:
    """Returns what an entrant is worth to their rivals. Rounds after they left count as draws."""
    strength, has_left = 0.0, True
    for score in reversed(scores):
        has_left &= score.was_missed
        strength += 0.5 if has_left and score.was_asked_for else score.points or 0
    return strength


def _card(scores: list[Score], rivals: Mapping[int, float]) -> Card:
    points = sum(score.points or 0 for score in scores)

    def strength(score: Score) -> float:
        if score.rival is None:
            return min(points, len(scores) / 2)
        return min(points, rivals[score.rival]) if score.reason in UNPLAYED else rivals[score.rival]

    strengths = list(map(strength, scores))
    missed = [index for index, score in enumerate(scores) if score.was_missed]
    cut = min(missed or range(len(scores)), key=strengths.__getitem__, default=None)
    buchholz = sum(strengths)
    berger = sum(each * (score.points or 0) for each, score in zip(strengths, scores, strict=True))
    tie_breaks = buchholz - (0 if cut is None else strengths[cut]), buchholz, berger
    return Card(scores, strengths, cut, points, tie_breaks)


def places(merits: Mapping[int, tuple[float, ...]]) -> dict[int, int]:
    """Returns each seat's place, the leader first. Equal merits share a place."""
    ranked = sorted(merits.values())
    seats = sorted(merits, key=merits.__getitem__, reverse=True)
    return {seat: 1 + len(ranked) - bisect_right(ranked, merits[seat]) for seat in seats}
