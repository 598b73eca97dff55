"""Two toy games that the core has never heard of. docs/develop/adding-a-game.md walks through them.

In Nim, two players take 1 to 3 grains in turn, and whoever takes the last wins. A series is a room
whose children are games of Nim, played until somebody has won two.
"""

from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from fowlplay_protocol.common import Action
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.events import Ended, Joined, Started
from fowlplay_server.games import GAMES
from fowlplay_server.net.plugin import GamePlugin
from fowlplay_server.player import Player
from fowlplay_server.rooms.room import Child, Repeat, Room, illegal


class Take(Action, frozen=True, tag="take"):
    grains: Annotated[int, Meta(ge=1, le=3)]


class Took(Struct, tag_field="kind", tag="took"):
    grains: int


class NimState(Struct, tag_field="game", tag="nim"):
    phase: str
    grains: int
    ply: int


class Saved(Struct):
    seats: list[Player | None]
    parent: str | None = None
    takes: list[tuple[int, int]] = []  # the grains, and the seq of the update that took them
    wins: list[int] = []  # in a series, the seat that won each game
    games: list[str] = []  # and their codes
    called_off: bool = False


class TwoSeats(Room):
    """What the two games share: two seats, and an hour for anything to happen."""

    public = False

    @classmethod
    def prepare(cls, request, creator, rng):
        return msgspec.msgpack.encode(Saved([None, None]))

    def save(self):
        return msgspec.msgpack.encode(self.saved)

    def load(self, saved, now):
        self.saved, self.since = msgspec.msgpack.decode(saved, type=Saved), now

    @property
    def seats(self):
        return self.saved.seats

    @property
    def phase(self):
        if self.saved.called_off or self.winner is not None:
            return "over"
        return "playing" if all(self.seats) else "waiting"

    def free_seat(self, player):
        return self.seats.index(None) if self.phase == "waiting" else None

    def join(self, player, request, now):
        if (seat := self.free_seat(player)) is None:
            raise Refusal(Code.ROOM_FULL, "That game has no free seat.")
        self.seats[seat] = player
        return [Joined(seat, player.name), *([Started()] if all(self.seats) else [])]

    def leave(self, player, now):
        return []

    def deadline(self):
        return self.since + 3600

    def expire(self, now):
        return self.call_off("expired", now)

    def call_off(self, reason, now):
        self.saved.called_off = True
        return [Ended(None, reason)]


class Nim(TwoSeats):
    game = "nim"
    actions = (Take,)
    state = NimState

    @property
    def grains(self):
        return 5 - sum(grains for grains, _ in self.saved.takes)

    @property
    def winner(self):
        return None if self.grains else (len(self.saved.takes) - 1) % 2

    @property
    def parent(self):
        return self.saved.parent

    def view(self, now):
        return NimState(self.phase, self.grains, len(self.saved.takes))

    def act(self, player, request, now):
        seat, takes, ply = self.require_seat(player), self.saved.takes, request.ply
        if not isinstance(request.action, Take) or ply is None or ply % 2 != seat:
            raise illegal("That is not yours to do.")
        grains = request.action.grains
        if 0 <= ply < len(takes) and takes[ply][0] == grains:
            return Repeat(takes[ply][1])
        if self.phase != "playing" or ply != len(takes) or grains > self.grains:
            raise illegal("You cannot take that now.")
        takes.append((grains, self.seq + 1))
        self.since = now
        return [Took(grains), *([] if self.grains else [Ended(seat, "won")])]


class SeriesState(Struct, tag_field="game", tag="series"):
    phase: str
    games: list[str]
    wins: list[int]


class Series(TwoSeats):
    game = "series"
    actions = ()
    state = SeriesState

    @property
    def winner(self):
        return next((seat for seat in (0, 1) if self.saved.wins.count(seat) == 2), None)

    def view(self, now):
        return SeriesState(self.phase, self.saved.games, self.saved.wins)

    def act(self, player, request, now):
        raise illegal("Play in the series' games.")

    def children(self, code):
        if self.phase != "playing":
            return {}
        game = Child("nim", msgspec.msgpack.encode(Saved(self.seats, parent=code)))
        return {f"game {len(self.saved.wins) + 1}": game}

    def children_changed(self, found, now):
        if not found:
            return []
        ((code, child),) = found.values()
        if code not in self.saved.games:
            self.saved.games.append(code)
            return [Started()]
        if child.winner is None:
            return []
        self.saved.wins.append(child.winner)
        self.since = now
        return [Ended(self.winner, "won") if self.phase == "over" else Started()]


WITH_TOYS = [*GAMES, GamePlugin(Nim), GamePlugin(Series)]
