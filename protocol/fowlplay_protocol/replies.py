"""The server's messages: the fields of each `ok` reply, and the updates and notices it pushes."""

from typing import Any, Generic, TypeVar

from msgspec import Struct

from fowlplay_protocol.common import Phase
from fowlplay_protocol.duel import BreedInfo, DuelState
from fowlplay_protocol.events import Event
from fowlplay_protocol.island import IslandState
from fowlplay_protocol.party import PartyState
from fowlplay_protocol.social import Rematch
from fowlplay_protocol.tournament import TournamentState

State = DuelState | IslandState | PartyState | TournamentState
S = TypeVar("S", bound=State, covariant=True)


class Welcome(Struct, frozen=True):
    player: str
    name: str
    token: str  # empty if the `hello` had it sealed
    only_room: str | None = None  # in which the token is good, if it came from a seat's code
    date: float = 0  # the server's, from which to count down to a `due`


class DeviceCode(Struct, frozen=True):
    code: str
    link: str | None  # these two need the request's `page`
    qr: list[str] | None


class Sealed(Struct, frozen=True):
    nonce: str
    sealed: str  # a `DeviceCode` in JSON


class Proof(Struct, frozen=True):
    nonce: str
    proof: str


class RuleSetInfo(Struct, frozen=True):
    name: str
    description: str
    breeds: list[BreedInfo]  # with their numbers under these rules


class ServerInfo(Struct, frozen=True):
    breeds: list[BreedInfo]
    rules: list[RuleSetInfo]
    limits: dict[str, int | float]
    choices: dict[str, dict[str, list[Any]]]  # by game and option, where there are only a few
    workshop: bool = False  # whether it is on for everybody


class Away(Struct, frozen=True):
    seat: int
    ms_left: int | None = None  # until they lose by abandonment; nil if they will not
    clock_held: bool = False  # an outage disconnected them, so their clock is paused
    claim_ms: int | None = None  # until their rival can claim the win; nil if that cannot be


class Presence(Struct, frozen=True):
    away: tuple[Away, ...] = ()
    watchers: int = 0
    away_seconds: float | None = None  # an absence that loses by itself, if any does


class Snapshot(Struct, frozen=True):
    room: str
    seat: int | None
    seq: int
    state: State
    presence: Presence = Presence()
    mine: dict[str, Any] | None = None  # the asker's own secrets, such as a route not yet walked
    rematch: Rematch | None = None


class Standing(Struct, frozen=True):
    room: str
    game: str
    phase: Phase
    seat: int | None
    present: bool  # the asker is in the room now, on some connection
    free_seat: bool
    mine: dict[str, Any] | None = None  # as in a snapshot
    why_no_seat: str | None = None  # a sentence, if the asker has none and would get none
    hosts: bool = False  # the asker can get a device code for its seats


class OwnGame(Struct, frozen=True):
    """One of a player's unfinished games."""

    room: str
    game: str
    phase: Phase
    my_turn: bool
    about: str
    due: float | None  # in seconds since 1970
    clock_ms: int | None = None  # left on the player's own clock
    away: bool = False  # `due` is when their absence loses it
    resting: bool = False  # nobody is ever away from it, so a client need not follow it


class OwnGames(Struct, frozen=True):
    games: list[OwnGame]


class Previewed(Struct, frozen=True):
    info: ServerInfo
    standing: Standing | None = None  # these two are of the room, if one was asked about
    state: State | None = None


class Accepted(Struct, frozen=True):
    seq: int


class RoomSummary(Struct, frozen=True):
    room: str
    game: str
    phase: Phase
    players: list[str]  # the first four
    watchers: int
    seated: int  # how many players there are
    about: str = ""  # its rules and its pace, in words
    shut: bool = False  # it waits, but is full or closed


class RoomPage(Struct, frozen=True):
    rooms: list[RoomSummary]
    next: str | None


class HistoryPage(Struct, frozen=True):
    updates: list[dict[str, Any]]  # as they were stored, so an old game is never reinterpreted
    more: bool


class ExportPage(Struct, frozen=True):
    text: str  # the pages' texts, joined, are the file; a workbook is in base64
    next: int | None


class LoadedBreed(Struct, frozen=True):
    breed: str | None  # stands for exactly this version in a request; nil if the file raised
    traceback: list[str] = []


class Shared(Struct, frozen=True):
    port: int
    pages: list[str] = []  # where friends find the server, the likeliest to work first
    notes: list[str] = []  # what the host has to know


class PageKey(Struct, frozen=True):
    key: str


class Invitation(Struct, frozen=True):
    links: list[str]  # the likeliest to work first
    qr: list[str]  # of the first link: rows of "1" for dark and "0" for light, with no margin
    notes: list[str] = []  # for a host whose own machine is the server


class Update(Struct, Generic[S], frozen=True, tag_field="type", tag="update"):
    room: str
    seq: int
    events: list[Event]
    state: S
