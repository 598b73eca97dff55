"""Says where a duel was lost, which may be off the board, or at a turn that has no mark."""

from collections.abc import Sequence
from functools import cached_property

from fowlplay_server.duel import Game
from fowlplay_server.duel.coach.forecast import best, forecast_all, is_about_territory
from fowlplay_server.duel.coach.wording import why_behind
from fowlplay_server.duel.computer.sealed import prove
from fowlplay_server.duel.results import Transcript

POSITIONS = 2_000  # fewer than for a mark, since it may look at every one of the loser's turns

# By how many hit points a chicken has to trail, beyond any gap that the breeds began with.
BEHIND = 0.75
BEHIND_IN_TERRITORY = 4  # under egg rules, where the estimate swings

_OFF_THE_BOARD = {
    "resigned": "resigned",
    "timeout": "ran out of time",
    "idle": "stopped playing",
    "abandoned": "left",
}


class Loss:
    """A lost duel, from its loser's side. `games` is the game before each turn, and at the end."""

    def __init__(self, transcript: Transcript, games: Sequence[Game], loser: int) -> None:
        self._transcript, self._games, self.loser = transcript, games, loser

    @cached_property
    def _threshold(self) -> float:
        start = self._games[0]
        margin = BEHIND_IN_TERRITORY if is_about_territory(start) else BEHIND
        return min(0, self._score(start)) - margin

    @cached_property
    def on_the_board(self) -> bool:
        """Whether the loser was beaten, or was behind when the duel ended in another way."""
        return bool(self._games[-1].result) or self._is_behind(self._games[-1])

    def summary(self) -> str:
        transcript, games = self._transcript, self._games
        name, turns = transcript.names[self.loser], len(transcript.actions)
        if not self.on_the_board:
            how = _OFF_THE_BOARD.get(transcript.reason, "forfeited")
            return (
                f"{name} {how} at turn {turns + 1}, and lost only by that: "
                "the position was still open."
            )
        for ply in reversed(range(transcript.opening + self.loser, turns, 2)):
            if not self._is_behind(games[ply]):
                options = forecast_all(games[ply], POSITIONS)
                return why_behind(options[transcript.actions[ply]], best(options.values()), name)
        return f"{name} was behind from turn 1, and never caught up."

    def _is_behind(self, game: Game) -> bool:
        if proof := prove(game):
            return proof.winner != self.loser
        return self._score(game) <= self._threshold

    def _score(self, game: Game) -> float:
        score = best(forecast_all(game, POSITIONS).values()).score
        return score if game.turn == self.loser else -score
