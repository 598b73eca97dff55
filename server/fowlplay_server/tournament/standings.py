"""Points, tie-breaks and places, all worked out from the boards.

They follow FIDE's tie-break regulations of 2026. A Swiss breaks ties by Buchholz cut 1, Buchholz
and Sonneborn-Berger, and counts unplayed rounds as in article 16. A round robin uses only
Sonneborn-Berger, since its entrants have the same rivals, and counts a forfeit as an ordinary game.
"""

from bisect import bisect_right
from collections.abc import Mapping
from typing import NamedTuple

from fowlplay_server.tournament.saved import BYE, UNPLAYED, Board, SavedTournament
from fowlplay_server.tournament.schedule import scheduled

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
    """An entrant's finished rounds, with the strength of the rival in each."""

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
    if not tournament.by_buchholz:
        for first, second in scheduled(tournament, index):
            if first is not None and second is not None:
                scores[first] = _against(second, scores[first])
                scores[second] = _against(first, scores[second])
    return scores


def _against(rival: int, score: Score) -> Score:
    """Returns a round robin's score with its scheduled rival, whose absence is a forfeit."""
    return score._replace(
        rival=rival, reason="forfeit" if score.reason == BYE.reason else score.reason
    )


def _score(board: Board, side: int) -> Score:
    rival, points = board.first if side else board.second, board.points
    reason = board.result.reason if board.result else None
    return Score(rival, points[side] if points else None, reason, board.room)


def cards_of(tournament: SavedTournament) -> dict[int, Card]:
    rounds = [scores_in(tournament, index) for index in range(tournament.finished_rounds)]
    scores = {seat: [round[seat] for round in rounds] for seat in tournament.entrants}
    if not tournament.by_buchholz:
        points = {seat: _points(own) for seat, own in scores.items()}
        return {seat: _round_robin_card(own, points) for seat, own in scores.items()}
    strengths = {seat: _strength(own) for seat, own in scores.items()}
    return {seat: _swiss_card(own, strengths) for seat, own in scores.items()}


def _points(scores: list[Score]) -> float:
    return sum(score.points or 0 for score in scores)


def _sonneborn_berger(scores: list[Score], strengths: list[float]) -> float:
    return sum(each * (score.points or 0) for each, score in zip(strengths, scores, strict=True))


def _round_robin_card(scores: list[Score], rivals: Mapping[int, float]) -> Card:
    strengths = [0 if score.rival is None else rivals[score.rival] for score in scores]
    tie_breaks = 0, 0, _sonneborn_berger(scores, strengths)
    return Card(scores, strengths, None, _points(scores), tie_breaks)


def _strength(scores: list[Score]) -> float:
    """Returns what an entrant is worth to their rivals. Rounds after they left count as draws."""
    strength, has_left = 0.0, True
    for score in reversed(scores):
        has_left &= score.was_missed
        strength += 0.5 if has_left and score.was_asked_for else score.points or 0
    return strength


def _swiss_card(scores: list[Score], rivals: Mapping[int, float]) -> Card:
    points = _points(scores)

    def strength(score: Score) -> float:
        if score.rival is None:
            return min(points, len(scores) / 2)
        return min(points, rivals[score.rival]) if score.reason in UNPLAYED else rivals[score.rival]

    strengths = list(map(strength, scores))
    missed = [index for index, score in enumerate(scores) if score.was_missed]
    cut = min(missed or range(len(scores)), key=strengths.__getitem__, default=None)
    buchholz, berger = sum(strengths), _sonneborn_berger(scores, strengths)
    tie_breaks = buchholz - (0 if cut is None else strengths[cut]), buchholz, berger
    return Card(scores, strengths, cut, points, tie_breaks)


def places(merits: Mapping[int, tuple[float, ...]]) -> dict[int, int]:
    """Returns each seat's place, the leader first. Equal merits share a place."""
    ranked = sorted(merits.values())
    seats = sorted(merits, key=merits.__getitem__, reverse=True)
    return {seat: 1 + len(ranked) - bisect_right(ranked, merits[seat]) for seat in seats}
