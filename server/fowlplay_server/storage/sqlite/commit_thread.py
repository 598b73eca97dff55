"""Runs the commits that wait for the drive in a thread, on the server's one connection.

With `--sync full` that is every commit. Otherwise it is two for each 1.6 MB of write-ahead log: the
one that checkpoints, and the next, which restarts the log. Writes wait for those, so the log is
flushed beforehand while they go on, which leaves the checkpoint little to wait for.
"""

import asyncio
import os
import sqlite3
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from fowlplay_server.storage.sqlite.database_file import Sync

_LOG_PAGES = 400  # with SQLite's 1,000, a busy server's turns wait 20 ms for a checkpoint
_LOG_HEADER_BYTES, _FRAME_HEADER_BYTES = 32, 24


class CommitThread:
    """Takes over a connection's checkpoints. Close it before the connection."""

    def __init__(self, db: sqlite3.Connection, path: Path, sync: Sync) -> None:
        self._db, self._takes_all = db, sync == "full"
        (page_bytes,) = db.execute("PRAGMA page_size").fetchone()
        self._log_bytes = _LOG_HEADER_BYTES + _LOG_PAGES * (_FRAME_HEADER_BYTES + page_bytes)
        # A restart cuts the file back to this size, so a longer file means a longer log.
        db.execute(f"PRAGMA journal_size_limit = {self._log_bytes}")
        db.execute("PRAGMA wal_autocheckpoint = 0")
        # Closing a file drops all of the process's locks on it, but SQLite has none on this one.
        self._log = os.open(f"{path.resolve()}-wal", os.O_RDWR)
        self._thread = ThreadPoolExecutor(1, "commit")
        self._flush: Future[None] | None = None

    def wants_commit(self) -> bool:
        """Says whether the next commit belongs in the thread. Starts flushing a log that is due."""
        if self._takes_all:
            return True
        if os.lseek(self._log, 0, os.SEEK_END) <= self._log_bytes:
            self._flush = None
            return False
        # If this fails, the checkpoint's own flush reports it.
        self._flush = self._flush or self._thread.submit(os.fsync, self._log)
        return self._flush.done()

    def commit(self) -> asyncio.Future[None]:
        """Commits the open transaction. Nothing may use the connection until that is done."""
        return asyncio.wrap_future(self._thread.submit(self._commit))

    def _commit(self) -> None:
        self._db.execute(f"PRAGMA wal_autocheckpoint = {_LOG_PAGES}")
        try:
            self._db.execute("COMMIT")
        finally:
            self._db.execute("PRAGMA wal_autocheckpoint = 0")

    def close(self) -> None:
        self._thread.shutdown()
        os.close(self._log)
