"""Keeps a cluster to one release, so that every node can read every message and run every room."""

import hashlib
from pathlib import Path

import fowlplay_protocol
import fowlplay_server
from fowlplay_server.storage.postgres.connection import Db
from fowlplay_server.storage.store import StorageError

RELEASE = hashlib.sha256(
    b"".join(
        file.read_bytes().replace(b"\r\n", b"\n")
        for package in (fowlplay_protocol, fowlplay_server)
        for file in sorted(Path(package.__path__[0]).rglob("*.py"), key=Path.as_posix)
    )
).hexdigest()
"""A hash of the server's code, because two clones can differ and have the same version number."""


async def refuse_other_releases(db: Db) -> None:
    query = """
        SELECT string_agg(name, '; ') FROM nodes WHERE NOT pg_try_advisory_xact_lock_shared(id)
        AND to_jsonb(nodes) ->> 'release' IS DISTINCT FROM $1  -- that column may be yet to come
    """
    if (others := await db.fetchval(query, RELEASE)) is not None:
        raise StorageError(
            "Nodes of another Fowlplay release are running on this database."
            f" Stop them first: {others}."
        )
