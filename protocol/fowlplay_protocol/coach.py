"""The messages that carry the coach's hints and reviews."""

from msgspec import Struct

from fowlplay_protocol.duel import TurnAction


class Advice(Struct, frozen=True):
    """A hint for the turn `ply`."""

    ply: int
    action: TurnAction
    why: str


class Mark(Struct, frozen=True, kw_only=True):
    """A turn that lost hit points or the duel, and that could have been played better."""

    seq: int  # the update that the turn made, so the choice was made in the state before it
    ply: int
    seat: int
    played: TurnAction
    better: TurnAction
    why: str
    hp_lost: int
    lost_game: bool


class MissedWin(Struct, frozen=True, kw_only=True):
    """A turn at which that seat could force a win within `turns` of its own, and let it go."""

    seq: int  # as in a mark
    ply: int
    seat: int
    turns: int


class ReviewPage(Struct, frozen=True):
    marks: list[Mark]
    next: int | None  # the ply from which to ask for the rest
    turns: int  # in the whole duel, to show progress
    summary: str | None = None  # on the last page of a duel that has a loser: where it was lost
    missed_wins: list[MissedWin] = []
