"""What nodes say to each other. Any letter can be lost, so none holds the only copy of anything.

Two releases run side by side in an upgrade: add kinds, or fields at the end with defaults.
A session is known by a number that its own node gives it.
"""

from msgspec import Struct

from fowlplay_protocol.replies import RoomSummary
from fowlplay_protocol.requests import AnyRequest
from fowlplay_server.rooms.room import Player


class Letter(Struct, frozen=True, array_like=True, tag=True):
    pass


# A request, on its way to the room's owner, and the three ways that it can go


class Command(Letter, frozen=True):
    session: int
    player: Player
    address: str
    too_fast: bool
    has_space: bool  # to follow this room
    free_bytes: int  # on its line
    id: int | None
    request: AnyRequest


class Done(Letter, frozen=True):
    ok: bytes
    follows: tuple[str, int, bool] | None  # of a snapshot: the room, its seq, and if it has ended


class Refused(Letter, frozen=True):
    code: str
    message: str
    limit: str | None


class Moved(Letter, frozen=True):
    """It is not my room, or no longer."""

    in_doubt: bool
    room: str | None = None  # the one that is not mine, since a rematch needs two


# From a room's owner, once to each node that has viewers


class Show(Letter, frozen=True):
    room: str
    seq: int
    update: bytes
    is_last: bool


class Tell(Letter, frozen=True):
    room: str
    notice: bytes
    unless: frozenset[str] = frozenset()


class Dismiss(Letter, frozen=True):
    room: str


class Ping(Letter, frozen=True):
    room: str
    players: frozenset[str]


class Pong(Letter, frozen=True):
    is_any_there: bool


class HangUp(Letter, frozen=True):
    room: str
    players: frozenset[str]


# To a room's owner


class Gone(Letter, frozen=True):
    room: str
    session: int


class Roster(Letter, frozen=True):
    """All who follow your rooms from here."""

    rooms: dict[str, tuple[int, dict[int, str]]]  # our newest seq, and the players by session
    busy: frozenset[int]  # sessions with a command under way, about which you know better
    missed_letters: bool


class Corrections(Letter, frozen=True):
    """Where a roster was wrong."""

    seqs: dict[str, int]
    ended: set[str]
    not_mine: set[str]
    never_were: set[str]  # rooms whose seq there is past any that I have


class Rematched(Letter, frozen=True):
    """The database has news of this room's rematch."""

    room: str


class Noted(Letter, frozen=True):
    pass


# To any node


class WhatIsPublic(Letter, frozen=True):
    pass


class PublicRooms(Letter, frozen=True):
    rooms: list[RoomSummary]


class NodesChanged(Letter, frozen=True):
    """Look in the database now, and not at your usual time."""


class QueueChanged(Letter, frozen=True):
    """Likewise."""
