"""Measures a turn's latency between people while the computer thinks in many other duels.

python -m tests.benchmarks.busy_computer --duels 20 --seconds 30
"""

import argparse
import asyncio
import os
import random
import tempfile
import time
from contextlib import AsyncExitStack

from fowlplay_client import connect
from tests.support.processes import ServerProcess

WARM_UP = 3  # seconds, while the workers start
PAUSE = 0.02  # between the people's turns


async def play_the_computer(client, rules, rng, times):
    """Plays the hard computer and answers at once, so that it is always thinking."""
    while True:
        duel = await client.create_duel(opponent="computer", level="hard", rules=rules)
        asked = None
        async for _ in duel.updates():
            if duel.my_turn:
                if asked:
                    times.append(time.perf_counter() - asked)
                asked = time.perf_counter()
                await duel.act(rng.choice(duel.state.legal))
        await duel.leave()


async def play_as_people(ann, bob, rules, rng, times):
    """Times each turn from its sending until its update is back."""
    while True:
        first = await ann.create_duel(rules=rules)
        seats = first, await bob.join(first.code)
        while first.state.phase != "over" and seats[1].state.phase != "over":
            await asyncio.sleep(PAUSE)
            for duel in seats:
                if duel.my_turn:
                    sent = time.perf_counter()
                    await duel.act(rng.choice(duel.state.legal))
                    times.append(time.perf_counter() - sent)
                    break
        for duel in seats:
            await duel.leave()


async def measure(url, duels, seconds, rules):
    people, computer, rng = [], [], random.Random(0)
    async with AsyncExitStack() as stack, asyncio.TaskGroup() as group:
        names = ["Ann", "Bob", *(f"Player {number}" for number in range(duels))]
        ann, bob, *rest = [await stack.enter_async_context(connect(url, name)) for name in names]
        tasks = [
            group.create_task(play_the_computer(client, rules, rng, computer)) for client in rest
        ]
        tasks.append(group.create_task(play_as_people(ann, bob, rules, rng, people)))
        await asyncio.sleep(WARM_UP)
        people.clear()
        computer.clear()
        await asyncio.sleep(seconds)
        for task in tasks:
            task.cancel()
    return people, computer


def summary(times):
    if not times:
        return "no turns"
    ms = sorted(1000 * seconds for seconds in times)
    p50, p99 = (ms[int(share * len(ms))] for share in (0.5, 0.99))
    return f"{len(ms):,} turns, p50 {p50:.1f} ms, p99 {p99:.1f} ms, slowest {ms[-1]:.1f} ms"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--duels", type=int, default=20, help="against hard")
    parser.add_argument("--seconds", type=float, default=30)
    parser.add_argument("--rules", default="eggs")
    flags = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        server = ServerProcess(folder, "--no-limits", env={"FOWLPLAY_HOME": folder})
        try:
            people, computer = asyncio.run(measure(server.url, **vars(flags)))
        finally:
            server.popen.terminate()
            server.wait()
    print(f"{flags.duels} hard duels, {flags.rules} rules, {os.cpu_count()} cores")
    print(f"a person's turn, until its update: {summary(people)}")
    print(f"the computer's reply, with its wait in the queue: {summary(computer)}")


if __name__ == "__main__":
    main()
