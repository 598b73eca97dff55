"""The connections that follow a room."""

import asyncio
from collections import Counter
from collections.abc import Set
from typing import Protocol

from fowlplay_server.player import Player


class Socket(Protocol):
    """All that the server knows of a client's socket."""

    def send(self, message: bytes) -> None:
        """Sends without waiting or raising, so that one bad socket cannot affect a room."""

    def push(self, room: str, message: bytes, is_urgent: bool = False) -> None:
        """Like `send`, for a room's message. It may wait for a slow link, unless it is urgent."""

    def flush_room(self, room: str) -> None:
        """Sends whatever of this room still waits, so that a reply cannot overtake it."""

    def hold(self, message: bytes) -> object:
        """Like `send`, but keeps the message until the next one or `flush`, to save a packet."""

    def flush(self) -> None: ...

    def space(self) -> int:
        """How many more bytes it can be sent before it is dropped for not reading."""

    async def ping(self) -> bool:
        """Whether the other end can be heard from right now."""

    def disconnect(self) -> None: ...

    def fell_silent(self) -> bool:
        """Says whether it was given up for dead, so that its last messages may not have arrived."""

    def lag(self) -> float:
        """Returns the seconds that a turn is given back for its way through the network."""

    def measure_lag(self) -> None:
        """Times a round trip along with the next message, unless it has done so lately."""


class Viewer(Protocol):
    """One connection of a player, which can follow rooms."""

    @property
    def socket(self) -> Socket: ...

    @property
    def player(self) -> Player: ...

    @property
    def rooms(self) -> dict[str, None]:
        """The codes that it follows, the oldest first. Audiences keep this up to date."""

    @property
    def waiting_since(self) -> float | None:
        """When its oldest unanswered request came, if it has one."""


class Audience:
    """The viewers of one room, seated or not. A message is encoded once for them all."""

    def __init__(self, code: str) -> None:
        self._code = code
        self._viewers: set[Viewer] = set()
        self._connections: Counter[str] = Counter()

    def __bool__(self) -> bool:
        return bool(self._connections)

    @property
    def present(self) -> Set[str]:
        """The ids of the players with at least one connection here."""
        return self._connections.keys()

    def add(self, viewer: Viewer) -> None:
        if viewer in self._viewers:
            viewer.socket.flush_room(self._code)
        else:
            self._viewers.add(viewer)
            viewer.rooms[self._code] = None
            self._connections[viewer.player.id] += 1

    def remove(self, viewer: Viewer) -> None:
        if viewer in self._viewers:
            viewer.socket.flush_room(self._code)
            self._viewers.remove(viewer)
            del viewer.rooms[self._code]
            self._count_out(viewer.player.id)

    def _count_out(self, player: str) -> None:
        self._connections[player] -= 1
        if not self._connections[player]:
            del self._connections[player]

    def dismiss(self) -> None:
        for viewer in list(self._viewers):
            self.remove(viewer)

    def of(self, players: Set[str]) -> list[Viewer]:
        return [viewer for viewer in self._viewers if viewer.player.id in players]

    def has_request_from_before(self, when: float, players: Set[str]) -> bool:
        """Says whether one of these players still waits for a request that came in time."""
        return any(
            viewer.waiting_since is not None and viewer.waiting_since < when
            for viewer in self.of(players)
        )

    async def drop_if_cut_off(self, players: Set[str]) -> bool:
        """Pings these players. If none answers, disconnects them and returns True.

        The fault is then more likely in the server's network than in theirs.
        """
        viewers = self.of(players)
        if not viewers or await self.ping_any(players):
            return False
        self.disconnect(viewers)
        return True

    async def ping_any(self, players: Set[str]) -> bool:
        pings = [asyncio.ensure_future(viewer.socket.ping()) for viewer in self.of(players)]
        try:
            for answer in asyncio.as_completed(pings):
                if await answer:
                    return True
            return False
        finally:
            for ping in pings:
                ping.cancel()

    def disconnect(self, viewers: list[Viewer]) -> None:
        for viewer in viewers:
            self.remove(viewer)
            viewer.socket.disconnect()

    def show(self, seq: int, update: bytes, is_last: bool, urgent_for: tuple[str, ...]) -> None:
        """Sends an update. The players in `urgent_for` get it ahead of other rooms' messages."""
        for viewer in self._viewers:
            viewer.socket.push(self._code, update, viewer.player.id in urgent_for)

    def tell(self, message: bytes, unless: Set[str] = frozenset()) -> None:
        """Sends a notice to all but the players in `unless`."""
        for viewer in self.of(self.present - unless) if unless else self._viewers:
            viewer.socket.push(self._code, message)
