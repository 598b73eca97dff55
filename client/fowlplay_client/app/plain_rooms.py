"""A player's time in a room in plain mode, and in the rematches that follow it."""

from typing import Any

from fowlplay_client import DuelState, PartyState
from fowlplay_client.games.duel.guide import GuidedStay
from fowlplay_client.games.duel.plain import PlainDuel
from fowlplay_client.games.island.plain import PlainIsland
from fowlplay_client.games.party.plain import PlainParty
from fowlplay_client.plain.room import PlainRoom
from fowlplay_client.plain.terminal import say
from fowlplay_client.session.launcher import Launcher
from fowlplay_client.session.open_room import OpenRoom

_STAYS: dict[type, type[PlainRoom[Any]]] = {DuelState: PlainDuel, PartyState: PlainParty}


async def stay(launcher: Launcher, opened: OpenRoom) -> None:
    """Closes the visit, however it ends."""
    try:
        while await _stay_for(opened).run():
            before, opened = opened, await launcher.rematch(opened)
            await before.close()
    finally:
        try:
            say_how_to_resume(opened)
        finally:
            await opened.close()


def _stay_for(opened: OpenRoom) -> PlainRoom[Any]:
    kind = GuidedStay if opened.guided else _STAYS.get(type(opened.room.state), PlainIsland)
    return kind(opened)


def say_how_to_resume(opened: OpenRoom) -> None:
    if opened.resume_line:
        say(f"The game is not over. To go back to it: {opened.resume_line}")
