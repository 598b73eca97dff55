"""The list of public rooms, and the connections that follow it."""

import asyncio
from math import inf

from fowlplay_protocol import codec
from fowlplay_protocol.replies import RoomPage
from fowlplay_server.background import Periodic
from fowlplay_server.rooms.audience import Viewer
from fowlplay_server.rooms.index import RoomIndex, permanent_summary
from fowlplay_server.rooms.manager import RoomManager

_LOBBY = "lobby"  # stands for a room's code in a socket's backlog
_PAGE_ROOMS = 100
_REFRESH_SECONDS = 0.5
_QUIET_SECONDS_PER_PAGE = 0.1  # between notices, since a follower then fetches every page
_MOST_QUIET_SECONDS = 10
_NOTICES_PER_STEP = 25  # of the event loop, so that turns get in between


class Lobby:
    """Reads pages from the index of public rooms, and tells its followers when that changes."""

    def __init__(self, manager: RoomManager) -> None:
        self._manager = manager
        self._followers: set[Viewer] = set()
        self._told = 0  # the version that every follower has
        self._quiet_until = -inf
        self.refreshes = Periodic(
            manager.clock, _REFRESH_SECONDS, self._refresh, only_while=lambda: self._followers
        )

    async def page(self, after: str = "") -> RoomPage:
        return self._page(after)

    async def follow(self, viewer: Viewer) -> RoomPage:
        page = await self.page()
        if not self._followers:
            self._told = self._version()
        viewer.socket.flush_room(_LOBBY)
        self._followers.add(viewer)
        self.refreshes.start()
        return page

    def unfollow(self, viewer: Viewer) -> None:
        viewer.socket.flush_room(_LOBBY)
        self._followers.discard(viewer)

    async def _refresh(self) -> None:
        page, now = await self.page(), self._manager.clock.now()
        if self._version() == self._told or now < self._quiet_until:
            return
        pages = sum(len(index.summaries) for index in self._indexes()) // _PAGE_ROOMS
        self._quiet_until = now + min(pages * _QUIET_SECONDS_PER_PAGE, _MOST_QUIET_SECONDS)
        self._told, notice = self._version(), codec.encode_notice("lobby", page)
        for sent, follower in enumerate(list(self._followers), 1):
            if follower in self._followers:
                follower.socket.push(_LOBBY, notice)
            if sent % _NOTICES_PER_STEP == 0:
                await asyncio.sleep(0)

    def _page(self, after: str) -> RoomPage:
        most = _PAGE_ROOMS + 1
        found = {room.room: room for index in self._indexes() for room in index.after(after, most)}
        for code, kind in self._manager.permanent.items():
            if code > after:
                watchers = found[code].watchers if code in found else 0
                found[code] = permanent_summary(code, kind.game, watchers)
        rooms = [found[code] for code in sorted(found)[:_PAGE_ROOMS]]
        return RoomPage(rooms, rooms[-1].room if len(found) > _PAGE_ROOMS else None)

    def _indexes(self) -> list[RoomIndex]:
        return [self._manager.public_rooms]

    def _version(self) -> int:
        """Returns a number that grows whenever the list changes."""
        return self._manager.public_rooms.version
