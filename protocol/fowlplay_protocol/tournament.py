"""A tournament's options, actions and state, as they are sent."""

from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct

from fowlplay_protocol.common import Action, HostedOptions, HostedState
from fowlplay_protocol.duel import Level, Result, TimeControl

MOST_ENTRANTS = 128
MOST_COMPUTERS = 16
USUAL_PAUSE, PAUSE_FOR_BOTS = 10, 2  # seconds between rounds, the second if no person plays
USUAL_CLOCK = TimeControl(initial=120, increment=3)

Format = Literal["swiss", "round_robin"]

TieBreak = Literal["buchholz_cut", "buchholz", "sonneborn_berger"]
TIE_BREAKS: tuple[TieBreak, ...] = get_args(TieBreak)

Stage = Literal["pairing", "duels", "break", "too_few"]
"""What a running tournament waits for: pairings, results, the next round, or a second entrant."""


class TournamentOptions(HostedOptions, frozen=True, kw_only=True):
    format: Format = "swiss"
    rounds: Annotated[int, Meta(ge=1, le=MOST_ENTRANTS)] | None = None
    rules: str = "fuse"
    clock: TimeControl | None = None  # nil is the default, since an untimed duel could last all day
    bots: bool = True
    pause_seconds: Annotated[float, Meta(ge=0, le=3_600)] | None = None
    host_plays: bool = False
    computers: Annotated[tuple[Level, ...], Meta(max_length=MOST_COMPUTERS)] = ()
    any_breed: bool = False  # admits a breed of somebody's own however it does in the trial


class SitOut(Action, frozen=True, tag="sit_out"):
    """An entrant withdraws from the rounds to come, or returns to them."""

    on: bool = True


class Pairing(Struct, frozen=True):
    room: str | None  # nil if there is no duel to play
    players: tuple[str, str | None]  # by seat; the second is nil for a bye
    result: Result | None
    points: tuple[float, float] | None = None


class Entrant(Struct, frozen=True, kw_only=True):
    """A line of the standings. Tie-breaks count finished rounds only. An unused one is 0."""

    name: str
    place: int  # from 1; shared only when the tie-breaks are equal too
    points: float
    bot: bool
    breed: str
    buchholz_cut: float
    buchholz: float
    sonneborn_berger: float
    sits_out: bool
    entered: bool = False  # the server runs their bot, so they need not be there


class TournamentState(HostedState, frozen=True, kw_only=True, tag="tournament"):
    round: int  # 0 until the first is paired
    rounds: int
    pairings: list[Pairing]
    standings: list[Entrant]  # the leader first
    tie_breaks: tuple[TieBreak, ...] = TIE_BREAKS  # those that count, in order
    format: str = "swiss"
    rules: str = "fuse"
    clock: TimeControl | None = None
    bots: bool = True  # whether bots may enter
    stage: Stage | None = None
    ms_left: int | None = None  # of a break, or until it ends with too few
    paused: bool = False
    takes_entrants: bool = False
    host_plays: bool = False
    any_breed: bool = False


class RoundScore(Struct, frozen=True, kw_only=True):
    """One round of one entrant, and what it adds to their tie-breaks."""

    round: int
    rival: str | None
    room: str | None
    reason: str | None  # nil while the duel runs
    points: float | None
    buchholz: float | None  # the rival's points, or what stands for them; nil until the round ends
    cut: bool = False  # it is the one that `buchholz_cut` leaves out
    adds: tuple[float | None, ...] = ()  # to the points, and to each of the card's tie-breaks


class Scorecard(Struct, frozen=True):
    name: str
    rounds: list[RoundScore]
    tie_breaks: tuple[TieBreak, ...] = TIE_BREAKS
    sums: tuple[float, ...] = ()  # of the rounds' `adds`
