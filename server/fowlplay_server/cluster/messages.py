"""What nodes say to each other. Any message can be lost, so none holds the only copy of anything.

Two releases run side by side in an upgrade: add kinds, or fields at the end with defaults.
A session is known by a number that its own node gives it.
"""

from msgspec import Struct

from fowlplay_protocol.replies import RoomSummary
from fowlplay_protocol.requests import AnyRequest
from fowlplay_server.rooms.room import Player


class Message(Struct, frozen=True, array_like=True, tag=True):
    pass


# A request, on its way to the room's owner, and the three ways that it can go


class Command(Message, frozen=True):
    session: int
    player: Player
    address: str
    too_fast: bool
    has_space: bool  # to follow this room
    free_bytes: int  # on its line
    id: int | None
    request: AnyRequest


class Done(Message, frozen=True):
    ok: bytes
    follows: tuple[str, int, bool] | None  # of a snapshot: the room, its seq, and if it has ended


class Refused(Message, frozen=True):
    code: str
    message: str
    limit: str | None


class Moved(Message, frozen=True):
    """It is not my room, or no longer."""

    in_doubt: bool
    room: str | None = None  # the one that is not mine, since a rematch needs two


# From a room's owner, once to each node that has viewers


class Show(Message, frozen=True):
    room: str
    seq: int
    update: bytes
    is_last: bool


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


class HangUp(Message, frozen=True):
    room: str
    players: frozenset[str]


# To a room's owner


class Gone(Message, frozen=True):
    room: str
    session: int


class Roster(Message, frozen=True):
    """All who follow your rooms from here."""

    rooms: dict[str, tuple[int, dict[int, str]]]  # our newest seq, and the players by session
    busy: frozenset[int]  # sessions with a command under way, about which you know better
    missed_messages: bool


class Corrections(Message, frozen=True):
    """Where a roster was wrong."""

    seqs: dict[str, int]
    ended: set[str]
    not_mine: set[str]
    never_were: set[str]  # rooms whose seq there is past any that I have


class Rematched(Message, frozen=True):
    """The database has news of this room's rematch."""

    room: str


class Noted(Message, frozen=True):
    pass


# To any node


class WhatIsPublic(Message, frozen=True):
    pass


class PublicRooms(Message, frozen=True):
    rooms: list[RoomSummary]


class NodesChanged(Message, frozen=True):
    """Look in the database now, and not at your usual time."""


class QueueChanged(Message, frozen=True):
    """Likewise."""
