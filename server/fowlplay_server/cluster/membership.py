"""A node is in the cluster while it has its lease and hears itself on Redis.

Out of it, it has no rooms, so no clock runs, and any node that is still in can take them.
"""

import asyncio
import logging
import time
from collections.abc import Callable

from fowlplay_server.background import Periodic
from fowlplay_server.cluster import messages
from fowlplay_server.cluster.manager import ClusterRoomManager
from fowlplay_server.cluster.rosters import Rosters
from fowlplay_server.storage.store import StorageError

log = logging.getLogger(__name__)

_HEARTBEAT_SECONDS = 0.5
_ROSTER_SECONDS = 1
_ROOMS_AT_ONCE = 200


class Membership:
    """Joins and leaves the cluster, keeps track of the other nodes, and takes over their rooms."""

    def __init__(self, manager: ClusterRoomManager, rosters: Rosters) -> None:
        self.others: frozenset[int] = frozenset()
        self.out_since: float | None = time.monotonic()
        self._last_error: str | None = None
        self.on_join: Callable[[], None] = lambda: None
        self._manager, self._rosters = manager, rosters
        self._lease, self._rpc = manager.store.lease, manager.rpc
        # Apart, because a heartbeat also keeps the lease, and must not wait for a long takeover.
        self._heartbeats = Periodic(manager.clock, _HEARTBEAT_SECONDS, self._heartbeat)
        self._takeovers = Periodic(manager.clock, _ROSTER_SECONDS, self._take_over)
        self._rpc.on(messages.NodesChanged, lambda *_: None)  # until the first heartbeat is over

    async def start(self) -> None:
        await self._heartbeat()
        self._lease.on_loss = self._heartbeats.hurry
        self._rpc.on(messages.NodesChanged, self._on_nodes_changed)
        self._heartbeats.start()
        self._takeovers.start()

    async def stop(self) -> None:
        """Hands every room over."""
        await self._heartbeats.stop()
        log.info("rooms to hand over: %d", len(self._manager.rooms))
        await self._leave()
        await self._takeovers.stop()

    def problem(self) -> str | None:
        if not self._rpc.bus.is_connected:
            return "Redis cannot be reached."
        try:
            self._manager.require_open()
        except StorageError:
            return "It has no session with PostgreSQL."
        return None

    def _on_nodes_changed(self, sender: int, message: messages.NodesChanged) -> None:
        self._heartbeats.hurry()
        self._takeovers.hurry()  # the sender may just have freed a dead node's rooms

    async def _heartbeat(self) -> None:
        manager, bus = self._manager, self._rpc.bus
        if not self._lease.is_held:
            await self._drop_out("its session with PostgreSQL has ended")
        elif not bus.works:
            await self._drop_out("Redis cannot be reached")
        if not manager.is_open:
            if not (bus.is_connected and bus.works):
                return
            await self._take_lease()
            manager.start_serving()
            self.out_since = None
            log.info("joined the cluster as node %d", manager.node)
            self.on_join()
        others = await self._lease.heartbeat() - {manager.node}
        self._rpc.give_up(except_on=others)
        self._rosters.forget_all_but(others)
        if others != self.others:
            for node in self.others - others:
                log.info("node %d has gone", node)
            self.others = others
            self._tell_the_others()
            self._takeovers.hurry()

    async def _take_lease(self) -> None:
        try:
            still_owned = await self._lease.acquire()
        except StorageError as error:
            if self._manager.term and str(error) != self._last_error:
                log.warning("cannot join again yet: %s", error)
            self._last_error = str(error)
            raise
        self._last_error = None
        for code in still_owned:
            self._manager.store.owners.release(code)

    async def _drop_out(self, why: str) -> None:
        if self._manager.is_open:
            log.warning(
                "out of the cluster, since %s. Rooms let go: %d", why, len(self._manager.rooms)
            )
            await self._leave()
            self._manager.pause_viewers()

    async def _leave(self) -> None:
        manager = self._manager
        if manager.is_open:
            self.out_since = time.monotonic()
            await manager.stop_serving()
            await self._lease.release()
            self._tell_the_others()
            self.others = frozenset()
            self._rpc.give_up(except_on=self.others)

    def _tell_the_others(self) -> None:
        for node in self.others:
            self._rpc.send(node, messages.NodesChanged())

    async def _take_over(self) -> None:
        """Claims rooms that have no owner, first those followed here, whose turns are cheapest."""
        manager = self._manager
        manager.require_open()
        manager.store.owners.send_releases()
        if not self._rpc.bus.is_connected:  # it may be about to drop out, as the last owner did
            return
        followed = self._rosters.without_owner(self.others)
        await self._find_owners(followed)
        manager.require_open()
        self._rosters.send(self.others)
        if orphans := await manager.store.owners.orphans(_ROOMS_AT_ONCE, but=manager.waiting):
            await self._find_owners(orphans)
            if len(orphans) == _ROOMS_AT_ONCE:  # there are more
                self._takeovers.hurry()

    async def _find_owners(self, codes: list[str]) -> None:
        for start in range(0, len(codes), _ROOMS_AT_ONCE):
            await asyncio.gather(
                *map(self._manager.find_owner, codes[start : start + _ROOMS_AT_ONCE])
            )
        if taken := sum(code in self._manager.rooms for code in codes):
            log.info("rooms taken over: %d", taken)
