"""One state machine a room: a command goes in, and events or a refusal come out."""

from fowlplay_server.rooms.duel import DuelRoom
from fowlplay_server.rooms.island import IslandRoom
from fowlplay_server.rooms.party import PartyRoom
from fowlplay_server.rooms.room import Room

GAMES: dict[str, type[Room]] = {
    DuelRoom.game: DuelRoom,
    IslandRoom.game: IslandRoom,
    PartyRoom.game: PartyRoom,
}
