"""The list of games. Nothing else in the server names a game, outside its own folder."""

from fowlplay_server.duel.plugin import DUEL
from fowlplay_server.island.public_island import PublicIsland
from fowlplay_server.island.room import IslandRoom
from fowlplay_server.net.plugin import GamePlugin
from fowlplay_server.party.room import PartyRoom
from fowlplay_server.tournament.plugin import TOURNAMENT
from fowlplay_server.workshop.handlers import HANDLERS as WORKSHOP_HANDLERS

GAMES = [
    DUEL,
    GamePlugin(IslandRoom, permanent_rooms=[PublicIsland]),
    GamePlugin(PartyRoom),
    TOURNAMENT._replace(handlers=[*TOURNAMENT.handlers, *WORKSHOP_HANDLERS]),
]
