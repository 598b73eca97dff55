"""The host's say over who is on an island or at a party."""

from msgspec import Struct

from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.island import HOST_SEAT
from fowlplay_protocol.text import name_key, quoted
from fowlplay_server.rooms.room import Player, Repeat, Room, illegal


class Removal(Struct, frozen=True):
    """Who was sent away, and in which update."""

    player: Player
    seq: int


def seat_to_remove(name: str, room: Room, removals: list[Removal]) -> int | Repeat:
    key = name_key(name)
    seats = {name_key(who.name): seat for seat, who in enumerate(room.seats) if who}
    if key not in seats:
        for removal in removals:
            if name_key(removal.player.name) == key:
                return Repeat(removal.seq)
        raise illegal(f"No member here is called {quoted(name)}.")
    if room.phase == "over":
        raise illegal("The game is over.")
    if seats[key] == HOST_SEAT:
        raise illegal("The host cannot be removed.")
    return seats[key]


def was_removed(player: Player, removals: list[Removal]) -> bool:
    return any(removal.player.id == player.id for removal in removals)


def refuse_if_removed(player: Player, removals: list[Removal]) -> None:
    if was_removed(player, removals):
        raise Refusal(Code.NOT_ALLOWED, "The host has removed you from that room.")
