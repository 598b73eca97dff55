"""Two players and their spectators, at one duel after another."""

import asyncio
import random
import secrets
import time
from contextlib import suppress

from fowlplay_client.loadtest.player import PATIENCE_SECONDS, Player, Position, Refused, Target
from fowlplay_client.loadtest.tally import Tally, Trouble
from fowlplay_protocol.errors import Code

_OPTIONS = {"clock": {"initial": 86_400}}  # a running clock, which no pace can use up


class Table:
    def __init__(self, target: Target, tally: Tally) -> None:
        self._target, self._tally = target, tally
        self._seats = Player(target, tally), Player(target, tally)
        self._spectators: list[Player] = []
        self._key: str | None = None  # of a duel that may be running
        self._room = ""
        self._seq = 0
        self._position = Position()
        self.in_play = False

    async def seat_players(self) -> None:
        try:
            for player in self._seats:
                await player.connect()
            await self._begin_duel()
        except Trouble as trouble:
            self._give_up(trouble)
        else:
            self.in_play = True
            self._tally.connections += 2

    async def seat_spectator(self) -> None:
        spectator = Player(self._target, self._tally)
        self._spectators.append(spectator)
        try:
            await spectator.connect()
            await spectator.ask("watch", room=self._room)
        except Trouble as trouble:
            await self._lose([(spectator, trouble)])
        else:
            self._tally.connections += 1

    async def play(self, pace: float, stop: asyncio.Event) -> None:
        """`stop` is heeded between turns, so that no request is left in doubt."""
        loop = asyncio.get_running_loop()
        due = loop.time() + random.uniform(0, pace)  # tables must not all act at one instant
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
        except Trouble as trouble:
            self._give_up(trouble)

    async def clear(self) -> None:
        """Ends its duel, over a new connection if need be, and hangs up."""
        try:
            try:
                await self._resign()
            except Trouble:
                await self._seats[0].connect()
                await self._resign()
        except Trouble as trouble:
            self._tally.count(trouble)
        await asyncio.gather(*(each.close() for each in (*self._seats, *self._spectators)))

    @property
    def has_duel(self) -> bool:
        return self._key is not None

    async def _begin_duel(self) -> None:
        self._key, self._room = secrets.token_hex(8), ""
        try:
            await self._create()
        except Refused:
            self._key = None
            raise
        snapshot = await self._seats[1].ask("join", room=self._room)
        self._seq, self._position = snapshot.seq, snapshot.state
        await self._have_spectators("watch")

    async def _leave_duel(self) -> None:
        """A finished room that is still followed stays in memory, and counts against `rooms`."""
        self._key = None
        self._tally.finished += 1
        for player in self._seats:
            await player.ask("leave", room=self._room)
        await self._have_spectators("leave")

    async def _create(self) -> None:
        created = await self._seats[0].ask("create", game="duel", options=_OPTIONS, key=self._key)
        self._room = created.room

    async def _have_spectators(self, request: str) -> None:
        async def ask(spectator: Player) -> None:
            try:
                await spectator.ask(request, room=self._room)
            except Trouble as trouble:
                await self._lose([(spectator, trouble)])

        await asyncio.gather(*map(ask, self._spectators))

    async def _take_turn(self) -> None:
        position, room, tally = self._position, self._room, self._tally
        if not position.legal or position.turn not in (0, 1):
            raise Trouble("unreadable message")
        mover, rival = self._seats[position.turn], self._seats[1 - position.turn]
        self._seq = seq = self._seq + 1

        sent = time.perf_counter()
        await mover.ask("act", room=room, ply=position.ply, action=random.choice(position.legal))
        deadline = asyncio.get_running_loop().time() + PATIENCE_SECONDS
        self._position = await rival.update(room, seq, deadline)
        tally.to_rival.add(time.perf_counter() - sent)
        tally.turns += 1

        lost = []
        for spectator in self._spectators:
            try:
                await spectator.update(room, seq, deadline)
                tally.to_spectator.add(time.perf_counter() - sent)
            except Trouble as trouble:
                lost.append((spectator, trouble))
        if lost:
            await self._lose(lost)

    async def _resign(self) -> None:
        if not self.has_duel:
            return
        if not self._room:
            await self._create()  # its reply was lost, and the same key finds the same room
        try:
            await self._seats[0].ask("act", room=self._room, action={"kind": "resign"})
        except Refused as refused:
            if refused.cause != Code.ILLEGAL_ACTION:  # which means that it is already over
                raise
        self._key = None

    async def _lose(self, spectators: list[tuple[Player, Trouble]]) -> None:
        for spectator, trouble in spectators:
            self._tally.count(trouble)
            self._spectators.remove(spectator)
        await asyncio.gather(*(spectator.close() for spectator, _ in spectators))

    def _give_up(self, trouble: Trouble) -> None:
        self.in_play = False
        self._tally.count(trouble)
        self._tally.given_up += 1
