"""Opens PostgreSQL connections, and turns the driver's failures into `StorageError`."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar
from urllib.parse import parse_qsl, urlencode

import asyncpg

from fowlplay_server.storage.postgres.locks import Locked
from fowlplay_server.storage.store import InDoubt, StorageError

if TYPE_CHECKING:
    Db: TypeAlias = asyncpg.Connection[Any] | asyncpg.pool.PoolConnectionProxy[Any]
else:
    Db = asyncpg.Connection

T = TypeVar("T")

IDLE_TIMEOUT_SECONDS = 3
"""PostgreSQL ends a session that holds a lock and is idle for this long."""

RESPONSE_TIMEOUT_SECONDS = 5
FAILURES = (OSError, asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError)

PASSWORD_HINT = "Percent-encode any / # @ or ? in the password."

_OLDEST_VERSION = 14  # the first with idle_session_timeout


async def connect(url: str, **settings: str) -> "asyncpg.Connection[Any]":
    settings = {
        "application_name": "fowlplay",
        "default_transaction_isolation": "read committed",
        "idle_in_transaction_session_timeout": f"{IDLE_TIMEOUT_SECONDS}s",
        "tcp_user_timeout": f"{IDLE_TIMEOUT_SECONDS}s",  # for a client that stops reading
        "jit": "off",
    } | settings
    db = await _open(url)
    try:
        await run_with_timeout(db, partial(_prepare, settings))
    except BaseException:
        db.terminate()
        raise
    return db


async def _open(url: str, cached_statements: int = 100) -> "asyncpg.Connection[Any]":
    try:
        url, seconds = _split_off_timeout(url)
        return await asyncpg.connect(url, timeout=seconds, statement_cache_size=cached_statements)
    except ValueError:  # the driver's message could quote the password
        raise StorageError(
            f"That is not a URL like postgresql://user@host/name. {PASSWORD_HINT}"
        ) from None
    except asyncpg.UndefinedObjectError as error:
        raise StorageError(
            f"The database's URL has an option that cannot be used: {describe_error(error)}."
        ) from error
    except FAILURES as error:
        raise StorageError(f"Cannot reach PostgreSQL: {describe_error(error)}.") from error


@asynccontextmanager
async def _asking(url: str) -> AsyncIterator[Callable[[str], Awaitable[Any]]]:
    """Yields a function that fetches one value. It leaves nothing behind in a pooler's sessions."""
    db = await _open(url, cached_statements=0)
    try:
        yield lambda query: run_with_timeout(db, lambda db: db.fetchval(query))
    finally:
        db.terminate()


async def require_own_sessions(url: str) -> None:
    """Refuses a pooler that moves connections between sessions, since a node's lease is a session.

    Such a pooler either gives two connections the same session, or gives one of them several.
    """
    async with _asking(url) as first, _asking(url) as second:
        seen = {(ask, await ask("SELECT pg_backend_pid()")) for ask in (first, first, second) * 4}
    if len(seen) != 2 or len({session for _, session in seen}) != 2:
        raise StorageError(
            "The database's URL leads to a pooler in transaction or statement mode, so two nodes"
            " could own one room. Put the pooler in session mode, or connect to PostgreSQL itself."
        )


async def require_fsync(url: str) -> None:
    """Refuses a PostgreSQL that never flushes, which is a setting that no session can change."""
    async with _asking(url) as ask:
        if await ask("SHOW fsync") == "off":
            raise StorageError(
                "PostgreSQL runs with fsync = off, so a power cut could destroy the database."
                " Turn it on, or give --sync normal if this data does not matter."
            )


def _split_off_timeout(url: str) -> tuple[str, float]:
    """Returns the URL without libpq's `connect_timeout`, and the seconds to wait for a connection.

    asyncpg does not know that option, and would pass it to the server, which refuses it.
    """
    address, _, query = url.partition("?")
    options = dict(parse_qsl(query, strict_parsing=True))
    try:
        seconds = int(options.pop("connect_timeout", 0))
    except ValueError:
        raise StorageError(
            "connect_timeout in the database's URL has to be a whole number of seconds."
        ) from None
    return f"{address}?{urlencode(options)}", seconds if seconds > 0 else RESPONSE_TIMEOUT_SECONDS


async def _prepare(settings: dict[str, str], db: Db) -> None:
    """Checks the server and applies the settings, which a pooler would drop at connect time."""
    if db.get_server_version().major < _OLDEST_VERSION:
        raise StorageError(f"Fowlplay needs PostgreSQL {_OLDEST_VERSION} or newer.")
    if db.get_settings().server_encoding not in ("UTF8", "SQL_ASCII"):
        raise StorageError("The database has to be created with ENCODING 'UTF8'.")
    # Below `on`, a crash or a failover can lose acknowledged turns. It is set even when it is right
    # already, or a reload of PostgreSQL's configuration could lower it for this session.
    strictest = await db.fetchval("SHOW synchronous_commit") == "remote_apply"
    settings = settings | {"synchronous_commit": "remote_apply" if strictest else "on"}
    await db.execute(";".join(f"SET {name} = '{value}'" for name, value in settings.items()))


async def run_with_timeout(db: Db, job: Callable[[Db], Awaitable[T]]) -> T:
    """Runs `job`, and closes the connection if that takes too long.

    It does not cancel the statement, since that would need a reply from the unresponsive server.
    """
    timer = asyncio.get_running_loop().call_later(RESPONSE_TIMEOUT_SECONDS, db.terminate)
    try:
        return await job(db)
    except (asyncpg.LockNotAvailableError, asyncpg.QueryCanceledError) as error:
        # PostgreSQL can report a lock's time-out as a cancellation, if it races with the grant.
        raise Locked from error
    except asyncpg.DataError as error:
        # The driver raises this too, for a value that it cannot encode. Both may quote the value.
        raise StorageError(f"PostgreSQL cannot take a value (SQLSTATE {error.sqlstate})") from error
    except FAILURES as error:
        # Only an ERROR from the server, or a value that was never sent, is sure to change nothing.
        if getattr(error, "severity_en", None) == "ERROR" or isinstance(error, ValueError):
            raise StorageError(f"PostgreSQL refused it: {describe_error(error)}") from error
        raise InDoubt(f"the connection to PostgreSQL was lost: {describe_error(error)}") from error
    finally:
        timer.cancel()


def describe_error(error: Exception) -> str:
    """Returns the error's first line. The later ones could quote a row with a player's own text."""
    if isinstance(error, ConnectionRefusedError):
        return "nothing is listening at that address"
    return str(error).partition("\n")[0].rstrip(".") or "it does not answer"
