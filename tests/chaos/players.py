"""Players and spectators on the public client library. Each notes all that it is told."""

import asyncio
import time
from collections import defaultdict
from contextlib import AsyncExitStack
from dataclasses import dataclass, field

from fowlplay_client import AddAnimal, Refusal, Room, Start, Update, connect

PACED_PLIES = 55  # a duel without a knockout has 60 or more, and so outlasts the run
ROOMS_A_SPECTATOR = 10
LAPS = ["RDLU", "DRUL", "LURD", "ULDR"]


@dataclass
class Deed:
    """One call of `act`."""

    action: object
    ply: int | None
    sent: bool  # at once, on a link that seemed to be up
    seq: int | None = None  # from its `ok`
    refused: bool = False
    resent_at: float | None = None

    @property
    def in_flight(self):
        return self.sent and self.seq is None and not self.refused


@dataclass
class Witness:
    """What one client did and saw in one room."""

    room: Room
    deeds: list[Deed] = field(default_factory=list)
    seen: list[tuple[float, Update]] = field(default_factory=list)


class Crowd(AsyncExitStack):
    def __init__(self, url, pace, rng, clock=None):
        super().__init__()
        self.witnesses = []
        self.errors = []
        self.retries = []
        self.tasks = []
        self._clock = clock
        self._url, self._pace, self._rng = url, pace, rng
        self._dialled_at = {}  # by name
        self._spectators = defaultdict(list)  # by group of rooms

    async def gather(self, duels, islands, tick_ms):
        """Connects everybody and sets them going. One room in five opens during the run."""
        for number in range(duels + islands):
            if len(spectators := self._spectators[number // ROOMS_A_SPECTATOR]) == 0:
                spectators += [await self._connect(), await self._connect()]
            opens = self._rng.uniform(0.01, 0.3) if number % 5 == 2 else 0
            people = 3 if number >= duels else 1 if number % 4 == 1 else 2
            clients = [await self._connect() for _ in range(people)]
            if number < duels:
                self._start(self._duel(clients, spectators, opens))
            else:
                self._start(self._island(clients, spectators, opens, tick_ms))

    def unfinished(self):
        return len({w.room.code for w in self.witnesses if w.room.state.phase != "over"})

    def in_flight(self):
        return sum(w.deeds[-1].in_flight for w in self.witnesses if w.deeds and w.room.connected)

    def share_connected(self):
        return sum(w.room.connected for w in self.witnesses) / max(1, len(self.witnesses))

    async def _duel(self, clients, spectators, opens):
        host, *rivals = clients
        breeds = [breed.name for breed in (await host.info()).breeds]
        options = {"public": True, "seat": self._rng.randrange(2)}
        if not rivals:
            options |= {"opponent": "computer", "level": self._rng.choice(["easy", "normal"])}
        elif self._clock:
            options |= {"clock": self._clock}
        await self._pace.until(opens)
        room = await self._insist(host.create_duel, self._rng.choice(breeds), **options)
        self._start(self._fight(host, room, opens))
        self._invite(spectators, room.code)
        for rival in rivals:
            seat = await self._insist(rival.join, room.code, self._rng.choice(breeds))
            await self._fight(rival, seat, opens)

    async def _fight(self, client, room, opened):
        witness = self._witness(room)
        async for _ in self._follow(witness):
            if room.my_turn:
                share = (room.state.ply + self._rng.random()) / PACED_PLIES
                await self._pace.until(opened + (1 - opened) * share)
            # After a refusal it picks again, so one that had happened all the same would show.
            while room.my_turn and not await self._try(client, witness, self._pick(room)):
                pass

    def _pick(self, room):
        return self._rng.choice(room.state.legal)

    async def _island(self, clients, spectators, opens, tick_ms):
        host, *guests = clients
        await self._pace.until(opens)
        options = {"public": True, "cats": [[0, 0], [8, 0]], "steps": 64, "tick_ms": tick_ms}
        room = await self._insist(host.create_island, **options)
        self._invite(spectators, room.code)
        rooms = [room, *[await self._insist(guest.join, room.code) for guest in guests]]
        members = [self._witness(room) for room in rooms]
        for member in members:
            self._start(self._look_on(member))
        starts = self._rng.uniform(0.35, 0.9)
        await asyncio.gather(
            *(self._bring(*pair, opens, starts) for pair in zip(clients, members, strict=True))
        )
        await self._act(host, members[0], Start())

    async def _bring(self, client, witness, opened, starts):
        """Animals that run laps, so that the walk is long, and then stray to their fates."""
        rng = self._rng
        for number, due in enumerate(sorted(rng.uniform(opened, starts) for _ in range(4))):
            moves = rng.choice(LAPS) * 12 + "".join(rng.choices("UDLR", k=16))
            animal = AddAnimal(f"{client.name}-{number}", *rng.choices(range(2, 7), k=2), moves)
            await self._pace.until(due)
            await self._act(client, witness, animal)

    def _invite(self, spectators, code):
        async def watch(client):
            await self._look_on(self._witness(await self._insist(client.watch, code)))

        for client in spectators:
            self._start(watch(client))

    async def _look_on(self, witness):
        async for _ in self._follow(witness):
            pass

    async def _follow(self, witness):
        async for update in witness.room.updates():
            witness.seen.append((time.monotonic(), update))
            yield

    async def _insist(self, ask, *arguments, **options):
        while True:
            try:
                return await ask(*arguments, **options)
            except Refusal as refusal:
                if not await self._is_worth_waiting(refusal):
                    raise

    async def _is_worth_waiting(self, refusal):
        if refusal.code == "unavailable":
            self.retries.append(refusal)
            await asyncio.sleep(self._rng.uniform(0.3, 1))
        return refusal.code == "unavailable"

    async def _act(self, client, witness, action):
        while not await self._try(client, witness, action):
            pass

    async def _try(self, client, witness, action):
        """False if it is to be tried again."""
        room, dialled_at = witness.room, self._dialled_at[client.name]
        witness.deeds.append(deed := Deed(action, getattr(room.state, "ply", None), room.connected))
        try:
            deed.seq = await room.act(action)
        except Refusal as refusal:
            deed.refused = True
            if await self._is_worth_waiting(refusal):
                return False
            self.errors.append(f"{action} in {room.code}: {refusal.code}")
        if deed.sent and self._dialled_at[client.name] != dialled_at:
            deed.resent_at = self._dialled_at[client.name]
        return True

    async def _connect(self):
        name = f"Bot {len(self._dialled_at)}"

        async def locate():
            self._dialled_at[name] = time.monotonic()
            return self._url

        return await self.enter_async_context(connect(locate, name))

    def _witness(self, room):
        self.witnesses.append(witness := Witness(room))
        return witness

    def _start(self, work):
        async def noting_errors():
            try:
                await work
            except Exception as error:
                self.errors.append(repr(error))

        self.tasks.append(task := asyncio.create_task(noting_errors()))
        self.callback(task.cancel)
