"""Puts one node of a cluster together, and takes it apart in the right order."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from random import SystemRandom

from prometheus_client import Metric
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily

from fowlplay_server.clock import Clock
from fowlplay_server.cluster import messages
from fowlplay_server.cluster.forwarding import ForwardingDispatcher
from fowlplay_server.cluster.lobby import ClusterLobby
from fowlplay_server.cluster.manager import ClusterRoomManager
from fowlplay_server.cluster.membership import Membership
from fowlplay_server.cluster.queue import ClusterQueue
from fowlplay_server.cluster.redis_bus import RedisBus
from fowlplay_server.cluster.remote_session import serve_command
from fowlplay_server.cluster.rosters import Rosters
from fowlplay_server.cluster.rpc import Rpc
from fowlplay_server.limits import Limits
from fowlplay_server.net.plugin import GamePlugin, match_rules
from fowlplay_server.net.service import Service
from fowlplay_server.rooms.timekeeper import note_alive
from fowlplay_server.storage.postgres.store import open_store
from fowlplay_server.workers.engine import Engine

log = logging.getLogger(__name__)


class Node(Service):
    """A `Service` that shares its rooms, lobby and queue with other nodes."""

    manager: ClusterRoomManager

    def __init__(self, manager: ClusterRoomManager, games: Sequence[GamePlugin]) -> None:
        self._forwarding = ForwardingDispatcher(games, manager)
        self.membership = Membership(manager, Rosters(manager, self._forwarding.busy))
        lobby = ClusterLobby(manager, self.membership)
        queue = ClusterQueue(manager, match_rules(games))
        super().__init__(manager, games, lobby, queue, self._forwarding)
        self.membership.on_join = self._retention.hurry
        manager.rpc.answer(messages.Command, partial(serve_command, self))

    async def start(self) -> None:
        await self.membership.start()
        await note_alive(self.manager, was_down=not self.membership.others)
        self.context.queue.pairing.start()
        self.every(1, self._disconnect_if_out_for_long)

    async def stop(self) -> None:
        if not self._forwarding.is_stopping:
            await super().stop()
            self._forwarding.is_stopping = True
            await self.membership.stop()

    async def health_problem(self) -> str | None:
        return self.membership.problem() or await super().health_problem()

    def extra_metrics(self) -> Iterator[Metric]:
        manager = self.manager
        nodes = manager.is_open + len(self.membership.others)
        yield GaugeMetricFamily("fowlplay_nodes", "Nodes in the cluster; 0 if this is not.", nodes)
        sent, filled = manager.rpc.bus.messages_sent, manager.audiences.filled
        yield CounterMetricFamily("fowlplay_node_messages", "Messages sent to other nodes.", sent)
        yield CounterMetricFamily("fowlplay_filled_updates", "Gaps filled from the log.", filled)

    async def _expire_old_data(self) -> None:
        self.manager.require_open()
        await super()._expire_old_data()

    async def _disconnect_if_out_for_long(self) -> None:
        """Makes the players look for another node, since the other nodes may be playing on."""
        since = self.membership.out_since
        if since is not None and time.monotonic() - since > self.manager.limits.away_seconds / 2:
            if stranded := [session for session in self.sessions if session.greeted]:
                log.warning("still out of the cluster. Connections closed: %d", len(stranded))
            for session in stranded:
                session.socket.disconnect()


@asynccontextmanager
async def open_node(
    database: str,
    redis: str,
    games: Sequence[GamePlugin],
    engine: Engine,
    limits: Limits,
    clock: Clock,
    name: str = "",
) -> AsyncIterator[Node]:
    async with AsyncExitStack() as closers:
        store = await closers.enter_async_context(open_store(database, name))
        rpc = Rpc(bus := RedisBus(redis, store.lease.node, await store.cluster_secret()))
        await bus.open()
        closers.push_async_callback(bus.close)
        closers.callback(asyncio.create_task(rpc.keep_asking()).cancel)
        # All nodes stamp and expire the same data, so one machine's wrong date must not reach it.
        clock.date = store.lease.date
        node = Node(ClusterRoomManager(store, rpc, engine, limits, clock, SystemRandom()), games)
        await node.start()
        closers.push_async_callback(node.stop)
        yield node
