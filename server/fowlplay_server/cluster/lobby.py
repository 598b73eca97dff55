"""The lobby of a cluster: every node is asked for its public rooms, so no list is stored."""

import asyncio
from operator import attrgetter

from fowlplay_protocol.replies import RoomSummary
from fowlplay_server.batches import Batcher
from fowlplay_server.cluster import messages
from fowlplay_server.cluster.manager import ClusterRoomManager
from fowlplay_server.cluster.membership import Membership
from fowlplay_server.cluster.rpc import Respond
from fowlplay_server.social.lobby import Lobby, public_rooms

_ANSWER_SECONDS = 0.75  # after which a node's rooms are left out
_SHARING_SECONDS = 0.05  # so that no crowd of clients can make every node list without pause


class ClusterLobby(Lobby):
    _manager: ClusterRoomManager

    def __init__(self, manager: ClusterRoomManager, membership: Membership) -> None:
        super().__init__(manager)
        self._membership = membership
        self._listings = Batcher(self._ask_all_nodes, limit=manager.limits.connections)
        manager.rpc.answer(messages.ListPublicRooms, self._answer)

    async def _answer(self, sender: int, _: messages.ListPublicRooms, respond: Respond) -> None:
        respond(messages.PublicRooms(public_rooms(self._manager)))

    async def _public_rooms(self) -> list[RoomSummary]:
        return await self._listings.add(None)

    async def _ask_all_nodes(self, askers: list[None]) -> list[list[RoomSummary]]:
        await asyncio.sleep(_SHARING_SECONDS)
        manager, question = self._manager, messages.ListPublicRooms()
        manager.require_open()
        asked = (
            manager.rpc.ask(node, question, _ANSWER_SECONDS, attrgetter("rooms"))
            for node in self._membership.others
        )
        answers = await asyncio.gather(*asked, return_exceptions=True)
        rooms = [room for answer in answers if isinstance(answer, list) for room in answer]
        return [rooms + public_rooms(manager)] * len(askers)
