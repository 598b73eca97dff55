"""The SQLite file's layout, version by version."""

import sqlite3

APPLICATION_ID = 0x466F776C  # "Fowl"

# Step n takes a file from version n to n + 1. A released step is never edited: add the next one.
MIGRATIONS = [
    """
    CREATE TABLE players (
        id TEXT PRIMARY KEY,
        name TEXT NOT NULL,
        name_key TEXT NOT NULL UNIQUE,
        token_hash BLOB NOT NULL UNIQUE,
        created_at REAL NOT NULL,
        unplayed_seen_at REAL  -- NULL once they have had a seat
    );
    CREATE INDEX unplayed_players ON players (unplayed_seen_at) WHERE unplayed_seen_at IS NOT NULL;

    CREATE TABLE rooms (
        id INTEGER PRIMARY KEY,
        code TEXT NOT NULL UNIQUE,
        game TEXT NOT NULL,
        creator TEXT,
        key TEXT,
        status TEXT NOT NULL,  -- running, resting, over, or forgotten: kept for its code alone
        status_at REAL NOT NULL,
        seq INTEGER NOT NULL,
        saved BLOB
    );
    CREATE UNIQUE INDEX rooms_by_key ON rooms (creator, key) WHERE key IS NOT NULL;
    CREATE INDEX rooms_by_status ON rooms (status, status_at);

    CREATE TABLE seats (
        room INTEGER NOT NULL,
        player TEXT NOT NULL,
        PRIMARY KEY (room, player)
    ) WITHOUT ROWID;

    CREATE TABLE updates (
        room INTEGER NOT NULL,
        seq INTEGER NOT NULL,
        at REAL NOT NULL,
        message BLOB NOT NULL
    );
    CREATE UNIQUE INDEX updates_by_room ON updates (room, seq);
    """,
]


def migrate(db: sqlite3.Connection) -> None:
    """All the missing steps in one transaction, so a crash leaves the old version whole."""
    (version,) = db.execute("PRAGMA user_version").fetchone()
    if steps := MIGRATIONS[version:]:
        db.executescript(
            f"""BEGIN IMMEDIATE;
            {";".join(steps)};
            PRAGMA application_id = {APPLICATION_ID};
            PRAGMA user_version = {len(MIGRATIONS)};
            COMMIT;"""
        )
