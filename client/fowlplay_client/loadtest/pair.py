"""Two players and their spectators, who play one duel after another."""

import asyncio
import random
import secrets
import time
from collections.abc import Callable
from contextlib import suppress

from fowlplay_client.loadtest.player import TIMEOUT_SECONDS, Player, Position, Refused
from fowlplay_client.loadtest.stats import Failure, Stats
from fowlplay_protocol.errors import Code

_OPTIONS = {"clock": {"initial": 86_400}}  # a running clock, which no pace can use up


class Pair:
    def __init__(self, new_player: Callable[[], Player], stats: Stats) -> None:
        self._new_player, self._stats = new_player, stats
        self._seats = new_player(), new_player()
        self._spectators: list[Player] = []
        self.duel_key: str | None = None  # of the `create` request, while its duel may be running
        self._room = ""
        self._seq = 0
        self._position = Position()
        self.playing = False

    async def connect_players(self) -> None:
        try:
            for player in self._seats:
                await player.connect()
            await self._begin_duel()
        except Failure as failure:
            self._give_up(failure)
        else:
            self.playing = True
            self._stats.connections += 2

    async def add_spectator(self) -> None:
        spectator = self._new_player()
        self._spectators.append(spectator)
        try:
            await spectator.connect()
            await spectator.request("watch", room=self._room)
        except Failure as failure:
            await self._drop(spectator, failure)
        else:
            self._stats.connections += 1

    async def play(self, pace: float, stop: asyncio.Event) -> None:
        """Plays until `stop` is set. It stops between turns, so that no request is in flight."""
        loop = asyncio.get_running_loop()
        due = loop.time() + random.uniform(0, pace)  # pairs must not all act at one instant
        try:
            while not stop.is_set():
                if due > loop.time():
                    with suppress(TimeoutError):
                        async with asyncio.timeout_at(due):
                            await stop.wait()
                            return
                await self._take_turn()
                if self._position.phase == "over":
                    await self._leave_duel()
                    await self._begin_duel()
                due = max(due + pace, loop.time())
        except Failure as failure:
            self._give_up(failure)

    async def close(self) -> None:
        """Ends its duel, over a new connection if need be, and closes its connections."""
        try:
            try:
                await self._resign()
            except Failure:
                await self._seats[0].connect()
                await self._resign()
        except Failure as failure:
            self._stats.count(failure)
        await asyncio.gather(*(each.close() for each in (*self._seats, *self._spectators)))

    async def _begin_duel(self) -> None:
        self.duel_key, self._room = secrets.token_hex(8), ""
        try:
            await self._create()
        except Refused:
            self.duel_key = None
            raise
        snapshot = await self._seats[1].request("join", room=self._room)
        self._seq, self._position = snapshot.seq, snapshot.state
        await self._send_from_spectators("watch")

    async def _leave_duel(self) -> None:
        """Leaves a finished duel, which would otherwise stay in memory and count as a room."""
        self.duel_key = None
        self._stats.finished += 1
        for player in self._seats:
            await player.request("leave", room=self._room)
        await self._send_from_spectators("leave")

    async def _create(self) -> None:
        created = await self._seats[0].request(
            "create", game="duel", options=_OPTIONS, key=self.duel_key
        )
        self._room = created.room

    async def _send_from_spectators(self, request: str) -> None:
        async def send(spectator: Player) -> None:
            try:
                await spectator.request(request, room=self._room)
            except Failure as failure:
                await self._drop(spectator, failure)

        await asyncio.gather(*map(send, self._spectators))

    async def _take_turn(self) -> None:
        position, room, stats = self._position, self._room, self._stats
        if not position.legal or position.turn not in (0, 1):
            raise Failure("unreadable message")
        mover, rival = self._seats[position.turn], self._seats[1 - position.turn]
        self._seq = seq = self._seq + 1

        sent = time.perf_counter()
        await mover.request(
            "act", room=room, ply=position.ply, action=random.choice(position.legal)
        )
        deadline = asyncio.get_running_loop().time() + TIMEOUT_SECONDS
        self._position = await rival.await_update(room, seq, deadline)
        stats.latency.add(time.perf_counter() - sent)
        stats.turns += 1

        lost = []
        for spectator in self._spectators:
            try:
                await spectator.await_update(room, seq, deadline)
                stats.spectator_latency.add(time.perf_counter() - sent)
            except Failure as failure:
                lost.append((spectator, failure))
        if lost:  # only now, because closing a socket would delay the other spectators' timings
            await asyncio.gather(*(self._drop(*each) for each in lost))

    async def _resign(self) -> None:
        if not self.duel_key:
            return
        if not self._room:
            await self._create()  # its reply was lost, and the same key finds the same room
        try:
            await self._seats[0].request("act", room=self._room, action={"kind": "resign"})
        except Refused as refused:
            if refused.cause != Code.ILLEGAL_ACTION:  # which means that it is already over
                raise
        self.duel_key = None

    async def _drop(self, spectator: Player, failure: Failure) -> None:
        self._stats.count(failure)
        self._spectators.remove(spectator)
        await spectator.close()

    def _give_up(self, failure: Failure) -> None:
        self.playing = False
        self._stats.count(failure)
        self._stats.stopped_pairs += 1
