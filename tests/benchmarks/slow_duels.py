"""Measures a server with 100,000 resting slow duels: its memory, `games`, and a bystander."""

import asyncio
import sys
import time
from pathlib import Path
from statistics import median

import uvloop

from tests.benchmarks.neighbours.client import connect
from tests.benchmarks.neighbours.playing import open_duel, take_turn
from tests.benchmarks.neighbours.servers import Servers
from tests.benchmarks.neighbours.trial import Trial, repeat

DUELS = int(sys.argv[1]) if sys.argv[1:] else 100_000
PAIRS, OWN_DUELS = 200, 20


def resident_mb(servers):
    return int(Path(f"/proc/{servers._nodes[0].popen.pid}/statm").read_text().split()[1]) * 4 / 1e3


async def put_down(pair, count):
    for _ in range(count):
        room = await open_duel(pair, days=3)
        await take_turn(pair, room)
        for player in pair:
            await player.ask("unwatch", room=room)
            del player.states[room]


async def time_games(player):
    times = []
    for _ in range(50):
        began = time.perf_counter()
        await player.ask("games")
        times.append((time.perf_counter() - began) * 1000)
    return median(times)


async def main(servers):
    port = servers.ports[0]
    usual, *pairs = [[await connect(port) for _ in range(2)] for _ in range(PAIRS + 1)]
    await put_down(usual, OWN_DUELS)
    empty = resident_mb(servers)
    await asyncio.gather(*(put_down(pair, DUELS // PAIRS) for pair in pairs))
    print(f"{DUELS:,} slow duels add {resident_mb(servers) - empty:.1f} MB.")
    for player, count in (usual[0], OWN_DUELS), (pairs[0][0], DUELS // PAIRS):
        print(f"`games` takes {await time_games(player):.1f} ms for a player with {count}.")

    with Trial(servers, 16, 1, 0, None) as trial:  # which spans a check of the deadlines
        lists = (repeat(lambda pair=pair: pair[0].ask("games"), 5) for pair in pairs)
        await trial.measure(*lists, repeat(lambda: put_down(usual, 1), 0.02))
    print("A bystander's p99 is {p99:.1f} ms, beside 200 who poll it.".format(**trial.bystander))


with Servers(False, ["--seats-per-minute", 10**6, "--messages-per-second", 10**4]) as running:
    uvloop.run(main(running))
