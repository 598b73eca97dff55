"""Copies SQLite's write-ahead log into the database in a thread, where no turn waits for it."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from fowlplay_server.storage.store import Tally

_LOOK_SECONDS = 0.1
_AFTER_UPDATES = 200
# Only the writer can catch up for good, so that the log starts over. By then little is left to do.
_WRITER_AFTER_PAGES = 8000


@contextmanager
def checkpointing(db: sqlite3.Connection, path: Path, tally: Tally) -> Iterator[None]:
    stop = threading.Event()

    def work() -> None:
        with closing(sqlite3.connect(path)) as own:
            done = 0
            while not stop.wait(_LOOK_SECONDS):
                if tally.updates - done >= _AFTER_UPDATES:
                    done = tally.updates
                    with suppress(sqlite3.Error):  # the writer meets the same trouble, and says so
                        own.execute("PRAGMA checkpoint_fullfsync = ON")
                        own.execute("PRAGMA wal_checkpoint(PASSIVE)")

    db.execute(f"PRAGMA wal_autocheckpoint = {_WRITER_AFTER_PAGES}")
    thread = threading.Thread(target=work, name="checkpoints")
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
