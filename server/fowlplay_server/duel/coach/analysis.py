"""Hints and reviews. Each takes a fraction of a second, so a server runs them in a worker."""

from collections.abc import Sequence

from fowlplay_protocol.coach import Advice, Mark, ReviewPage
from fowlplay_server.duel.coach.ground import parted
from fowlplay_server.duel.coach.options import Option, best, hp_lost, weigh
from fowlplay_server.duel.coach.replay import replay
from fowlplay_server.duel.coach.wording import why_advised, why_marked
from fowlplay_server.duel.computer import choose
from fowlplay_server.duel import Game, SavedGame
from fowlplay_server.duel.results import Transcript

# Budgets are in positions rather than seconds, so that a duel always gets the same review.
HINT_POSITIONS = 20_000
REVIEW_POSITIONS = 15_000
SEARCHES_A_PAGE = 6

# In hit points, as an appraisal's score is.
SLIP = 0.5  # what a turn that loses hit points must also be worse by, all things counted
LOST_GROUND = 4  # the same, for a turn among eggs whose cost lies beyond the search

AFTERMATH = 12  # turns within which a mistake on an open board is punished, if at all


def hint(saved: SavedGame) -> Advice:
    """What hard would play, and why."""
    game = Game.restore(saved)
    options = weigh(game, HINT_POSITIONS)
    advised = options[choose(saved, "hard", seed=0, positions=HINT_POSITIONS)]
    if best(options).score - advised.score >= SLIP:
        advised = best(options)  # hard gambles on its enemy's habits, which a review would mark
    others = [option.forecast for option in options.values() if option is not advised]
    why = why_advised(advised.forecast, others, advised.outcome)
    return Advice(game.ply, advised.forecast.action, why)


def review(transcript: Transcript, log: Sequence[bytes], start: int) -> ReviewPage | None:
    """The page from the turn `start`, or None if the duel no longer replays as it was logged."""
    if (games := replay(transcript, log)) is None:
        return None
    marks: list[Mark] = []
    searches, turns = 0, len(transcript.actions)
    for ply in range(start, turns):
        if searches == SEARCHES_A_PAGE:
            return ReviewPage(marks, ply, turns)
        if _came_to_harm(transcript, games, ply):
            searches += 1
            if mark := _mark(transcript, games, ply):
                marks.append(mark)
    return ReviewPage(marks, None, turns)


def _came_to_harm(transcript: Transcript, games: Sequence[Game], ply: int) -> bool:
    """A wall of eggs can tell much later, and a shot soon or never."""
    seat = games[ply].turn
    sequel = games[ply:] if games[ply].board.takes_eggs else games[ply : ply + AFTERMATH + 1]
    lost = sequel[-1] is games[-1] and transcript.winner == 1 - seat
    return lost or hp_lost(sequel, seat) > 0


def _mark(transcript: Transcript, games: Sequence[Game], ply: int) -> Mark | None:
    seat, options = games[ply].turn, weigh(games[ply], REVIEW_POSITIONS)
    played, better = options[transcript.actions[ply]], best(options)
    regret = better.score - played.score
    if better.lost or regret < SLIP:  # it went wrong earlier, or not at all
        return None
    cost, lost_game = _cost(played, better, games[ply:]), False
    if transcript.winner == 1 - seat and regret >= LOST_GROUND:
        lost_game = played.lost and not _was_let_off(games, ply)
        if not cost and played.forecast.cut_off and parted(games[-1]):
            cost = min(round(regret), hp_lost(games[ply:], seat))
    if not (cost or lost_game):
        return None
    why = why_marked(played.forecast, better.forecast, transcript.names, lost_game)
    if why is None:
        return None
    return Mark(
        seq=transcript.seqs[ply],
        ply=ply,
        seat=seat,
        played=played.forecast.action,
        better=better.forecast.action,
        why=why,
        hp_lost=cost,
        lost_game=lost_game,
    )


def _cost(played: Option, better: Option, sequel: Sequence[Game]) -> int:
    """Hit points that were foreseen, avoidable and really lost: a slip let pass costs nothing."""

    def within(turns: int) -> int:
        foreseen, anyway, really = (
            hp_lost(games[: turns + 1], sequel[0].turn)
            for games in (played.forecast.games, better.forecast.games, sequel)
        )
        return max(0, min(foreseen, really) - anyway)

    return within(2) or min(within(len(played.forecast.steps)), round(better.score - played.score))


def _was_let_off(games: Sequence[Game], ply: int) -> bool:
    """Whether the duel was open again at that seat's next turn, or at its last."""
    later = [game for game in games[ply + 2 :: 2] if not game.result]
    return not all(best(weigh(game, REVIEW_POSITIONS)).lost for game in later[:1] + later[1:][-1:])
