"""Plays the turns of a duel that has a user's breed. A breed that crashes loses, and only it.

On a server this happens in a worker, which sends the room a `Report` of the new position.
"""

from random import Random
from typing import NamedTuple, Self

from msgspec import Struct
from msgspec.structs import replace

from fowlplay_protocol.duel import ChickenState, Result, Shot, Special, TurnAction
from fowlplay_protocol.errors import Refusal
from fowlplay_protocol.events import Ended, Event
from fowlplay_protocol.programs import MOST_PRINTED, Crashed, Fault, Output
from fowlplay_server.duel import BREEDS, Game, SavedGame
from fowlplay_server.duel.openings import opening

MOST_TURNS = 2000  # after which hit points decide, since users' breeds might go on for ever


class Report(Struct, frozen=True):
    """A position, with all that a room shows of it. It is a stored format."""

    game: SavedGame
    chickens: tuple[ChickenState, ChickenState]
    legal: list[TurnAction]
    why_no_special: str | None


class ReportedGame(Game):
    """A game that runs no breed's code. It has plain chickens, and a report says the rest."""

    report: Report | None = None
    _saved: SavedGame

    @classmethod
    def of(cls, saved: SavedGame, report: Report | None) -> Self:
        plain = tuple(replace(each, breed="plain") for each in saved.chickens)
        game = cls.restore(replace(saved, chickens=plain))
        game._saved, game.report = saved, report
        return game

    def save(self) -> SavedGame:
        return self._saved

    def chicken_state(self, seat: int, name: str) -> ChickenState:
        if self.report is None:  # a breed crashed before the first position could be shown
            return super().chicken_state(seat, name)
        return replace(self.report.chickens[seat], name=name)

    def legal_actions(self) -> list[TurnAction]:
        return self.report.legal if self.report else super().legal_actions()

    def why_illegal(self, action: TurnAction) -> str | None:
        if self.report and isinstance(action, Special):
            return self.report.why_no_special
        return super().why_illegal(action)


def report_on(game: Game) -> Report:
    """Asks the breeds for all that is shown. Raises `Crashed`."""
    chickens = game.chicken_state(0, ""), game.chicken_state(1, "")
    legal = game.legal_actions()
    why = None if Special() in legal else game.why_illegal(Special())
    return Report(game.save(), chickens, legal, why)


class Ruling(NamedTuple):
    """What came of a turn, or of the start. After a crash the position is as it was before."""

    report: Report | None
    events: list[Event] = []  # noqa: RUF012
    output: list[Output] = []  # noqa: RUF012
    crashed: int | None = None  # the seat
    opening: tuple[TurnAction, ...] = ()


def play(game: Game, action: TurnAction) -> tuple[list[Event], list[Output]]:
    """Is `game.play` for any breeds. It also returns what they printed, and why one crashed."""
    ruling = _rule(after := game.copy(), action)
    if ruling.crashed is None:
        vars(game).update(vars(after))
        return ruling.events, ruling.output
    game.result = Result(1 - ruling.crashed, "crashed")
    return [Ended(game.result.winner, game.result.reason)], ruling.output


def rule_on_turn(saved: SavedGame, action: TurnAction | None) -> Ruling:
    """With no action, it reports on the position as it is."""
    for seat, chicken in enumerate(saved.chickens):
        try:
            BREEDS[chicken.breed]
        except Crashed as crash:
            return Ruling(None, [], [Output(saved.ply, seat, "", crash.fault)], seat)
    return _rule(Game.restore(saved), action)


class Start(NamedTuple):
    """The job that sets a new duel's chickens on the board."""

    breeds: list[str]
    rules: str
    shot: Shot | None
    opening: tuple[TurnAction, ...] | int  # its turns, or a seed for random ones
    can_wait: bool  # for the file of a breed that was never stored

    def __call__(self) -> Ruling:
        chickens = []
        for seat, key in enumerate(self.breeds):
            try:
                chickens.append(BREEDS[key]())
            except Crashed as crash:
                return Ruling(None, [], [Output(0, seat, "", crash.fault)], seat)
            except Refusal:
                if self.can_wait:
                    raise
                chickens.append(BREEDS["plain"]())
        game, turns = Game(*chickens, rules=self.rules, shot=self.shot), self.opening
        turns = opening([game], Random(turns)) if isinstance(turns, int) else turns
        for action in turns:
            if (ruling := _rule(game, action)).crashed is not None:
                return ruling
        return _rule(game, None)._replace(opening=turns)


def _rule(game: Game, action: TurnAction | None) -> Ruling:
    printed: list[tuple[int, str]] = []
    ply, BREEDS.printed = game.ply, printed
    try:
        events = game.play(action) if action else []
        if game.ply >= MOST_TURNS and not game.result:
            events.append(game.end_by_hit_points("round_limit"))
        ruling, fault = Ruling(report_on(game), events), None
    except Crashed as crash:
        ruling, fault = Ruling(None, crashed=crash.seat), crash.fault
    except Refusal as refusal:  # of an action that its breed had allowed
        ruling, fault = Ruling(None, crashed=game.turn), Fault(refusal.message)
    finally:
        BREEDS.printed = None
    texts = ["".join(text for by, text in printed if by == seat) for seat in (0, 1)]
    return ruling._replace(
        output=[
            Output(ply, seat, text[:MOST_PRINTED], fault if seat == ruling.crashed else None)
            for seat, text in enumerate(texts)
            if text or seat == ruling.crashed
        ]
    )
