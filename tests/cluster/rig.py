"""Nodes on a database of their own. Those that need no signal run in the test's own process."""

import asyncio
import time
from contextlib import AsyncExitStack
from random import Random

import asyncpg

from fowlplay_client import Refusal
from fowlplay_server.clock import Clock
from fowlplay_server.cluster.node import open_node
from fowlplay_server.games import GAMES
from fowlplay_server.limits import Limits
from fowlplay_server.net.listener import Listener
from fowlplay_server.net.trust import Trust
from tests.faults.rig import Rig, until
from tests.support.in_memory import ScriptedEngine
from tests.support.processes import PATIENCE


async def eventually(holds):
    """Like `until`, for a question that has to be awaited."""
    give_up_at = time.monotonic() + PATIENCE
    while not (found := await holds()):
        assert time.monotonic() < give_up_at, "it never happened"
        await asyncio.sleep(0.05)
    return found


async def insist(ask, *arguments):
    """As a client should: while the answer is `unavailable`, it asks again."""

    async def answer():
        try:
            return [await ask(*arguments)]
        except Refusal as refusal:
            if refusal.code != "unavailable":
                raise

    return (await eventually(answer))[0]


async def play_out(*rooms, seed=0):
    rng = Random(seed)

    async def play(room):
        while await until(lambda: room.my_turn or room.state.phase == "over") and room.my_turn:
            await room.act(rng.choice(room.state.legal))

    await asyncio.gather(*map(play, rooms))


class Cluster(Rig):
    def __init__(self, folder, postgres, redis):
        super().__init__(folder)
        self.postgres, self.redis = postgres, redis
        self._name = postgres.new_database()
        self.database = postgres.url(self._name)

    async def nodes(self, count, **limits):
        """Returns once each knows of the others."""
        nodes = [await self.node(**limits) for _ in range(count)]
        await until(lambda: all(len(n.service.membership.others) >= count - 1 for n in nodes))
        return nodes

    async def node(self, games=GAMES, **limits):
        """It reaches each engine through a relay of its own."""
        node = Node(await self.relay(self.postgres.port), await self.relay(self.redis.port), games)
        urls = (
            self.postgres.url(self._name, node.to_postgres.port),
            self.redis.url(node.to_redis.port),
        )
        await node.start(urls, Limits(**limits))
        self.push_async_callback(node.stop)
        return node

    async def process(self, *flags, **how):
        urls = "--database", self.database, "--redis", self.redis.url()
        return await self.server(*urls, "--sync", "normal", *flags, **how)

    async def query(self, query, *values):
        db = await asyncpg.connect(self.database)
        try:
            return [tuple(row) for row in await db.fetch(query, *values)]
        finally:
            await db.close()

    async def owner(self, code):
        return (await self.query("SELECT owner FROM rooms WHERE code = $1", code))[0][0]


class Node(AsyncExitStack):
    def __init__(self, to_postgres, to_redis, games):
        super().__init__()
        self.games = games
        self.to_postgres, self.to_redis = to_postgres, to_redis

    async def start(self, urls, limits):
        (clock := Clock()).start()
        opening = open_node(*urls, self.games, ScriptedEngine(), limits, clock)
        self.service = await self.enter_async_context(opening)
        self.manager, self.id = self.service.manager, self.service.manager.node
        listener = Listener(self.service, Trust())
        self.port = await listener.open("127.0.0.1", 0)
        self.url = f"ws://127.0.0.1:{self.port}"
        self.push_async_callback(listener.shut_down)

    async def stop(self):
        """As on SIGTERM."""
        await self.aclose()

    async def health(self):
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
        writer.write(b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n")
        head, _, body = (await reader.read()).decode().partition("\r\n\r\n")
        writer.close()
        return int(head.split()[1]), body.strip()
