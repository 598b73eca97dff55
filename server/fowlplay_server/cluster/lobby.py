"""The lobby of a cluster: a node keeps a copy of each other node's index, and asks for changes."""

import asyncio
from math import inf
from typing import NamedTuple

from fowlplay_protocol.replies import RoomPage
from fowlplay_server.batches import Batcher
from fowlplay_server.cluster.manager import ClusterRoomManager
from fowlplay_server.cluster.membership import Membership
from fowlplay_server.cluster.messages import ListPublicRooms, PublicRooms
from fowlplay_server.cluster.rpc import Respond
from fowlplay_server.rooms.index import RoomIndex
from fowlplay_server.social.lobby import Lobby

_ANSWER_SECONDS = 0.75  # after which a node's rooms are left out
_SHARING_SECONDS = 0.05  # so that no crowd of clients can make every node answer without pause
_FRESH_SECONDS = 1  # for which the copies serve any page but the first
_ROOMS_PER_ANSWER = 1000
_ROOMS_PER_STEP = 100  # of the event loop


class _Copy(NamedTuple):
    rooms: RoomIndex
    version: int | None  # of the original


class ClusterLobby(Lobby):
    _manager: ClusterRoomManager

    def __init__(self, manager: ClusterRoomManager, membership: Membership) -> None:
        super().__init__(manager)
        self._membership = membership
        self._copies: dict[int, _Copy] = {}  # by node
        self._copy_changes = 0
        self._fresh_until = -inf
        self._syncs = Batcher(self._sync_all, limit=manager.limits.connections)
        manager.rpc.answer(ListPublicRooms, self._answer)

    async def page(self, after: str = "") -> RoomPage:
        if not after or self._manager.clock.now() > self._fresh_until:
            await self._syncs.add(None)
        return self._page(after)

    def _indexes(self) -> list[RoomIndex]:
        return [copy.rooms for copy in self._copies.values()] + super()._indexes()

    def _version(self) -> int:
        return super()._version() + self._copy_changes

    async def _answer(self, sender: int, asked: ListPublicRooms, respond: Respond) -> None:
        index = self._manager.public_rooms
        listed = index.summaries
        if asked.since is not None and (codes := index.changed_since(asked.since)) is not None:
            rooms = [listed[code] for code in codes if code in listed]
            gone = [code for code in codes if code not in listed]
            respond(PublicRooms(rooms, index.version, gone))
        else:
            rooms = index.after(asked.after, _ROOMS_PER_ANSWER)
            last = rooms[-1].room if len(rooms) == _ROOMS_PER_ANSWER else None
            respond(PublicRooms(rooms, index.version, next=last))

    async def _sync_all(self, askers: list[None]) -> list[None]:
        await asyncio.sleep(_SHARING_SECONDS)
        self._manager.require_open()
        nodes = list(self._membership.others)
        copies = await asyncio.gather(*map(self._sync, nodes), return_exceptions=True)
        answered = {n: c for n, c in zip(nodes, copies, strict=True) if isinstance(c, _Copy)}
        lost = self._copies.keys() - answered.keys()
        self._copy_changes += any(self._copies[node].rooms.summaries for node in lost)
        self._copies = answered
        self._fresh_until = self._manager.clock.now() + _FRESH_SECONDS
        return askers

    async def _sync(self, node: int) -> _Copy:
        """Returns an up-to-date copy of a node's index."""
        old = self._copies.get(node) or _Copy(RoomIndex(), None)
        first = answer = await self._ask(node, ListPublicRooms(old.version))
        if answer.gone is not None:
            await _apply(answer, old.rooms)
            self._copy_changes += answer.version != old.version
            return _Copy(old.rooms, answer.version)
        await _apply(answer, rooms := RoomIndex())
        while answer.next is not None:
            answer = await self._ask(node, ListPublicRooms(after=answer.next))
            await _apply(answer, rooms)
        # The next sync fetches whatever has changed since the first part.
        self._copies[node] = copy = _Copy(rooms, first.version)
        self._copy_changes += rooms.summaries != old.rooms.summaries
        return copy

    async def _ask(self, node: int, question: ListPublicRooms) -> PublicRooms:
        answer: PublicRooms = await self._manager.rpc.ask(
            node, question, _ANSWER_SECONDS, lambda said: said
        )
        return answer


async def _apply(answer: PublicRooms, index: RoomIndex) -> None:
    changes = {room.room: room for room in answer.rooms} | dict.fromkeys(answer.gone or ())
    for done, (code, summary) in enumerate(changes.items(), 1):
        index.put(code, summary)
        if done % _ROOMS_PER_STEP == 0:
            await asyncio.sleep(0)
