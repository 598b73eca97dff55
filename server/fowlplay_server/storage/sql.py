"""The interface through which the shared queries reach either database."""

from typing import Any, Protocol


class Sql(Protocol):
    """Runs SQL in which each value is a `?`. Raises `StorageError` if the database fails."""

    async def rows(self, query: str, *values: object) -> list[Any]: ...

    async def scan(self, query: str, *values: object) -> list[Any]:
        """Like `rows`, for a query that reads many rows. It never runs on the event loop."""

    async def change(self, statement: str, *values: object) -> int:
        """Commits the statement, and returns how many rows it changed."""


async def column(sql: Sql, query: str, *values: object) -> list[Any]:
    return [value for (value,) in await sql.rows(query, *values)]
