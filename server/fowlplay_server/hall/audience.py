"""The connections that follow a room."""

from collections import Counter
from collections.abc import Set
from typing import Protocol

from fowlplay_server.rooms.room import Player


class Line(Protocol):
    """All that the server knows of a client's socket."""

    def send(self, message: bytes) -> None:
        """Never waits and never raises: a room does not care about one bad socket."""

    def hold(self, message: bytes) -> None:
        """Like `send`, but it may wait for the next message, or for `release`."""

    def release(self) -> None: ...

    async def is_there(self) -> bool:
        """Whether the other end can be heard from right now."""

    def hang_up(self) -> None: ...


class Viewer(Protocol):
    @property
    def line(self) -> Line: ...

    @property
    def player(self) -> Player: ...

    @property
    def rooms(self) -> set[str]:
        """The codes that it follows. Audiences keep this up to date."""


class Audience:
    def __init__(self, code: str) -> None:
        self._code = code
        self._viewers: set[Viewer] = set()
        self._connections: Counter[str] = Counter()

    def __bool__(self) -> bool:
        return bool(self._viewers)

    @property
    def present(self) -> Set[str]:
        """The ids of the players with at least one connection here."""
        return self._connections.keys()

    def add(self, viewer: Viewer) -> None:
        if viewer not in self._viewers:
            self._viewers.add(viewer)
            viewer.rooms.add(self._code)
            self._connections[viewer.player.id] += 1

    def remove(self, viewer: Viewer) -> None:
        if viewer in self._viewers:
            self._viewers.remove(viewer)
            viewer.rooms.discard(self._code)
            self._connections[viewer.player.id] -= 1
            if not self._connections[viewer.player.id]:
                del self._connections[viewer.player.id]

    def dismiss(self) -> None:
        for viewer in list(self._viewers):
            self.remove(viewer)

    def of(self, players: Set[str]) -> list[Viewer]:
        return [viewer for viewer in self._viewers if viewer.player.id in players]

    def tell(self, message: bytes, unless: Set[str] = frozenset()) -> None:
        """`unless` are the players who are not to hear it."""
        for viewer in self.of(self.present - unless) if unless else self._viewers:
            viewer.line.send(message)
