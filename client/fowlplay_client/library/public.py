"""The library's public names, which `fowlplay_client` exports."""

from fowlplay_client.library.client import Client, connect
from fowlplay_client.library.invite import Invite
from fowlplay_client.library.room import LinkChange, Room
from fowlplay_client.library.websocket import Unreachable
from fowlplay_protocol.common import Abort, Admit, Finish, Pause, SetEntry
from fowlplay_protocol.duel import Claim, Draw, DuelState, Fire, Move, Resign, Special, Turn
from fowlplay_protocol.errors import Refusal
from fowlplay_protocol.island import AddAnimal, IslandState, Remove, RemoveAnimal, Start
from fowlplay_protocol.party import PartyState, PlaceCats, PlanRoute
from fowlplay_protocol.replies import Presence, Update
from fowlplay_protocol.social import ChatLine, Rematch
from fowlplay_protocol.tournament import SitOut, TournamentState

__all__ = [
    "Abort",
    "AddAnimal",
    "Admit",
    "ChatLine",
    "Claim",
    "Client",
    "Draw",
    "DuelState",
    "Finish",
    "Fire",
    "Invite",
    "IslandState",
    "LinkChange",
    "Move",
    "PartyState",
    "Pause",
    "PlaceCats",
    "PlanRoute",
    "Presence",
    "Refusal",
    "Rematch",
    "Remove",
    "RemoveAnimal",
    "Resign",
    "Room",
    "SetEntry",
    "SitOut",
    "Special",
    "Start",
    "TournamentState",
    "Turn",
    "Unreachable",
    "Update",
    "connect",
]
