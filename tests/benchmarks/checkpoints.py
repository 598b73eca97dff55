"""Measures how long turns wait for the store, where SQLite's checkpoints are the longest pauses.

python -m tests.benchmarks.checkpoints [TURNS_A_SECOND]
"""

import asyncio
import os
import sys
import tempfile
import time
from pathlib import Path

from fowlplay_server.commands.startup import open_service
from fowlplay_server.limits import Limits
from fowlplay_server.storage.store import LogEntry, StoredRoom

ROOMS, SECONDS = 5000, 6


async def measure(folder: Path, rate: int) -> list[float]:
    """Returns the milliseconds from when each turn was due until it was stored."""
    saved, message, waits = os.urandom(300), os.urandom(400), []
    async with open_service(folder, Limits(), "normal") as service:

        def store(turn: int):
            room = StoredRoom(f"R{turn % ROOMS}", "duel", "running", turn // ROOMS + 1, saved)
            return service.manager.store.append(LogEntry(room, message, time.time()))

        await asyncio.gather(*map(store, range(ROOMS)))
        began = time.perf_counter()
        while len(waits) < rate * SECONDS:
            await asyncio.sleep(0.001)
            due = range(len(waits), int((time.perf_counter() - began) * rate))[:ROOMS]
            await asyncio.gather(*(store(ROOMS + turn) for turn in due))
            now = time.perf_counter() - began
            waits += [(now - turn / rate) * 1000 for turn in due]
    return sorted(waits)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        waits = asyncio.run(measure(Path(folder), int(sys.argv[1]) if sys.argv[1:] else 2500))
    median, p99 = waits[len(waits) // 2], waits[len(waits) * 99 // 100]
    print(f"median {median:.1f} ms, p99 {p99:.1f} ms, longest {waits[-1]:.1f} ms")
