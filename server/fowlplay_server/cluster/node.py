"""Puts one node of a cluster together, and takes it apart in the right order."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Iterator
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from random import SystemRandom

from prometheus_client import Metric
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily

from fowlplay_protocol.requests import Request
from fowlplay_server.clock import Clock
from fowlplay_server.cluster import messages
from fowlplay_server.cluster.database_clock import DatabaseClock
from fowlplay_server.cluster.rpc import Rpc
from fowlplay_server.cluster.forwarding import Forwarding
from fowlplay_server.cluster.remote_session import serve_guest
from fowlplay_server.cluster.lobby import ClusterLobby
from fowlplay_server.cluster.membership import Membership
from fowlplay_server.cluster.redis_bus import RedisBus
from fowlplay_server.cluster.queue import ClusterQueue
from fowlplay_server.cluster.rosters import Rosters
from fowlplay_server.cluster.manager import ClusterRoomManager
from fowlplay_server.rooms.scheduler import Engine
from fowlplay_server.limits import Limits
from fowlplay_server.net.service import Answer, Service
from fowlplay_server.net.session import Session
from fowlplay_server.storage.postgres.store import open_store
from fowlplay_server.storage.store import NoLease

log = logging.getLogger(__name__)

_TIDY_AGAIN_SECONDS = 0.5


class Node(Service):
    manager: ClusterRoomManager

    def __init__(self, manager: ClusterRoomManager) -> None:
        self._forwarding = Forwarding(manager)
        self.membership = Membership(manager, Rosters(manager, self._forwarding.busy))
        self._queue = ClusterQueue(manager)
        super().__init__(manager, ClusterLobby(manager, self.membership), self._queue)
        manager.rpc.answer(messages.Command, partial(serve_guest, self))

    async def start(self) -> None:
        await self.membership.start()
        self._queue.looks.start()
        self.manager.scheduler.every(1, self._send_away_if_stranded)

    async def stop(self) -> None:
        if not self._forwarding.is_stopping:
            await super().stop()
            self._forwarding.is_stopping = True
            await self._queue.looks.stop()
            await self.membership.stop()

    def carry_out(self, answer: Answer, session: Session, request: Request) -> Awaitable[None]:
        return self._forwarding.carry_out(answer, session, request)

    async def trouble(self) -> str | None:
        return self.membership.trouble() or await super().trouble()

    def figures(self) -> Iterator[Metric]:
        manager = self.manager
        nodes = manager.is_open + len(self.membership.others)
        yield GaugeMetricFamily("fowlplay_nodes", "Nodes in the cluster; 0 if this is not.", nodes)
        sent, filled = manager.rpc.bus.messages_sent, manager.audiences.filled
        yield CounterMetricFamily("fowlplay_letters", "Messages sent to other nodes.", sent)
        yield CounterMetricFamily("fowlplay_filled_updates", "Gaps filled from the log.", filled)

    async def _tidy(self) -> None:
        """Puts the clean-up off while the node is out of the cluster, as it is when it starts."""
        try:
            self.manager.require_open()
            await super()._tidy()
        except NoLease:
            self.manager.scheduler.later(_TIDY_AGAIN_SECONDS, self._tidy)

    async def _send_away_if_stranded(self) -> None:
        """The other nodes may be playing on, so players have to look for one while they can."""
        since = self.membership.out_since
        if since is not None and time.monotonic() - since > self.manager.limits.away_seconds / 2:
            if stranded := [session for session in self.sessions if session.greeted]:
                log.warning("still out of the cluster. Connections closed: %d", len(stranded))
            for session in stranded:
                session.line.disconnect()


@asynccontextmanager
async def open_node(
    database: str, redis: str, engine: Engine, limits: Limits, clock: Clock, name: str = ""
) -> AsyncIterator[Node]:
    async with AsyncExitStack() as closers:
        store = await closers.enter_async_context(open_store(database, name))
        rpc = Rpc(bus := RedisBus(redis, store.lease.node))
        await bus.open()
        closers.push_async_callback(bus.close)
        closers.callback(asyncio.create_task(rpc.keep_asking()).cancel)
        clock = DatabaseClock(clock, store.lease)
        node = Node(ClusterRoomManager(store, rpc, engine, limits, clock, SystemRandom()))
        await node.start()
        closers.push_async_callback(node.stop)
        yield node
