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
        first, rival = games[0].chickens[loser], games[0].chickens[1 - loser]
        margin = BEHIND_IN_TERRITORY if is_about_territory(games[0]) else BEHIND
        gap = first.hp - rival.hp if first.board.takes_eggs else 0  # classic compares shares
        self._threshold = min(0, gap) - margin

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
        for ply in reversed(range(self.loser, turns, 2)):
            if not self._is_behind(games[ply]):
                options = forecast_all(games[ply], POSITIONS)
                return why_behind(options[transcript.actions[ply]], best(options.values()), name)
        return f"{name} was behind from turn 1, and never caught up."

    def _is_behind(self, game: Game) -> bool:
        if proof := prove(game):
            return proof.winner != self.loser
        score = best(forecast_all(game, POSITIONS).values()).score
        return (score if game.turn == self.loser else -score) <= self._threshold
