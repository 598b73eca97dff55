"""`FairQueue`, a round-robin queue in which asking more often gets nobody more turns."""

import asyncio
from collections import deque
from collections.abc import Hashable
from typing import Generic, TypeVar

T = TypeVar("T")

_MOST_PASSED = 1000

Asker = tuple[Hashable, Hashable]
"""An address, and a player at that address."""


class FairQueue(Generic[T]):
    """Takes turns among the addresses that wait, and within each among its players."""

    def __init__(self) -> None:
        self._lines: dict[Hashable, dict[Hashable, deque[asyncio.Future[T]]]] = {}
        self._passes: dict[Asker, int] = {}

    def join(self, asker: Asker) -> asyncio.Future[T]:
        """Returns a ticket, which `pop` gives out when its turn comes. Cancel it to leave."""
        address, player = asker
        ticket: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._lines.setdefault(address, {}).setdefault(player, deque()).append(ticket)
        return ticket

    def pass_over(self, asker: Asker, turns: int) -> None:
        """Makes an asker sit out that many turns, which cost nothing while nobody else waits."""
        self._passes[asker] = self._passes.pop(asker, 0) + turns
        if len(self._passes) > _MOST_PASSED:
            del self._passes[next(iter(self._passes))]

    def pop(self) -> asyncio.Future[T] | None:
        """Returns the next ticket, and sends its player and its address to the back."""
        while self._lines:
            players = self._lines.pop(address := next(iter(self._lines)))
            tickets = players.pop(player := next(iter(players)))
            if passes := self._passes.get((address, player)):
                self._passes[address, player] = passes - 1
            ticket = None if passes else tickets.popleft()
            if tickets:
                players[player] = tickets
            if players:
                self._lines[address] = players
            if ticket and not ticket.done():
                return ticket
        return None

    def crowding(self) -> int:
        """Returns among how many tickets the next one's fair share of the time is divided.

        One rival address and one rival player are not counted. Otherwise a single client with many
        tickets would halve everybody else's share.
        """
        players = next(iter(self._lines.values()), {})
        tickets = next(iter(players.values()), ())
        return max(1, len(self._lines) - 1) * max(1, len(players) - 1) * max(1, len(tickets))
