"""The types and actions that all games share."""

from typing import Literal

from msgspec import Struct

Square = tuple[int, int]
"""(row, column), counted from 0 at the top left."""

Phase = Literal["waiting", "playing", "over"]

HOST_SEAT = 0


class Action(Struct, frozen=True, tag_field="kind"):
    """Something that a player does in a room."""


class Abort(Action, frozen=True, tag="abort"):
    """Calls off a game before it is properly under way."""


class Start(Action, frozen=True, tag="start"):
    """The host starts the game."""


class Remove(Action, frozen=True, tag="remove"):
    """The host removes a member, who cannot come back."""

    name: str


class Options(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A room's settings. A misspelt one is an error: ignoring it would start the wrong game."""

    public: bool = False
