"""The real server with one promise broken: it sends an update, and commits it afterwards.

python -m tests.chaos.hasty_server MILLISECONDS serve [flags]
"""

import asyncio
import sys
from collections import deque
from unittest.mock import patch

from fowlplay_server.cli import main
from fowlplay_server.storage.sqlite import SqliteStore


def committing_late(seconds):
    append, unwritten, tasks = SqliteStore.append, deque(), set()

    async def write(store):
        await asyncio.sleep(seconds)
        await append(store, unwritten.popleft())  # in order, however the sleepers wake

    async def promise(store, entry):
        unwritten.append(entry)
        tasks.add(task := asyncio.create_task(write(store)))
        task.add_done_callback(tasks.discard)

    return patch.object(SqliteStore, "append", promise)


if __name__ == "__main__":
    with committing_late(float(sys.argv.pop(1)) / 1000):
        main()
