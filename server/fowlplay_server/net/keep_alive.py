"""`KeepAlive`, one timer that checks every socket for silence.

A timer for each socket would take a twentieth of a connection's memory.
"""

import asyncio
from collections import deque
from typing import Protocol

QUIET_SECONDS = 7  # after one such stretch of silence a socket is pinged, after the next dropped
_GROUPS = 140  # so that the pings and pongs of a large server are spread out


class Checked(Protocol):
    def check_alive(self) -> None: ...


class KeepAlive:
    """A timing wheel. It checks one group of sockets at each tick, and rests while it has none."""

    def __init__(self) -> None:
        self._groups: deque[set[Checked]] = deque(set() for _ in range(_GROUPS))
        self._is_ticking = False

    def add(self, socket: Checked) -> set[Checked]:
        """Has it checked every `QUIET_SECONDS`, until it takes itself out of the returned set."""
        (group := self._groups[-1]).add(socket)
        if not self._is_ticking:
            self._plan_tick(asyncio.get_running_loop().time())
        return group

    def _plan_tick(self, last: float) -> None:
        """Keeps pace on a busy loop, but does not make up for a stall, when nobody was heard."""
        self._is_ticking = any(self._groups)
        if self._is_ticking:
            loop = asyncio.get_running_loop()
            when = max(last + QUIET_SECONDS / _GROUPS, loop.time())
            loop.call_at(when, self._tick, when)

    def _tick(self, when: float) -> None:
        self._plan_tick(when)
        self._groups.rotate(-1)
        for socket in list(self._groups[-1]):
            socket.check_alive()
