"""Scores every legal action and gives its best line of play. The coach is built on this."""

from dataclasses import dataclass

from fowlplay_protocol.duel import TurnAction
from fowlplay_server.duel import Game
from fowlplay_server.duel.computer.packed import ACTIONS
from fowlplay_server.duel.computer.search import WIN, Search, outcome

DECIDED_SCORE = 100.0


@dataclass(frozen=True)
class Appraisal:
    score: float  # for the side to move, roughly in hit points; a decided duel is beyond ±100
    outcome: int  # 1 if the action wins by force within the search, -1 if it loses, else 0
    line: list[TurnAction]  # the best play found for both sides, starting with the action


def appraise(game: Game, positions: int) -> dict[TurnAction, Appraisal]:
    """Searches every legal action to the same depth: a round, or more if `positions` allow.

    The same game and budget give the same answer.
    """
    if game.result:
        return {}
    search = Search(game)
    options = search.options(search.game.start)
    appraisals = {}
    for depth, scores in search.deepen(options, 2, positions):
        # Read the lines now, because the next depth overwrites them and may not finish.
        for action, after in options.items():
            line = [ACTIONS[step] for step in (action, *search.line(after, depth - 1))]
            score = scores[action]
            if decided := outcome(score):
                score = decided * DECIDED_SCORE + score / WIN  # a sooner win still scores higher
            appraisals[line[0]] = Appraisal(score, decided, line)
    return appraisals
