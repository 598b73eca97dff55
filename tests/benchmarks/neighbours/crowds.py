"""The cases in which many clients behave well. Each returns its own outcome in words."""

import asyncio
import itertools
import time
from collections import Counter
from contextlib import suppress

from .client import Refused, connect, new_address
from .playing import (
    open_duel,
    play_party,
    play_short_duel,
    read_history,
    resign,
    review,
    take_turn,
)
from .trial import CLASS_SIZE, SCHOOL, TURNS

MOST_PAIRS = 1000


class Crowd:
    """Duels between pairs of players. Each pair has its own address, and may play several."""

    def __init__(self, port, **options):
        self._port, self._options = port, options
        self._duels = []  # each is a pair and its room
        self.turns = 0

    async def seat(self, count):
        pairs, at_once = min(count, MOST_PAIRS), asyncio.Semaphore(50)

        async def seat_pair(number):
            async with at_once:
                address = new_address()
                pair = [await connect(self._port, address) for _ in range(2)]
                for _ in range(number, count, pairs):
                    self._duels.append([pair, await open_duel(pair, **self._options)])

        await asyncio.gather(*map(seat_pair, range(pairs)))

    async def play_paced(self, rate):
        """Takes that many turns a second in all, passing over a duel that is still waiting."""
        began, given, playing = time.monotonic(), 0, {}
        async with asyncio.TaskGroup() as group:
            while True:
                while given < (time.monotonic() - began) * rate:
                    at, given = given % len(self._duels), given + 1
                    if at not in playing or playing[at].done():
                        playing[at] = group.create_task(self._take_turn(self._duels[at]))
                await asyncio.sleep(0.001)

    async def play_at_once(self, turns):
        async def play(duel):
            while self.turns < turns:
                await self._take_turn(duel)

        await asyncio.gather(*map(play, self._duels))

    async def _take_turn(self, duel):
        if (await take_turn(*duel)).phase == "over":
            duel[1] = await open_duel(duel[0], **self._options)
        self.turns += 1


async def idle(trial):
    await trial.measure()
    return "no load"


async def lobby(trial, duels, watchers, reads_every_page):
    """The duels take a turn every 2 s, and ten times a second a public duel opens or ends."""
    crowd, done, duels = Crowd(trial.port, public=True), Counter(), trial.size(duels)
    await crowd.seat(duels)
    pair = [await connect(trial.port) for _ in range(2)]

    async def come_and_go():
        rooms = []
        while True:
            rooms.append(await open_duel(pair, public=True))
            await asyncio.sleep(0.1)
            if len(rooms) > 10:
                await resign(pair[0], rooms.pop(0))
                await asyncio.sleep(0.1)

    async def watch(watcher):
        pages = asyncio.Queue()
        watcher.on_notice = lambda notice: notice.kind == "lobby" and pages.put_nowait(notice)
        while True:
            try:
                page = await (pages.get() if watcher in following else watcher.ask("lobby"))
                following.add(watcher)
                done["pages"] += 1
                while reads_every_page and page.next is not None:
                    page = await watcher.ask("list", after=page.next)
                    done["pages"] += 1
                done["lists"] += 1
            except Refused:
                done["refusals"] += 1
                await asyncio.sleep(0.5)

    following = set()
    clients = [await connect(trial.port) for _ in range(watchers)]
    began, rate = time.monotonic(), min(duels / 2, trial.most_turns)
    await trial.measure(crowd.play_paced(rate), come_and_go(), *map(watch, clients))
    played = crowd.turns / (time.monotonic() - began)
    if played < 0.9 * rate:
        trial.misses.append("the crowd fell behind")
    return (
        f"{duels:,} duels, {played:,.0f} of {rate:,.0f} turns a second; {done['lists']:,} lists "
        f"shown, {done['pages']:,} pages, {done['refusals']} refusals"
    )


async def replay(trial):
    room = await play_party(await connect(trial.port))
    pupils = [await connect(trial.port, SCHOOL) for _ in range(CLASS_SIZE)]
    return await _count_class(trial, "replays", (read_history(pupil, room) for pupil in pupils))


async def reviews(trial):
    pupils = [await connect(trial.port, SCHOOL) for _ in range(CLASS_SIZE)]
    duels = (play_short_duel(pupils[at : at + 2], at // 2, TURNS) for at in range(0, CLASS_SIZE, 2))
    rooms = await asyncio.gather(*duels)
    jobs = (review(pupil, rooms[at // 2]) for at, pupil in enumerate(pupils))
    return await _count_class(trial, "reviews", jobs)


async def typing_errors(trial):
    room = (await (await connect(trial.port)).ask("create", game="island")).room
    wrong_codes = (f"ZZZZ{number:04}" for number in itertools.count())

    async def pupil():
        client = await connect(trial.port, SCHOOL)
        for code in itertools.islice(wrong_codes, 3):
            with suppress(Refused):
                await client.ask("join", room=code)
        await client.ask("join", room=room)

    return await _count_class(trial, "pupils got in", (pupil() for _ in range(CLASS_SIZE)))


async def _count_class(trial, what, jobs):
    await trial.measure(during=trial.count_pupils(jobs))
    return f"{trial.pupils[0]} {what}"


async def journal(trial):
    """The idle duel holds on to the journal's oldest row until it is resigned."""
    pair, crowd = [await connect(trial.port) for _ in range(2)], Crowd(trial.port)
    idle = await open_duel(pair, clock=None)
    await crowd.seat(8)

    async def play():
        await crowd.play_at_once(trial.size(150_000))
        await resign(pair[0], idle)
        await crowd.play_at_once(crowd.turns + trial.size(10_000))

    await trial.measure(during=play())
    return f"{crowd.turns:,} turns went by"


async def paced_duels(trial):
    crowd = Crowd(trial.port)
    await crowd.seat(duels := trial.size(500))
    began = time.monotonic()
    await trial.measure(crowd.play_paced(duels / 2))
    return f"{crowd.turns / (time.monotonic() - began):,.0f} turns a second in {duels:,} duels"


async def public_island(trial):
    """A tenth of the watchers send an animal at once, and it lasts until that island is over."""
    at_once, done = asyncio.Semaphore(50), Counter()

    async def arrive():
        async with at_once:
            watcher = await connect(trial.port)
            await watcher.ask("watch", room="ISLAND")
            return watcher

    async def send(watcher, number):
        state = await watcher.until("ISLAND", lambda state: state.wave)
        row, col = state.starts[number % len(state.starts)]
        moves = "D" * (4 - row) + "U" * (row - 4) + "R" * (8 - col)
        action = {"kind": "add_animal", "name": "", "row": row, "col": col, "moves": moves}
        await watcher.ask("act", room="ISLAND", action=action)
        done["sent"] += 1
        await watcher.until("ISLAND", lambda state: state.phase == "over")

    watchers = await asyncio.gather(*(arrive() for _ in range(trial.size(1000))))
    await trial.measure(during=asyncio.gather(*map(send, watchers[::10], itertools.count())))
    if dropped := sum(watcher.is_closed for watcher in watchers):
        trial.misses.append(f"{dropped} watchers dropped")
    kilobytes = watchers[-1].update_bytes / 1000
    return (
        f"{len(watchers):,} watchers sent {done['sent']} animals, and got {kilobytes:.0f} kB each"
    )
