"""Runs single statements on a small pool of PostgreSQL connections."""

import itertools
import re
from collections.abc import Awaitable, Callable
from functools import cache, partial
from typing import Any, TypeVar

import asyncpg

from fowlplay_server.storage.postgres.connection import (
    FAILURES,
    RESPONSE_TIMEOUT_SECONDS,
    Db,
    connect,
    describe_error,
    run_with_timeout,
)
from fowlplay_server.storage.postgres.locks import TIMEOUTS, retry_while_locked
from fowlplay_server.storage.store import InDoubt, StorageError

T = TypeVar("T")

_CONNECTIONS = 4


class PostgresSql:
    def __init__(self, url: str) -> None:
        async def skip_reset(db: object) -> None:
            """Does nothing. No statement changes its session, so a reset would be wasted."""

        self._pool = asyncpg.create_pool(
            min_size=0,
            max_size=_CONNECTIONS,
            connect=lambda *_, **__: connect(url, **TIMEOUTS),
            reset=skip_reset,
        )

    async def open(self) -> None:
        await self._pool

    def close(self) -> None:
        self._pool.terminate()

    async def rows(self, query: str, *values: object) -> list[Any]:
        try:
            return await self.returning(query, *values)
        except InDoubt as error:  # it was only reading
            raise StorageError(str(error)) from error

    async def scan(self, query: str, *values: object) -> list[Any]:
        return await self.rows(query, *values)

    async def returning(self, statement: str, *values: object) -> list[Any]:
        return await self._run(lambda db: db.fetch(numbered(statement), *map(_replace_nul, values)))

    async def change(self, statement: str, *values: object) -> int:
        status = await self._run(
            lambda db: db.execute(numbered(statement), *map(_replace_nul, values))
        )
        return int(status.rpartition(" ")[2])

    def _run(self, job: Callable[[Db], Awaitable[T]]) -> Awaitable[T]:
        return retry_while_locked(partial(self._run_once, job))

    async def _run_once(self, job: Callable[[Db], Awaitable[T]]) -> T:
        try:
            db = await self._pool.acquire(timeout=RESPONSE_TIMEOUT_SECONDS)
        except FAILURES as error:
            raise StorageError(f"Cannot reach PostgreSQL: {describe_error(error)}.") from error
        try:
            return await run_with_timeout(db, job)
        finally:
            await self._pool.release(db)


@cache
def numbered(statement: str) -> str:
    """Returns the statement with its `?` marks as `$1`, `$2` and so on."""
    numbers = itertools.count(1)
    return re.sub(r"\?", lambda _: f"${next(numbers)}", statement)


def _replace_nul(value: object) -> object:
    """Replaces NUL, which PostgreSQL's text cannot hold. No stored text has one to search for."""
    return value.replace("\0", "\ufffd") if isinstance(value, str) else value
