"""Hints and reviews. Each takes a fraction of a second, so a server runs them in a worker."""

from collections.abc import Collection, Sequence
from math import dist

from fowlplay_protocol.coach import Advice, Mark, ReviewPage
from fowlplay_server.duel import Game, SavedGame, puzzles
from fowlplay_server.duel.coach.forecast import (
    Forecast,
    best,
    forecast_all,
    hp_lost,
    is_about_territory,
)
from fowlplay_server.duel.coach.missed_wins import missed_wins
from fowlplay_server.duel.coach.replay import replay
from fowlplay_server.duel.coach.summary import Loss
from fowlplay_server.duel.coach.wording import why_advised, why_marked
from fowlplay_server.duel.computer import choose
from fowlplay_server.duel.computer.sealed import is_walled_off
from fowlplay_server.duel.puzzles.in_duels import can_solve
from fowlplay_server.duel.results import Transcript

# Budgets are in positions rather than seconds, so that a duel always gets the same review.
HINT_POSITIONS = 20_000
REVIEW_POSITIONS = 15_000
SEARCHES_PER_PAGE = 6

# These are in hit points, like an appraisal's score.
MISTAKE = 0.5  # a turn is marked only if it scores this much below the best
TERRITORY_MISTAKE = 4  # the same, for a turn among eggs whose cost lies beyond the search
WORTH_A_MISS = 0.1  # a shot that misses is advised only if it is this much better than the rest

PUNISHED_WITHIN = 12  # turns; except under egg rules, later damage is not blamed on a mistake


def hint(saved: SavedGame) -> Advice:
    """Returns what hard would play, and why. Until a first hit on a fuse it is bolder."""
    game = Game.restore(saved)
    options = forecast_all(game, HINT_POSITIONS)
    if game.board.has_fuses and not game.enemy.hits_taken:
        advised = _boldest(options.values())
    else:
        advised = options[choose(saved, "hard", seed=0, positions=HINT_POSITIONS)]
    if (top := best(options.values())).score - advised.score >= MISTAKE:
        advised = top  # hard takes risks against its opponent model, which a review would mark
    if advised.misses:
        instead = best(option for option in options.values() if not option.misses)
        if advised.score - instead.score < WORTH_A_MISS:
            advised = instead
    others = [option for option in options.values() if option is not advised]
    return Advice(game.ply, advised.action, why_advised(advised, others))


def _boldest(options: Collection[Forecast]) -> Forecast:
    """Returns, of the actions that are no mistake, the one that brings a hit nearest."""

    def boldness(option: Forecast) -> tuple[float, ...]:
        game = option.games[1]
        mine, enemy = game.enemy, game.mover
        targets = [enemy.square, *game.board.fuse(enemy.square)]
        squares = mine.aim(game.shot) or [mine.square]
        gap = min(dist(square, target) for square in squares for target in targets)
        is_free = option.first_paid_idling() is None  # so that it walks into no stand-off
        return enemy.hits_taken, is_free, -gap, -dist(mine.square, enemy.square), option.score

    top = best(options).score
    return max((option for option in options if top - option.score < MISTAKE), key=boldness)


def review(transcript: Transcript, log: Sequence[bytes], start: int) -> ReviewPage | None:
    """Reviews from the turn `start`. Returns None if the duel no longer replays as logged."""
    games = replay(transcript, log)
    return None if games is None else review_games(transcript, games, start)


def puzzle_at(
    transcript: Transcript, log: Sequence[bytes], ply: int
) -> tuple[SavedGame, int] | None:
    """Returns the position before that turn as a puzzle, if it is a forced win."""
    games = (replay(transcript, log) or [])[ply:-1]
    return puzzles.from_duel(games[0].save()) if games else None


def review_games(transcript: Transcript, games: Sequence[Game], start: int) -> ReviewPage:
    """Reviews from the turn `start`, given the game before each turn and after the last."""
    loss = None if transcript.winner is None else Loss(transcript, games, 1 - transcript.winner)
    marks: list[Mark] = []
    searches, turns = 0, len(transcript.actions)
    for ply in range(max(start, transcript.opening), turns):
        if searches == SEARCHES_PER_PAGE:
            return ReviewPage(marks, ply, turns)
        if _suffered_later(loss, games, ply):
            searches += 1
            if mark := _mark(transcript, games, ply):
                marks.append(mark)
    has_puzzles = can_solve(games[0].save())
    if has_puzzles and searches:  # the search for missed wins is a page's work by itself
        return ReviewPage(marks, turns, turns)
    missed = missed_wins(transcript, games) if has_puzzles else []
    return ReviewPage(marks, None, turns, loss.summary() if loss else None, missed)


def _suffered_later(loss: Loss | None, games: Sequence[Game], ply: int) -> bool:
    """Returns whether the mover was hurt or beaten soon after, or under egg rules ever after."""
    seat = games[ply].turn
    end = None if is_about_territory(games[ply]) else ply + PUNISHED_WITHIN + 1
    following = games[ply:end]
    if hp_lost(following, seat):
        return True
    return bool(loss and loss.loser == seat and following[-1] is games[-1] and loss.on_the_board)


def _mark(transcript: Transcript, games: Sequence[Game], ply: int) -> Mark | None:
    seat, options = games[ply].turn, forecast_all(games[ply], REVIEW_POSITIONS)
    played, better = options[transcript.actions[ply]], best(options.values())
    regret = better.score - played.score
    if better.lost or regret < MISTAKE:  # it went wrong earlier, or not at all
        return None
    cost, lost_game = _cost(played, better, games[ply:]), False
    if transcript.winner == 1 - seat and regret >= TERRITORY_MISTAKE:
        lost_game = played.lost and not _recovered(games, ply)
        if not cost and played.cut_off and is_walled_off(games[-1]):
            cost = min(round(regret), hp_lost(games[ply:], seat))
    if not (cost or lost_game):
        return None
    why = why_marked(played, better, transcript.names, lost_game)
    if why is None:
        return None
    return Mark(
        seq=transcript.seqs[ply],
        ply=ply,
        seat=seat,
        played=played.action,
        better=better.action,
        why=why,
        hp_lost=cost,
        lost_game=lost_game,
    )


def _cost(played: Forecast, better: Forecast, following: Sequence[Game]) -> int:
    """Counts the hit points whose loss was foreseen, was avoidable and really happened."""

    def within(turns: int) -> int:
        foreseen, anyway, really = (
            hp_lost(games[: turns + 1], following[0].turn)
            for games in (played.games, better.games, following)
        )
        return max(0, min(foreseen, really) - anyway)

    return within(2) or min(within(len(played.events)), round(better.score - played.score))


def _recovered(games: Sequence[Game], ply: int) -> bool:
    """Returns whether that seat's position was no longer lost at its next turn or its last."""
    later = [game for game in games[ply + 2 :: 2] if not game.result]
    sample = [later[0], later[-1]] if len(later) > 2 else later
    return not all(best(forecast_all(game, REVIEW_POSITIONS).values()).lost for game in sample)
