"""A player's time in a room in plain mode, and in the rematches that follow it."""

from typing import Any

from fowlplay_client import DuelState, PartyState
from fowlplay_client.plain.duel import DuelStay
from fowlplay_client.plain.guide import GuidedStay
from fowlplay_client.plain.island import IslandStay
from fowlplay_client.plain.party import PartyStay
from fowlplay_client.plain.stay import Stay
from fowlplay_client.plain.terminal import say
from fowlplay_client.usher import Usher
from fowlplay_client.visit import Visit

_STAYS: dict[type, type[Stay[Any]]] = {DuelState: DuelStay, PartyState: PartyStay}


async def stay(usher: Usher, visit: Visit) -> None:
    """Closes the visit, however it ends."""
    try:
        while await _stay_for(visit).run():
            before, visit = visit, await usher.rematch(visit)
            await before.close()
    finally:
        try:
            say_how_to_resume(visit)
        finally:
            await visit.close()


def _stay_for(visit: Visit) -> Stay[Any]:
    kind = GuidedStay if visit.guided else _STAYS.get(type(visit.room.state), IslandStay)
    return kind(visit)


def say_how_to_resume(visit: Visit) -> None:
    if visit.resume_line:
        say(f"The game is not over. To go back to it: {visit.resume_line}")
