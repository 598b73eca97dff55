"""Runs queries and writes on one SQLite connection, and raises its failures as `StorageError`.

Queries run on the event loop. Each is a short index lookup, which costs less than using a thread.
"""

import sqlite3
from typing import Any

from fowlplay_server.storage.sqlite.group_commit import GroupCommit
from fowlplay_server.storage.store import StorageError, WriteStats


class SqliteSql:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db  # for use inside a job of `write`
        self.stats = WriteStats()
        self.write = GroupCommit(db, self.stats).write

    async def change(self, statement: str, *values: object) -> int:
        return await self.write(lambda: self.db.execute(statement, values).rowcount)

    async def rows(self, query: str, *values: object) -> list[Any]:
        return self.read(query, *values)

    def read(self, query: str, *values: object) -> list[Any]:
        try:
            return self.db.execute(query, values).fetchall()
        except sqlite3.Error as error:
            raise StorageError(str(error)) from error
