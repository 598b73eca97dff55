"""Opens, checks and backs up the SQLite file. A file that fails its checks is never written to.

Only the server's connection may checkpoint, and only as part of its own commits. Before 3.51.3,
SQLite loses commits if a writer restarts the write-ahead log just as another connection begins a
checkpoint. The log restarts only once all of it is checkpointed, which under this rule is never so
when a checkpoint begins. Closing is safe: it checkpoints only if no other connection is open.
"""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Literal
from urllib.parse import quote

from fowlplay_protocol.folders import flush_folder
from fowlplay_server.storage.sqlite import schema
from fowlplay_server.storage.store import StorageError

Sync = Literal["normal", "full"]
"""SQLite's `synchronous`. Both survive a crash of the process, and only `full` a power cut."""

# Checking a larger file as closely would make start-up depend on history.
_CHECK_INDEXES_BYTES = 8 * 1024 * 1024
_CHECK_PAGES_BYTES = 64 * 1024 * 1024
_CHECKPOINT_PAGES = 400  # every turn waits for a checkpoint, and SQLite's 1,000 make it too long


def open_database(path: Path, sync: Sync = "full") -> sqlite3.Connection:
    """Returns the server's connection to the database, which is created or migrated as needed."""
    with _opening(path, sync) as db:
        _close_to_others(path)
        db.execute("PRAGMA journal_mode = WAL")
        db.execute(f"PRAGMA wal_autocheckpoint = {_CHECKPOINT_PAGES}")
        schema.migrate(db)
    return db


def _close_to_others(path: Path) -> None:
    """Makes private the files that still have SQLite's own mode. An operator's choice is kept."""
    for side in ("", "-wal", "-shm"):
        with suppress(OSError):
            if (file := path.with_name(path.name + side)).stat().st_mode & 0o777 == 0o644:
                file.chmod(0o600)


def open_for_command(path: Path, check_whole: bool = False) -> sqlite3.Connection:
    """Returns a connection for a command such as `ban`, which may run beside a server.

    It never checkpoints while the server has the file open. Only a server migrates the file.
    """
    with _opening(path, "full", check_whole) as db:
        db.execute("PRAGMA wal_autocheckpoint = 0")
    return db


def open_reader(path: Path) -> sqlite3.Connection:
    """Returns a read-only connection, which can never checkpoint."""
    return sqlite3.connect(_uri(path, "mode=ro"), uri=True)


@contextmanager
def _opening(path: Path, sync: Sync, whole: bool = False) -> Iterator[sqlite3.Connection]:
    """Checks the file and connects to it. The connection stays open unless the block fails."""
    try:
        if path.exists():
            _refuse_foreign_log(path)
            with closing(_read_only(path)) as db:
                _check(db, path, whole)
        else:
            path.touch(mode=0o600)  # SQLite would let others read it. Its side files follow this.
        with ExitStack() as on_failure:
            db = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
            on_failure.callback(db.close)
            db.execute(f"PRAGMA synchronous = {sync}")
            # On macOS a plain fsync stops at the drive's cache.
            db.execute(f"PRAGMA fullfsync = {sync == 'full'}")
            db.execute("PRAGMA checkpoint_fullfsync = ON")
            yield db
            db.execute("PRAGMA busy_timeout = 0")  # from here on, `GroupCommit` does the waiting
            on_failure.pop_all()
    except (sqlite3.Error, OSError) as error:
        raise _open_error(path, error) from error


def back_up(path: Path, copy: Path) -> None:
    """Writes a consistent copy of the database to a new file, even while a server is using it."""
    if not path.exists():
        raise StorageError(f"There is no database at {path}.")
    if copy.exists():
        raise StorageError(f"{copy} is already there, and a backup replaces nothing.")
    draft = copy.with_name(f"{copy.name}.{os.getpid()}.partial")
    try:
        _refuse_foreign_log(path)
        draft.unlink(missing_ok=True)
        draft.touch(mode=0o600)
        with (
            closing(open_reader(path)) as db,
            closing(sqlite3.connect(draft)) as out,
        ):
            out.execute("PRAGMA fullfsync = ON")
            db.backup(out)  # in one step, so the server's writes cannot make it start over
            _check(out, path, whole=True)
            out.execute("PRAGMA journal_mode = DELETE")  # for `_refuse_foreign_log`
        draft.replace(copy)
        flush_folder(copy.parent)
    except (OSError, sqlite3.OperationalError) as error:
        cause = getattr(error, "strerror", error)
        raise StorageError(f"Cannot copy {path} to {copy}: {cause}.") from error
    except sqlite3.Error as error:
        raise _open_error(path, error) from error
    finally:
        draft.unlink(missing_ok=True)


def _refuse_foreign_log(path: Path) -> None:
    """Refuses a backup that was restored beside another database's write-ahead log.

    SQLite would apply that log to it. A backup's header says that it has no log of its own.
    """
    log = path.with_name(f"{path.name}-wal")
    with suppress(FileNotFoundError), path.open("rb") as file:
        if log.stat().st_size and file.read(20)[18:] == b"\x01\x01":
            raise StorageError(
                f"{path} is a backup, and {log.name} is left from the database that it replaced."
                " Move that away first. Neither has been changed."
            )


def _read_only(path: Path) -> sqlite3.Connection:
    """Opens the file for checking. If it has no side files, `immutable` avoids creating any."""
    sides = [path.with_name(f"{path.name}-{side}") for side in ("wal", "journal")]
    if sides[1].exists():  # killed while first creating the file: only a writer can undo that
        return sqlite3.connect(path)
    return sqlite3.connect(_uri(path, "mode=ro" if sides[0].exists() else "immutable=1"), uri=True)


def _uri(path: Path, option: str) -> str:
    """Returns SQLite's URI for the path. `Path.as_uri` would make a UNC path's server a host."""
    return f"file:{quote(os.fsencode(path.absolute()), safe='')}?{option}"


def _check(db: sqlite3.Connection, path: Path, whole: bool) -> None:
    """Refuses a file that is foreign, newer or damaged. `whole` checks all of it, however large."""
    (application,) = db.execute("PRAGMA application_id").fetchone()
    (version,) = db.execute("PRAGMA user_version").fetchone()
    (tables,) = db.execute("SELECT count(*) FROM sqlite_master").fetchone()
    if not (application or version or tables):
        return
    if application != schema.APPLICATION_ID:
        raise StorageError(f"{path} is not a Fowlplay database. It has not been changed.")
    if version > len(schema.MIGRATIONS):
        raise StorageError(
            f"{path} is from a newer Fowlplay (version {version}, and this one reads up to"
            f" {len(schema.MIGRATIONS)}): please upgrade. It has not been changed."
        )
    size = 0 if whole else path.stat().st_size
    # Only `integrity_check` compares each index with its table.
    check = "integrity_check" if size <= _CHECK_INDEXES_BYTES else "quick_check"
    if size <= _CHECK_PAGES_BYTES and db.execute(f"PRAGMA {check}(1)").fetchone() != ("ok",):
        raise sqlite3.DatabaseError("it fails SQLite's own check")
    db.execute("SELECT saved FROM rooms WHERE status = 'running'").fetchall()


def _open_error(path: Path, error: Exception) -> StorageError:
    if isinstance(error, OSError | sqlite3.OperationalError):
        return StorageError(f"Cannot open {path}: {getattr(error, 'strerror', error)}.")
    return StorageError(f"{path} is damaged ({error}). It has not been changed: restore a backup.")
