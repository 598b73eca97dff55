"""`PacedSocket`, which keeps a player's link clear for their duel, and measures its delay."""

from math import inf
from os import urandom

from fowlplay_server.clock import UNREAD_SECONDS, Clock
from fowlplay_server.limits import Limits
from fowlplay_server.net.keep_alive import KeepAlive
from fowlplay_server.net.websocket import WebSocket

_LAG_SECONDS = 20  # between two measurements of a player's round trip
_WINDOW_BYTES = 8192  # which a link of 1 Mbit/s carries in 66 ms
_FEW_BYTES = 1024  # which delay a turn by too little to measure


class PacedSocket(WebSocket):
    """A socket on which the updates of a player's own duel go ahead of other rooms' messages.

    Bytes that have been written cannot be overtaken. So other rooms' messages are written only a
    few kilobytes at a time, with a ping behind them, and the rest wait here for its pong. A
    spectator has no clock to lose, and is sent everything at once.
    """

    __slots__ = (
        "_backlog", "_backlog_bytes", "_clock", "_lag", "_lag_ping", "_limits", "_pinged_at",
        "_pushed", "_received",
    )  # fmt: skip

    def __init__(self, limits: Limits, clock: Clock, keep_alive: KeepAlive) -> None:
        super().__init__(limits.message_bytes, keep_alive)
        self._limits, self._clock = limits, clock
        self._lag, self._lag_ping, self._pinged_at = 0.0, b"", -inf
        self._pushed = self._received = 0  # bytes of other rooms' messages, written and confirmed
        self._backlog: list[tuple[str, bytes]] | None = None  # with the room of each
        self._backlog_bytes = 0

    def push(self, room: str, message: bytes, is_urgent: bool = False) -> None:
        if is_urgent:
            if self._backlog:
                self.flush_room(room)
            if self._pushed - self._received > _FEW_BYTES:  # its wait behind those is lag too
                self._time_round_trip()
        if is_urgent or self._pinged_at == -inf:  # or it has never had a seat
            self.hold(message, True)
            self.flush()
        elif self._backlog is None and self._pushed - self._received < _WINDOW_BYTES:
            self._write(message)
        else:
            self._backlog = self._backlog or []
            self._backlog.append((room, message))
            self._backlog_bytes += len(message)
            self._drain()

    def flush_room(self, room: str) -> None:
        waiting = self._backlog or []
        self._backlog = [each for each in waiting if each[0] != room] or None
        for message in (message for code, message in waiting if code == room):
            self._backlog_bytes -= len(message)
            self._write(message)

    def on_pong(self, payload: bytes, came_at: float) -> None:
        if payload and payload == self._lag_ping:
            self._lag, self._lag_ping = came_at - self._pinged_at, b""
        if len(payload) >= 8:
            self._received = int.from_bytes(payload[:8])
            self._drain()

    def _drain(self) -> None:
        """Writes what the link has room for, and whatever is too much to keep."""
        while self._backlog and (
            self._pushed - self._received < _WINDOW_BYTES
            or self._backlog_bytes > self._limits.buffered_bytes // 2
        ):
            _, message = self._backlog.pop(0)
            self._backlog_bytes -= len(message)
            self._write(message)
        self._backlog = self._backlog or None

    def _write(self, message: bytes) -> None:
        self._pushed += self.hold(message, is_shared=True)
        if self._pushed - self._received >= _WINDOW_BYTES:
            self.hold_ping(self._pushed.to_bytes(8))
        self.flush()

    def lag(self) -> float:
        return min(self._lag, self._limits.lag_ms / 1000) + UNREAD_SECONDS

    def measure_lag(self) -> None:
        if self._clock.now() - self._pinged_at > _LAG_SECONDS:
            self._time_round_trip()

    def _time_round_trip(self) -> None:
        self._pinged_at, self._lag_ping = self._clock.now(), self._pushed.to_bytes(8) + urandom(4)
        self.hold_ping(self._lag_ping)
