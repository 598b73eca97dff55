"""The list of public rooms, and those who keep an eye on it."""

from bisect import bisect_right

from fowlplay_protocol import codec
from fowlplay_protocol.codes import PUBLIC_ISLAND
from fowlplay_protocol.replies import RoomPage, RoomSummary
from fowlplay_server.hall.audience import Viewer
from fowlplay_server.hall.hall import Hall

_PAGE_ROOMS = 100
_LOOK_SECONDS = 0.5


class Lobby:
    """It looks at the rooms twice a second, and only while followed, so a turn pays nothing."""

    def __init__(self, hall: Hall) -> None:
        self._hall = hall
        self._followers: set[Viewer] = set()
        self._told: list[RoomSummary] | None = None
        self._looking = False

    def page(self, after: str = "") -> RoomPage:
        return _page(self._listed(), after)

    def follow(self, viewer: Viewer) -> RoomPage:
        listed = self._listed()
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
            self._hall.clock.call_at(self._hall.clock.now() + _LOOK_SECONDS, self._look)

    def _look(self) -> None:
        self._looking = False
        if (listed := self._listed()) != self._told:
            self._told = listed
            notice = codec.encode_notice("lobby", _page(listed))
            for follower in self._followers:
                follower.line.send(notice)
        self._look_soon()

    def _listed(self) -> list[RoomSummary]:
        rooms = self._hall.rooms
        summaries = (live.summary() for live in rooms.values() if live.room.public)
        # A room whose first update is not stored yet has no players, and nor has the island.
        listed = [summary for summary in summaries if summary.phase != "over" and summary.players]
        watchers = rooms[PUBLIC_ISLAND].summary().watchers if PUBLIC_ISLAND in rooms else 0
        listed.append(RoomSummary(PUBLIC_ISLAND, "island", "playing", [], watchers))
        return sorted(listed, key=lambda summary: summary.room)


def _page(listed: list[RoomSummary], after: str = "") -> RoomPage:
    start = bisect_right(listed, after, key=lambda summary: summary.room)
    rooms = listed[start : start + _PAGE_ROOMS]
    return RoomPage(rooms, rooms[-1].room if start + len(rooms) < len(listed) else None)
