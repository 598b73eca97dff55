"""Puts a server together, alone or in a cluster, and takes it apart in the right order."""

import asyncio
import os
import signal
import socket
import sys
from collections.abc import AsyncIterator, Coroutine, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from random import SystemRandom

from filelock import FileLock, Timeout

from fowlplay_protocol.folders import LOCK_FILE, make_private_folder
from fowlplay_server.background import Periodic
from fowlplay_server.clock import Clock
from fowlplay_server.commands.garbage import collect_on_a_timer
from fowlplay_server.games import GAMES
from fowlplay_server.limits import Limits
from fowlplay_server.net.service import Service
from fowlplay_server.rooms import timekeeper
from fowlplay_server.rooms.manager import RoomManager
from fowlplay_server.storage.sqlite.database_file import Sync, open_database
from fowlplay_server.storage.sqlite.store import SqliteStore
from fowlplay_server.storage.store import StorageError
from fowlplay_server.workers.engine import PoolEngine

DATABASE_FILE = "fowlplay.db"
_OPERATOR_SECONDS = 2  # between looks for bans and orders, which come from another process


class FolderInUse(StorageError):
    pass


@contextmanager
def own_folder(folder: Path) -> Iterator[None]:
    """Locks a data folder for one server. The system frees the lock however the process ends."""
    lock = FileLock(folder / LOCK_FILE)
    try:
        make_private_folder(folder)
        lock.acquire(timeout=1)  # its last owner may be on the way out
    except Timeout:
        raise FolderInUse(f"Another server is already using {folder}. Stop it first.") from None
    except OSError as error:
        raise StorageError(f"Cannot keep data in {folder}: {error.strerror}.") from None
    try:
        yield
    finally:
        lock.release()


@asynccontextmanager
async def open_service(folder: Path, limits: Limits, sync: Sync) -> AsyncIterator[Service]:
    path = folder / DATABASE_FILE
    with (
        closing(open_database(path, sync)) as db,
        ThreadPoolExecutor(1, "commit") as thread,
        closing(PoolEngine()) as pool,
    ):
        store = SqliteStore(db, thread)
        service = Service(RoomManager(store, pool, limits, _start_clock(), SystemRandom()), GAMES)
        orders = _start_upkeep(service)
        await service.start()
        orders.hurry()
        try:
            yield service
        finally:
            await service.stop()
            await timekeeper.note_alive(service.manager)


@asynccontextmanager
async def join_cluster(
    database: str, redis: str, limits: Limits, port: int, sync: Sync
) -> AsyncIterator[Service]:
    from fowlplay_server.cluster.node import open_node  # which needs the `cluster` extra
    from fowlplay_server.storage.postgres.connection import require_fsync

    if sync == "full":
        await require_fsync(database)
    name = f"{socket.gethostname()}, port {port}, process {os.getpid()}"
    with closing(PoolEngine()) as pool:
        async with open_node(database, redis, GAMES, pool, limits, _start_clock(), name) as node:
            _start_upkeep(node).hurry()
            yield node


def _start_clock() -> Clock:
    clock = Clock()
    clock.start()
    return clock


def _start_upkeep(service: Service) -> Periodic:
    """Starts the work that repeats, and returns the check for the operator's orders.

    That includes garbage collection, so a room that was loaded earlier would never be collected.
    """
    collect_on_a_timer(lambda: len(service.manager.rooms) + len(service.sessions))
    service.every(timekeeper.BEAT_SECONDS, partial(timekeeper.beat, service.manager))
    service.every(_OPERATOR_SECONDS, service.enforce_bans)
    return service.every(_OPERATOR_SECONDS, service.take_orders)


def stop_signal() -> asyncio.Event:
    """Returns an event that SIGTERM or Ctrl-C sets."""
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        if sys.platform == "win32":
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
        else:
            loop.add_signal_handler(number, stop.set)
    return stop


def run(main: Coroutine[None, None, None]) -> None:
    _allow_many_sockets()
    try:
        import uvloop
    except ImportError:
        asyncio.run(main)
    else:
        uvloop.run(main)


def _allow_many_sockets() -> None:
    """Raises the soft limit on open files, which is usually far below that on connections."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        for wanted in (hard, 10_240):  # macOS refuses its own hard limit
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
                return
