"""The types and actions that all games share."""

from typing import Literal

from msgspec import Struct

Square = tuple[int, int]
"""(row, column), counted from 0 at the top left."""

Phase = Literal["waiting", "playing", "over"]

Entry = Literal["open", "approve", "closed"]
"""Whether a newcomer gets a seat at once, when the host has seen their name, or not at all."""

HOST_SEAT = 0

Offers = tuple[tuple[str, ...], tuple[str, ...], tuple[str, ...]]
"""What the server would accept now beside a turn, as kinds of action and request, such as "draw".

The first two are for a duel's seats, or for a room's host and its other members. The third is for
those who have no seat.
"""
NO_OFFERS: Offers = (), (), ()


class Action(Struct, frozen=True, tag_field="kind"):
    """Something that a player does in a room."""


class Abort(Action, frozen=True, tag="abort"):
    """Calls off a game before it is properly under way."""


class Start(Action, frozen=True, tag="start"):
    """The host starts the game."""


class Remove(Action, frozen=True, tag="remove"):
    """The host removes a member, who cannot come back."""

    name: str


class SetEntry(Action, frozen=True, tag="set_entry"):
    """The host opens or closes the room to newcomers."""

    entry: Entry


class Admit(Action, frozen=True, tag="admit"):
    """The host gives an applicant a seat. `Remove` turns one down, which this undoes."""

    name: str


class Pause(Action, frozen=True, tag="pause"):
    """The host holds a party where it is, or a tournament before its next round."""

    on: bool = True


class Finish(Action, frozen=True, tag="finish"):
    """The host ends the game early, with the points as they stand when the round is over."""

    at_once: bool = False  # does not wait for the round


HostAction = Start | Remove | SetEntry | Admit | Pause | Finish


class Options(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A room's settings. A misspelt one is an error: ignoring it would start the wrong game."""

    public: bool = False


class HostedOptions(Options, frozen=True, kw_only=True):
    entry: Entry = "open"


class HostedState(Struct, frozen=True, kw_only=True, tag_field="game"):
    """The fields that the state of every room with a host has."""

    phase: Phase
    members: tuple[str | None, ...] = ()  # names by seat; seat 0 is the creator's
    host: int = HOST_SEAT  # another seat while it stands in for the creator
    entry: Entry = "open"
    applicants: int = 0  # who wait for the host to admit them
    offers: Offers = NO_OFFERS
    unremovable: tuple[int, ...] = (HOST_SEAT,)  # the seats whose member the host cannot remove
    called_off: str | None = None  # why it ended without a result
