"""The real server with one promise broken: it sends an update, and commits it afterwards.

python -m tests.chaos.hasty_server MILLISECONDS serve [flags]
"""

import asyncio
import sys
from collections import defaultdict, deque
from unittest.mock import patch

from fowlplay_server.commands.cli import main
from fowlplay_server.storage.postgres.store import PostgresStore
from fowlplay_server.storage.sqlite.store import SqliteStore


def committing_late(kind, seconds):
    append, unwritten, tasks = kind.append, deque(), set()
    in_turn = defaultdict(asyncio.Lock)

    async def write(store):
        await asyncio.sleep(seconds)
        entry = unwritten.popleft()  # in order, however the sleepers wake
        async with in_turn[entry.room.code]:  # the store takes a room's updates one at a time
            await append(store, entry)

    async def promise(store, entry):
        unwritten.append(entry)
        tasks.add(task := asyncio.create_task(write(store)))
        task.add_done_callback(tasks.discard)

    return patch.object(kind, "append", promise)


if __name__ == "__main__":
    kind = PostgresStore if "--database" in sys.argv else SqliteStore
    with committing_late(kind, float(sys.argv.pop(1)) / 1000):
        main()
