"""The list of public rooms, and the connections that follow it."""

from bisect import bisect_right

from fowlplay_protocol import codec
from fowlplay_protocol.replies import RoomPage, RoomSummary
from fowlplay_server.background import Periodic
from fowlplay_server.rooms.audience import Viewer
from fowlplay_server.rooms.manager import RoomManager

_PAGE_ROOMS = 100
_REFRESH_SECONDS = 0.5


class Lobby:
    """Lists the rooms twice a second, and only while it is followed, so a turn pays nothing."""

    def __init__(self, manager: RoomManager) -> None:
        self._manager = manager
        self._followers: set[Viewer] = set()
        self._told: list[RoomSummary] | None = None
        self.refreshes = Periodic(
            manager.clock, _REFRESH_SECONDS, self._refresh, only_while=lambda: self._followers
        )

    async def page(self, after: str = "") -> RoomPage:
        return _page(await self._listed(), after)

    async def follow(self, viewer: Viewer) -> RoomPage:
        listed = await self._listed()
        if listed != self._told:  # whatever the next refresh finds is news to somebody
            self._told = None if self._followers else listed
        self._followers.add(viewer)
        self.refreshes.start()
        return _page(listed)

    def unfollow(self, viewer: Viewer) -> None:
        self._followers.discard(viewer)

    async def _refresh(self) -> None:
        listed = await self._listed()
        if listed != self._told:
            self._told = listed
            notice = codec.encode_notice("lobby", _page(listed))
            for follower in self._followers:
                follower.socket.send(notice)

    async def _listed(self) -> list[RoomSummary]:
        listed = {summary.room: summary for summary in await self._public_rooms()}
        for code, kind in self._manager.permanent.items():
            watchers = listed[code].watchers if code in listed else 0
            listed[code] = RoomSummary(code, kind.game, "playing", [], watchers, 0)
        return [listed[code] for code in sorted(listed)]

    async def _public_rooms(self) -> list[RoomSummary]:
        return public_rooms(self._manager)


def public_rooms(manager: RoomManager) -> list[RoomSummary]:
    summaries = (live.summary() for live in manager.rooms.values() if live.room.public)
    # A room whose first update is not stored yet has no players.
    return [
        s for s in summaries if s.room in manager.permanent or (s.phase != "over" and s.players)
    ]


def _page(listed: list[RoomSummary], after: str = "") -> RoomPage:
    start = bisect_right(listed, after, key=lambda summary: summary.room)
    rooms = listed[start : start + _PAGE_ROOMS]
    return RoomPage(rooms, rooms[-1].room if start + len(rooms) < len(listed) else None)
