"""What comes of a duel: its players' records, its transcript for the coach, and its rematch."""

from random import Random

import msgspec
from msgspec import Struct

from fowlplay_protocol.duel import Result, Shot, TimeControl, TurnAction
from fowlplay_protocol.social import Verdict
from fowlplay_server.duel import offered_breeds
from fowlplay_server.duel.saved import BY_LETTER, SavedDuel, Series
from fowlplay_server.duel.setup import set_clock, set_up_puzzle
from fowlplay_server.duel_rules.saved import SavedGame
from fowlplay_server.player import Outcome

_CALLED_OFF = ("aborted", "expired", "deserted", "server_error", "stopped", "operator")


class Transcript(Struct, frozen=True, kw_only=True):
    """All that it takes to play a finished duel again."""

    rules: str
    shot: Shot
    numbers: str
    names: list[str]
    breeds: list[str]
    actions: list[TurnAction]
    seqs: list[int]  # of the update that each action made
    winner: int | None
    reason: str
    opening: int = 0  # how many of the actions were played at random before the start


def transcript(duel: SavedDuel, game: SavedGame, result: Result) -> Transcript:
    return Transcript(
        rules=duel.rules,
        shot=game.shot,
        numbers=game.numbers,
        names=[who.name if who else "" for who in duel.seats],
        breeds=duel.breeds,
        actions=[BY_LETTER[turn] for turn in duel.turns],
        seqs=duel.turn_seqs,
        winner=result.winner,
        reason=result.reason,
        opening=len(duel.opening),
    )


def outcomes(duel: SavedDuel, result: Result) -> list[Outcome]:
    if result.reason in _CALLED_OFF:
        return []
    found, rated_under = [], duel.rules if duel.is_rated else None
    for seat, who in enumerate(duel.seats):
        if who and not who.is_computer and duel.seats[1 - seat]:
            verdict: Verdict = "won" if result.winner == seat else "lost"
            verdict = "drew" if result.winner is None else verdict
            line = "" if duel.puzzle else about(duel, seat)
            found.append(Outcome(who.id, verdict, line, rated_under, feats(duel)))
    return found


def feats(duel: SavedDuel) -> tuple[str, ...]:
    """Returns what the duel was an attempt at. These names are stored."""
    if (puzzle := duel.puzzle) and puzzle.number:
        return f"puzzle {puzzle.number}", *([] if puzzle.day is None else [f"day {puzzle.day}"])
    if duel.counts:
        return f"rung {duel.rung}", *([] if duel.is_hinted else [f"star {duel.rung}"])
    return ()


def about(duel: SavedDuel, seat: int) -> str:
    """Returns the words for a duel in the lists of that seat's player."""
    rival = duel.seats[1 - seat]
    who = f"v {rival.name}" if rival else "waiting for a rival"
    return ", ".join(
        filter(None, [who, f"rung {duel.rung}" if duel.rung else duel.level, duel.rules])
    )


def score(duel: SavedDuel, result: Result | None) -> tuple[int, int] | None:
    return _wins(duel, result) if duel.follows and not duel.puzzle else None


def _wins(duel: SavedDuel, result: Result | None) -> tuple[int, int]:
    """Returns the wins by seat, over this duel and those that it is the rematch of."""
    first, second = duel.follows.wins if duel.follows else (0, 0)
    winner = result.winner if result else None
    return first + (winner == 0), second + (winner == 1)


def set_up_rematch(before: SavedDuel, code: str, result: Result, rng: Random) -> bytes:
    """Returns the same duel with the seats swapped. It is never rated, since its players chose."""
    if before.puzzle:  # another try, for which the seats stay
        again = set_up_puzzle(before.puzzle, before.public)
        again.follows = Series(code, [who.id for who in before.seats if who], (0, 0))
        return msgspec.msgpack.encode(again)
    players = [who for who in reversed(before.seats) if who]
    duel = SavedDuel(
        rules=before.rules,
        shot=before.shot,
        public=before.public,
        seats=[who if who.is_computer else None for who in players],
        breeds=[offered_breeds.newest(key) for key in reversed(before.breeds)],
        first_seat=0,
        level=before.level,
        days=before.days,
        rung=before.rung,
        is_practice=before.is_practice,
        bots={1 - seat: bot for seat, bot in before.bots.items()},
        authors={1 - seat: author for seat, author in before.authors.items()},
        seed=rng.getrandbits(32) if before.served_seats else 0,
        host=before.host_id,
        follows=Series(code, [who.id for who in players], _wins(before, result)[::-1]),
    )
    if before.initial:
        set_clock(duel, TimeControl(before.initial, before.increment))
    return msgspec.msgpack.encode(duel)
