"""One case's run: its load, the bystander beside it, and the class behind the same address."""

import asyncio
import json
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress

from tests.benchmarks.cost.processes import LOAD_CORE

from .client import Refused, connect
from .playing import play_short_duel, review

SCHOOL = "127.3.0.1"
CLASS_SIZE = 60
TURNS = 6  # in a pupil's duel
PATIENCE = 60  # seconds for a pupil to do all that is asked of them


class Trial:
    def __init__(self, servers, seconds, scale, most_turns, prepared):
        self.servers, self.port = servers, servers.ports[0]
        self.seconds, self._scale, self.prepared = seconds, scale, prepared
        self.most_turns = most_turns  # a second, in the crowd of the lobby's cases
        self.bystander = None  # its figures
        self.pupils = None  # how many managed, of how many, and in how many seconds
        self.failures = Counter()  # why the others did not
        self.misses = []

    def __enter__(self):
        command = ["taskset", "-c", LOAD_CORE, sys.executable, "-m", f"{__package__}.bystander"]
        self._process = subprocess.Popen(
            list(map(str, [*command, *self.servers.ports])),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        self._process.stdout.readline()
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.communicate()

    def size(self, usual):
        return max(1, round(usual * self._scale))

    async def measure(self, *loads, during=None):
        """Times the bystander beside the loads, for the trial's seconds and until `during` ends."""
        print(file=self._process.stdin, flush=True)
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(load) for load in loads]
            await asyncio.gather(asyncio.sleep(self.seconds), *([during] if during else []))
            print(file=self._process.stdin, flush=True)
            figures = await asyncio.to_thread(self._process.stdout.readline)
            for task in tasks:
                task.cancel()
        if not figures:
            raise RuntimeError("the bystander could not finish its duel")
        self.bystander = json.loads(figures)

    async def count_pupils(self, jobs):
        """Runs one job for each pupil, all at once, and notes how many succeed."""

        async def attempt(job):
            try:
                async with asyncio.timeout(PATIENCE):
                    await job
            except (Refused, OSError) as error:
                self.failures[getattr(error, "code", type(error).__name__)] += 1
                return False
            return True

        began = time.monotonic()
        results = await asyncio.gather(*map(attempt, jobs))
        self.pupils = sum(results), len(results), time.monotonic() - began

    async def classmates(self):
        """Once the misbehaviour is under way, 59 new pupils join, play, chat and review."""
        await asyncio.sleep(self.seconds / 2)
        # The last pupil's rival is a visitor from another address, who is not counted.
        addresses = [SCHOOL] * (CLASS_SIZE - 1) + [None]
        duels = [
            asyncio.create_task(self._short_duel(addresses[at : at + 2], at // 2))
            for at in range(0, CLASS_SIZE, 2)
        ]

        async def pupil(number):
            pair, room = await asyncio.shield(duels[number // 2])
            await pair[number % 2].ask("say", room=room, text="Good game")
            # Whole reviews would keep the coach busy for 20 s in every case.
            await review(pair[number % 2], room, ply=TURNS - 1)

        await self.count_pupils(pupil(number) for number in range(CLASS_SIZE - 1))
        for duel in duels:
            duel.cancel()
        await asyncio.gather(*duels, return_exceptions=True)

    async def _short_duel(self, addresses, seed):
        pair = [await connect(self.port, address) for address in addresses]
        return pair, await play_short_duel(pair, seed, TURNS)


async def repeat(job, pause=0.0):
    """Does the job for ever, whatever the server refuses."""
    while True:
        with suppress(Refused, ConnectionError):
            await job()
            await asyncio.sleep(pause)
            continue
        await asyncio.sleep(max(pause, 0.01))
