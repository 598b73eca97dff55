"""The requests that a client can send. Each is sent with an `id`, which its reply repeats."""

from functools import reduce
from operator import or_
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from fowlplay_protocol.common import Abort, HostAction
from fowlplay_protocol.duel import Claim, Draw, Level, PlayOut, Resign, TurnAction
from fowlplay_protocol.formats import Format
from fowlplay_protocol.island import AddAnimal, RemoveAnimal
from fowlplay_protocol.party import PartyAction
from fowlplay_protocol.tournament import SitOut
from fowlplay_protocol.workshop import Kind

AnyAction = (
    TurnAction
    | Resign
    | Draw
    | Claim
    | PlayOut
    | Abort
    | HostAction
    | AddAnimal
    | RemoveAnimal
    | PartyAction
    | SitOut
)

LONGEST_LEADERBOARD_PAGE = 100
TableName = Literal["standings", "games", "scores", "leaderboard"]

_Short = Annotated[str, Meta(max_length=256)]
_Hex = Annotated[str, Meta(min_length=16, max_length=256, pattern=r"^([0-9a-f]{2})+$")]
_Page = Annotated[str, Meta(max_length=200, pattern=r"^https?://[!$-~]+/$(?!\n)")]
_Count = Annotated[int, Meta(ge=0, lt=2**62)]


class Request(Struct, frozen=True, tag_field="type", omit_defaults=True):
    pass


class Hello(Request, frozen=True, tag="hello"):
    protocol: int
    name: str
    token: str | None = None
    bot: bool = False
    sealed: _Hex | None = None  # in place of `token`, after a `challenge`
    code: _Short | None = None  # a device code, which makes a new `token` its player's


class Challenge(Request, frozen=True, tag="challenge"):
    """Asks the server, before `hello`, to show that it knows a token. See `tokens.py`."""

    token_id: Annotated[str, Meta(pattern=r"^[0-9a-f]{16}$")]
    nonce: _Hex


class AskDeviceCode(Request, frozen=True, tag="device_code"):
    """Asks for a code that brings the player to another device, or a host's guest to a seat."""

    nonce: _Hex
    proof: _Hex  # of the token. See `tokens.py`
    page: _Page | None = None
    room: str | None = None
    name: _Short = ""  # of whoever has the seat in that room


class Info(Request, frozen=True, tag="info"):
    pass


class Ping(Request, frozen=True, tag="ping"):
    """Gets `ok`. It is for web pages, which cannot send a WebSocket ping."""


class Preview(Request, frozen=True, tag="preview"):
    """Asks, even before `hello`, for what a newcomer needs in order to choose."""

    room: str | None = None


class Create(Request, frozen=True, tag="create"):
    game: str
    options: dict[str, Any] | None = None
    breed: str | None = None
    key: _Short | None = None


class Join(Request, frozen=True, tag="join"):
    room: str
    breed: str | None = None


class Watch(Request, frozen=True, tag="watch"):
    room: str
    hidden: bool = False  # the player cannot see it just now, as on a page in the background


class Unwatch(Request, frozen=True, tag="unwatch"):
    """Stops this connection's updates, and keeps the seat."""

    room: str


class Games(Request, frozen=True, tag="games"):
    """Asks for the player's unfinished games."""


class Peek(Request, frozen=True, tag="peek"):
    """Asks for the player's seat and the room's phase, without entering the room."""

    room: str


class Act(Request, frozen=True, tag="act"):
    room: str
    action: AnyAction
    ply: int | None = None

    def __post_init__(self) -> None:
        if self.ply is None and isinstance(self.action, TurnAction):
            raise ValueError("A turn needs the `ply` that it answers")


class Check(Act, frozen=True, tag="check"):
    """Gets the refusal that the same `act` would get, and changes nothing either way."""


class Leave(Request, frozen=True, tag="leave"):
    room: str


class ListRooms(Request, frozen=True, tag="list"):
    after: _Short | None = None


class History(Request, frozen=True, tag="history"):
    room: str
    after: _Count = 0


class Hint(Request, frozen=True, tag="hint"):
    room: str


class Review(Request, frozen=True, tag="review"):
    room: str
    ply: Annotated[int, Meta(ge=0, lt=2**31)] = 0


class Retry(Request, frozen=True, tag="retry"):
    """Opens a puzzle from a finished duel, at a turn whose forced win its review has found."""

    room: str
    ply: Annotated[int, Meta(ge=0, lt=2**31)]
    key: _Short | None = None


class AskProgress(Request, frozen=True, tag="progress"):
    """Asks how far this player has come on the ladder and with the puzzles."""


class AskScorecard(Request, frozen=True, tag="scorecard"):
    """Asks for the rounds of a tournament's entrant, from which their tie-breaks are added up."""

    room: str
    name: _Short


class Export(Request, frozen=True, tag="export"):
    """Asks for a page of a file of results. All tables but the leaderboard are of a `room`."""

    table: TableName
    format: Format = "csv"
    room: str | None = None
    rules: str = "classic"
    after: _Count = 0


THE_PAGE = ""
"""In place of a room to share: the tunnel is kept for as long as the owner's page is open."""


class Share(Request, frozen=True, tag="share"):
    """Asks this machine's own server to listen on the network while `room` lasts."""

    room: str
    secret: str
    port: Annotated[int, Meta(ge=0, le=65_535)] | None = None
    host: _Short | None = None  # one address to listen on; nil for all
    tunnel: Annotated[str, Meta(max_length=4096)] | None = None  # the cloudflared to run instead
    public_url: _Page | None = None  # a tunnel of the player's own, which leads to the port


class AskInvite(Request, frozen=True, tag="invite"):
    """Asks for the links to a room and a QR code. `page` is the address of the page that asks."""

    room: str
    page: _Page
    key: _Short | None = None  # with which a machine's own page hosts the room on the network
    internet: bool = False  # with the key: through a tunnel


class AskPageKey(Request, frozen=True, tag="page_key"):
    """Asks for the key with which a page hosts, for the ticket that `fowlplay web` has given it."""

    ticket: _Short


class LoadBreed(Request, frozen=True, tag="load_breed"):
    """Asks this machine's own server to check the breed in one of its files, and to offer it."""

    path: Annotated[str, Meta(max_length=4096)]
    secret: str


class FollowLobby(Request, frozen=True, tag="lobby"):
    """Lists the rooms as `list` does, and subscribes to a notice whenever the list changes."""

    on: bool = True


class Queue(Request, frozen=True, tag="queue"):
    rules: str = "classic"
    breed: str | None = None


class Unqueue(Request, frozen=True, tag="unqueue"):
    pass


class AskRematch(Request, frozen=True, tag="rematch"):
    """Offers a rematch of a finished duel, or takes the one on offer."""

    room: str
    breed: str | None = None  # nil keeps the one that the player had


class Say(Request, frozen=True, tag="say"):
    room: str
    text: str
    key: _Short | None = None


class ReadChat(Request, frozen=True, tag="chat"):
    room: str


class Mute(Request, frozen=True, tag="mute"):
    player: _Short
    on: bool = True


class Leaderboard(Request, frozen=True, tag="leaderboard"):
    """Asks for `most` ratings below the rank `after`, as they stand now."""

    rules: str = "classic"
    after: _Count = 0
    most: Annotated[int, Meta(ge=1, le=LONGEST_LEADERBOARD_PAGE)] = 50


class Record(Request, frozen=True, tag="record"):
    after: _Count | None = None


# The workshop. A `key` shows that the asker owns this machine's own server, where it is always on:
# it is that server's secret, or what the owner's page makes of its key for the room `WORKSHOP`.


class AskWorkshop(Request, frozen=True, tag="workshop"):
    """Asks for the player's drafts, and has the sandbox built if it is not."""

    key: _Short | None = None


class Upload(Request, frozen=True, tag="upload"):
    """Sends ahead one piece of a `text` that is too long for one message."""

    text: str
    part: _Count  # from 0
    key: _Short | None = None


class SaveDraft(Request, frozen=True, tag="save_draft"):
    kind: Kind
    revision: _Count  # the one that it replaces
    text: str
    parts: _Count = 0  # how many uploads go in front of `text`
    key: _Short | None = None


class CheckBreed(Request, frozen=True, tag="check_breed"):
    """Asks for the numbers of the player's saved breed, and how it does in the trial."""

    rules: _Short = "fuse"
    key: _Short | None = None


class Run(Request, frozen=True, tag="run"):
    """Opens a private duel of the saved drafts against a `level`, a `rival`, or else themselves."""

    level: Level | None = None
    by_hand: bool = False  # the player takes the turns of seat 0, in place of their bot
    tournament: _Short | None = None  # whose rules it has
    rival: _Short | None = None  # an entry in that tournament
    key: _Short | None = None
    rules: _Short = "fuse"  # without a `tournament`


class AskOutput(Request, frozen=True, tag="output"):
    """Asks what a duel's code has printed, as far as the player may read it."""

    room: str
    after: _Count = 0


class Enter(Request, frozen=True, tag="enter"):
    """Enters a copy of the saved drafts in a tournament, in place of any earlier copy."""

    room: str
    breed: _Short | None = None  # one of the server's, in place of the draft
    by_hand: bool = False  # only the breed is entered, and the player takes their own turns
    key: _Short | None = None


class PutProgram(Request, frozen=True, tag="put_program"):
    """Stores a `Program` for `enter_for`."""

    text: str  # its msgpack, in base64
    parts: _Count = 0
    key: _Short | None = None


class EnterFor(Request, frozen=True, tag="enter_for"):
    """A tournament's host enters somebody's programs, or updates the entry of that name."""

    room: str
    name: _Short
    bot: _Short  # these two are versions, from `put_program`
    own_breed: _Short | None = None
    breed: _Short | None = None  # one of the server's, if they have none of their own
    key: _Short | None = None


class AskEntries(Request, frozen=True, tag="entries"):
    """A tournament's host asks for a page of a zip of its entries."""

    room: str
    after: _Count = 0


class OpenWorkshop(Request, frozen=True, tag="open_workshop"):
    """Asks this machine's own server to let guests use the workshop while a tournament lasts."""

    room: str
    key: _Short


AnyRequest: Any = reduce(or_, [*Request.__subclasses__(), Check])
"""The union of all the requests above."""
