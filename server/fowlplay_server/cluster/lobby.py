"""The lobby of a cluster: every node is asked for its public rooms, so no list is stored."""

import asyncio
from operator import attrgetter

from fowlplay_protocol.replies import RoomSummary
from fowlplay_server.batches import Batches
from fowlplay_server.cluster import letters
from fowlplay_server.cluster.membership import Membership
from fowlplay_server.cluster.shared_hall import SharedHall
from fowlplay_server.social.lobby import Lobby, public_rooms

_ANSWER_SECONDS = 0.75  # after which a node's rooms are left out
_SHARING_SECONDS = 0.05  # so that no crowd of clients can make every node list without pause


class SharedLobby(Lobby):
    _hall: SharedHall

    def __init__(self, hall: SharedHall, membership: Membership) -> None:
        super().__init__(hall)
        self._membership = membership
        self._listings = Batches(self._ask_around, most=hall.limits.connections)
        hall.exchange.answer(
            letters.WhatIsPublic,
            lambda _, __, reply: reply(letters.PublicRooms(public_rooms(hall))),
        )

    async def _public_rooms(self) -> list[RoomSummary]:
        return await self._listings.add(None)

    async def _ask_around(self, askers: list[None]) -> list[list[RoomSummary]]:
        await asyncio.sleep(_SHARING_SECONDS)
        hall, question = self._hall, letters.WhatIsPublic()
        hall.require_open()
        asked = (
            hall.exchange.ask(node, question, _ANSWER_SECONDS, attrgetter("rooms"))
            for node in self._membership.others
        )
        answers = await asyncio.gather(*asked, return_exceptions=True)
        rooms = [room for answer in answers if isinstance(answer, list) for room in answer]
        return [rooms + public_rooms(hall)] * len(askers)
