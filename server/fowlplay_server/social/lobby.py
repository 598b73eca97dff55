"""The list of public rooms, and those who keep an eye on it."""

from bisect import bisect_right

from fowlplay_protocol import codec
from fowlplay_protocol.codes import PUBLIC_ISLAND
from fowlplay_protocol.replies import RoomPage, RoomSummary
from fowlplay_server.rooms.audience import Viewer
from fowlplay_server.rooms.manager import RoomManager

_PAGE_ROOMS = 100
_LOOK_SECONDS = 0.5


class Lobby:
    """It looks at the rooms twice a second, and only while followed, so a turn pays nothing."""

    def __init__(self, manager: RoomManager) -> None:
        self._manager = manager
        self._followers: set[Viewer] = set()
        self._told: list[RoomSummary] | None = None
        self._looking = False

    async def page(self, after: str = "") -> RoomPage:
        return _page(await self._listed(), after)

    async def follow(self, viewer: Viewer) -> RoomPage:
        listed = await self._listed()
        if listed != self._told:  # whatever the next look finds is news to somebody
            self._told = None if self._followers else listed
        self._followers.add(viewer)
        self._look_soon()
        return _page(listed)

    def unfollow(self, viewer: Viewer) -> None:
        self._followers.discard(viewer)

    def _look_soon(self) -> None:
        if self._followers and not self._looking:
            self._looking = True
            self._manager.scheduler.later(_LOOK_SECONDS, self._look)

    async def _look(self) -> None:
        try:
            listed = await self._listed()
        finally:
            self._looking = False
            self._look_soon()
        if listed != self._told:
            self._told = listed
            notice = codec.encode_notice("lobby", _page(listed))
            for follower in self._followers:
                follower.line.send(notice)

    async def _listed(self) -> list[RoomSummary]:
        listed = {summary.room: summary for summary in await self._public_rooms()}
        watchers = listed[PUBLIC_ISLAND].watchers if PUBLIC_ISLAND in listed else 0
        listed[PUBLIC_ISLAND] = RoomSummary(PUBLIC_ISLAND, "island", "playing", [], watchers, 0)
        return [listed[code] for code in sorted(listed)]

    async def _public_rooms(self) -> list[RoomSummary]:
        return public_rooms(self._manager)


def public_rooms(manager: RoomManager) -> list[RoomSummary]:
    summaries = (live.summary() for live in manager.rooms.values() if live.room.public)
    # A room whose first update is not stored yet has no players.
    return [s for s in summaries if s.room == PUBLIC_ISLAND or (s.phase != "over" and s.players)]


def _page(listed: list[RoomSummary], after: str = "") -> RoomPage:
    start = bisect_right(listed, after, key=lambda summary: summary.room)
    rooms = listed[start : start + _PAGE_ROOMS]
    return RoomPage(rooms, rooms[-1].room if start + len(rooms) < len(listed) else None)
