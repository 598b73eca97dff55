"""What a tournament shows: its standings, its pairings, a scorecard, and tables to export."""

from fowlplay_protocol.tournament import (
    TIE_BREAKS,
    Entrant,
    Pairing,
    RoundScore,
    Scorecard,
    TieBreak,
)
from fowlplay_server.rooms.room import Table
from fowlplay_server.tournament.duels import members_at
from fowlplay_server.tournament.saved import Board, SavedTournament
from fowlplay_server.tournament.standings import Card, Score, cards_of, places, scores_in

_STANDINGS = "place", "name", "points", *TIE_BREAKS, "bot", "breed"
_GAMES = "round", "board", "first", "second", "first_points", "second_points", "reason", "room"


class Views:
    """Keeps the finished rounds' cards, so that an update costs no more as rounds go by."""

    def __init__(self, tournament: SavedTournament) -> None:
        self._tournament = tournament
        self._kept: tuple[object, dict[int, Card]] = None, {}

    @property
    def tie_breaks(self) -> tuple[TieBreak, ...]:
        return TIE_BREAKS if self._tournament.by_buchholz else ("sonneborn_berger",)

    def _cards(self) -> dict[int, Card]:
        tournament = self._tournament
        if (key := (tournament.finished_rounds, list(tournament.entrants))) != self._kept[0]:
            self._kept = key, cards_of(tournament)
        return self._kept[1]

    def _running_scores(self) -> dict[int, Score]:
        tournament = self._tournament
        is_running = tournament.opened > tournament.finished_rounds
        return scores_in(tournament, tournament.opened - 1) if is_running else {}

    def standings(self) -> dict[int, Entrant]:
        """Returns the standings by seat, the leader first. Points count as soon as a duel ends."""
        members, running = self._tournament.entrants, self._running_scores()
        cards = {
            seat: card for seat, card in self._cards().items() if members[seat].out != "removed"
        }
        points = {seat: card.points for seat, card in cards.items()}
        for seat in points.keys() & running.keys():
            points[seat] += running[seat].points or 0
        merits = {seat: (points[seat], *card.tie_breaks) for seat, card in cards.items()}
        return {
            seat: Entrant(
                name=members[seat].name,
                place=place,
                points=points[seat],
                bot=members[seat].is_bot,
                breed=members[seat].breed.partition("@")[0],
                buchholz_cut=cards[seat].tie_breaks[0],
                buchholz=cards[seat].tie_breaks[1],
                sonneborn_berger=cards[seat].tie_breaks[2],
                sits_out=members[seat].out is not None,
                entered=members[seat].bot is not None,
            )
            for seat, place in places(merits).items()
        }

    def pairings(self) -> list[Pairing]:
        tournament = self._tournament
        boards = tournament.rounds[tournament.opened - 1] if tournament.opened else []
        return [Pairing(each.room, self._names(each), each.result, each.points) for each in boards]

    def _names(self, board: Board) -> tuple[str, str | None]:
        first, *second = members_at(self._tournament, board)
        return first.name, second[0].name if second else None

    def scorecard(self, seat: int) -> Scorecard:
        members, card = self._tournament.entrants, self._cards()[seat]
        running = self._running_scores()
        scores = [*card.scores, running[seat]] if running else card.scores
        rounds = []
        for index, score in enumerate(scores):
            strength = card.strengths[index] if index < len(card.strengths) else None
            adds = {
                "buchholz_cut": None if index == card.cut else strength,
                "buchholz": strength,
                "sonneborn_berger": strength and strength * (score.points or 0),
            }
            rounds.append(
                RoundScore(
                    round=index + 1,
                    rival=None if score.rival is None else members[score.rival].name,
                    room=score.room,
                    reason=score.reason,
                    points=score.points,
                    buchholz=strength,
                    cut=index == card.cut,
                    adds=(score.points, *(adds[name] for name in self.tie_breaks)),
                )
            )
        columns = range(1 + len(self.tie_breaks))
        sums = tuple(sum(each.adds[at] or 0 for each in rounds) for at in columns)
        return Scorecard(members[seat].name, rounds, self.tie_breaks, sums)

    def standings_table(self) -> Table:
        lines = self.standings().values()
        return Table(_STANDINGS, [[getattr(line, name) for name in _STANDINGS] for line in lines])

    def games_table(self) -> Table:
        rows = []
        for round, boards in enumerate(self._tournament.rounds[: self._tournament.opened], 1):
            for number, board in enumerate(boards, 1):
                points, reason = board.points or (None, None), board.result and board.result.reason
                rows.append((round, number, *self._names(board), *points, reason, board.room))
        return Table(_GAMES, rows)
