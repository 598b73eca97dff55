"""What the queries that both databases share need from either."""

from typing import Any, Protocol


class Sql(Protocol):
    """Each value is a `?`. A failure is a `StorageError`."""

    async def rows(self, query: str, *values: object) -> list[Any]: ...

    async def change(self, statement: str, *values: object) -> int:
        """Commits the statement, and says how many rows it changed."""


async def column(sql: Sql, query: str, *values: object) -> list[Any]:
    return [value for (value,) in await sql.rows(query, *values)]
