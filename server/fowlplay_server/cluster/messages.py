"""What nodes say to each other. Any message can be lost, so none holds the only copy of anything.

A session is known by a number that its own node gives it.
"""

from typing import Any

from msgspec import Struct

from fowlplay_protocol.replies import OwnGame, RoomSummary
from fowlplay_server.player import Player


class Message(Struct, frozen=True, array_like=True, tag=True):
    """A message between nodes. On the wire it is an array that starts with its class's name."""


# A request, on its way to the room's owner, and the three ways that it can go


class Command(Message, frozen=True):
    session: int
    player: Player
    address: str
    has_space: bool  # to follow this room
    free_bytes: int  # in its socket's buffer
    id: int | None
    request: Any  # a map, as the client sent it
    lag: float  # seconds on its way to the first node, and waiting there


class Done(Message, frozen=True):
    ok: bytes
    follows: tuple[str, int, bool] | None  # of a snapshot: the room, its seq, and if it has ended


class Refused(Message, frozen=True):
    code: str
    message: str
    limit: str | None


class Moved(Message, frozen=True):
    """The room is not on this node, or no longer."""

    in_doubt: bool
    room: str | None = None  # which room that is, since a request can lead to a child room


# From a room's owner, once to each node that has viewers


class Show(Message, frozen=True):
    room: str
    seq: int
    update: bytes
    is_last: bool
    urgent_for: tuple[str, ...] = ()


class Tell(Message, frozen=True):
    room: str
    notice: bytes
    unless: frozenset[str] = frozenset()


class Dismiss(Message, frozen=True):
    room: str


class Ping(Message, frozen=True):
    room: str
    players: frozenset[str]


class Pong(Message, frozen=True):
    is_any_there: bool


class Disconnect(Message, frozen=True):
    room: str
    players: frozenset[str]


# To a room's owner


class Unsubscribe(Message, frozen=True):
    room: str
    session: int


class Roster(Message, frozen=True):
    """Everybody on the sender who follows one of the receiver's rooms."""

    rooms: dict[str, tuple[int, dict[int, str]]]  # our newest seq, and the players by session
    busy: frozenset[int]  # sessions with a command under way, about which the owner knows better
    missed_messages: bool


class Corrections(Message, frozen=True):
    """Where a roster was wrong."""

    seqs: dict[str, int]
    ended: set[str]
    not_mine: set[str]
    ahead_of_log: set[str]  # rooms whose seq there is past any that the owner has


class ChildChanged(Message, frozen=True):
    """A child of this room has changed in the database."""

    room: str


class EndRoom(Message, frozen=True):
    room: str
    reason: str


class AskOwnGame(Message, frozen=True):
    room: str
    player: Player


class OwnGameFound(Message, frozen=True):
    game: OwnGame | None


class Ack(Message, frozen=True):
    pass


# To any node


class ListPublicRooms(Message, frozen=True):
    """Asks for what has changed `since` a version, or for a part of the list `after` a code."""

    since: int | None = None
    after: str = ""


class PublicRooms(Message, frozen=True):
    rooms: list[RoomSummary]
    version: int
    gone: list[str] | None = None  # set if `rooms` holds only what has changed
    next: str | None = None  # set if the list goes on after this code


class NodesChanged(Message, frozen=True):
    """Asks a node to read the list of nodes now, and not at its usual time."""


class QueueChanged(Message, frozen=True):
    """Asks a node to read the queue now."""
