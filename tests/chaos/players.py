"""Players and spectators on the public client library. Each records what it is told."""

import asyncio
import time
from collections import defaultdict
from contextlib import AsyncExitStack
from dataclasses import dataclass, field

from fowlplay_client import AddAnimal, Refusal, Resign, Room, Start, Update, connect

PACED_PLIES = 55  # a duel without a knockout has 60 or more, and so outlasts the run
ROOMS_A_SPECTATOR = 10
ENTRANTS = 5
LAPS = ["RDLU", "DRUL", "LURD", "ULDR"]


@dataclass
class Attempt:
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
class Observer:
    """What one client did and saw in one room."""

    room: Room
    attempts: list[Attempt] = field(default_factory=list)
    seen: list[tuple[float, Update]] = field(default_factory=list)


class Bots(AsyncExitStack):
    def __init__(self, url, pace, rng, clock=None):
        super().__init__()
        self.observers = []
        self.errors = []
        self.retries = []
        self.tasks = []
        self._clock = clock
        self._url, self._pace, self._rng = url, pace, rng
        self._connected_at = {}  # by name
        self._spectators = defaultdict(list)  # by group of rooms

    async def start(self, duels, islands, tick_ms):
        """Connects everybody and starts their games. One room in five opens during the run."""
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

    async def start_tournaments(self, count, rounds):
        """Their duels are short and have no pause between them, so that kills meet new rounds."""
        for number in range(count):
            host, *entrants = [await self._connect() for _ in range(1 + ENTRANTS)]
            options = {"public": True, "pause_seconds": 0, "clock": {"initial": 3600}}
            format = "round_robin" if number % 2 else "swiss"
            room = await host.create_tournament(format=format, rounds=rounds, **options)
            self._start(self._watch_to_end(hosting := self._observe(room)))
            for client in entrants:
                self._start(self._play_tournament(client, await client.join(room.code)))
            self._start(self._act(host, hosting, Start()))

    async def _play_tournament(self, client, tournament):
        played = set()
        async for _ in self._follow(self._observe(tournament)):
            pairing, state = tournament.my_pairing, tournament.state
            if pairing and pairing.room and pairing.room not in played:
                played.add(pairing.room)
                duel = await self._retrying(client.join, pairing.room)
                await self._play_to_resign(client, duel, state.round, state.rounds)
                await self._retrying(duel.leave)

    async def _play_to_resign(self, client, room, round, rounds):
        observer = self._observe(room)
        async for _ in self._follow(observer):
            while room.my_turn:
                resigns = room.state.ply >= 2 and self._rng.random() < 0.7
                await self._pace.until((round - (0.01 if resigns else 0.6)) / rounds)
                await self._try(client, observer, Resign() if resigns else self._pick(room))

    def unfinished(self):
        return len({o.room.code for o in self.observers if o.room.state.phase != "over"})

    def in_flight(self):
        return sum(
            o.attempts[-1].in_flight for o in self.observers if o.attempts and o.room.connected
        )

    def share_connected(self):
        return sum(o.room.connected for o in self.observers) / max(1, len(self.observers))

    async def _duel(self, clients, spectators, opens):
        host, *rivals = clients
        breeds = [breed.name for breed in (await host.info()).breeds]
        options = {"public": True, "seat": self._rng.randrange(2)}
        if not rivals:
            options |= {"opponent": "computer", "level": self._rng.choice(["easy", "normal"])}
        elif self._clock:
            options |= {"clock": self._clock}
        await self._pace.until(opens)
        room = await self._retrying(host.create_duel, self._rng.choice(breeds), **options)
        self._start(self._play_duel(host, room, opens))
        self._add_spectators(spectators, room.code)
        for rival in rivals:
            seat = await self._retrying(rival.join, room.code, self._rng.choice(breeds))
            await self._play_duel(rival, seat, opens)

    async def _play_duel(self, client, room, opened):
        observer = self._observe(room)
        async for _ in self._follow(observer):
            if room.my_turn:
                share = (room.state.ply + self._rng.random()) / PACED_PLIES
                await self._pace.until(opened + (1 - opened) * share)
            # After a refusal it picks again, so the audit sees a refused action that was applied.
            while room.my_turn and not await self._try(client, observer, self._pick(room)):
                pass

    def _pick(self, room):
        return self._rng.choice(room.state.legal)

    async def _island(self, clients, spectators, opens, tick_ms):
        host, *guests = clients
        await self._pace.until(opens)
        options = {"public": True, "cats": [[0, 0], [8, 0]], "steps": 64, "tick_ms": tick_ms}
        room = await self._retrying(host.create_island, **options)
        self._add_spectators(spectators, room.code)
        rooms = [room, *[await self._retrying(guest.join, room.code) for guest in guests]]
        members = [self._observe(room) for room in rooms]
        for member in members:
            self._start(self._watch_to_end(member))
        starts = self._rng.uniform(0.35, 0.9)
        await asyncio.gather(
            *(
                self._add_animals(*pair, opens, starts)
                for pair in zip(clients, members, strict=True)
            )
        )
        await self._act(host, members[0], Start())

    async def _add_animals(self, client, observer, opened, starts):
        """Adds animals that run laps, so that the walk is long, and then move at random."""
        rng = self._rng
        for number, due in enumerate(sorted(rng.uniform(opened, starts) for _ in range(4))):
            moves = rng.choice(LAPS) * 12 + "".join(rng.choices("UDLR", k=16))
            animal = AddAnimal(f"{client.name}-{number}", *rng.choices(range(2, 7), k=2), moves)
            await self._pace.until(due)
            await self._act(client, observer, animal)

    def _add_spectators(self, spectators, code):
        async def watch(client):
            await self._watch_to_end(self._observe(await self._retrying(client.watch, code)))

        for client in spectators:
            self._start(watch(client))

    async def _watch_to_end(self, observer):
        async for _ in self._follow(observer):
            pass

    async def _follow(self, observer):
        async for update in observer.room.updates():
            observer.seen.append((time.monotonic(), update))
            yield

    async def _retrying(self, ask, *arguments, **options):
        while True:
            try:
                return await ask(*arguments, **options)
            except Refusal as refusal:
                if not await self._wait_if_unavailable(refusal):
                    raise

    async def _wait_if_unavailable(self, refusal):
        if refusal.code == "unavailable":
            self.retries.append(refusal)
            await asyncio.sleep(self._rng.uniform(0.3, 1))
        return refusal.code == "unavailable"

    async def _act(self, client, observer, action):
        while not await self._try(client, observer, action):
            pass

    async def _try(self, client, observer, action):
        """Sends the action once, and returns False if it should be tried again."""
        room, connected_at = observer.room, self._connected_at[client.name]
        observer.attempts.append(
            attempt := Attempt(action, getattr(room.state, "ply", None), room.connected)
        )
        try:
            attempt.seq = await room.act(action)
        except Refusal as refusal:
            attempt.refused = True
            if await self._wait_if_unavailable(refusal):
                return False
            self.errors.append(f"{action} in {room.code}: {refusal.code}")
        if attempt.sent and self._connected_at[client.name] != connected_at:
            attempt.resent_at = self._connected_at[client.name]
        return True

    async def _connect(self):
        name = f"Bot {len(self._connected_at)}"

        async def server_url():
            self._connected_at[name] = time.monotonic()
            return self._url

        return await self.enter_async_context(connect(server_url, name))

    def _observe(self, room):
        self.observers.append(observer := Observer(room))
        return observer

    def _start(self, work):
        async def recording_errors():
            try:
                await work
            except Exception as error:
                self.errors.append(repr(error))

        self.tasks.append(task := asyncio.create_task(recording_errors()))
        self.callback(task.cancel)
