"""The SQLite file's layout, version by version."""

import sqlite3

from fowlplay_protocol.lookalikes import skeletons

APPLICATION_ID = 0x466F776C  # "Fowl"

# Step n takes a file from version n to n + 1. A released step is never edited: add the next one.
MIGRATIONS = [
    """
    CREATE TABLE players (
        id TEXT PRIMARY KEY,
        name TEXT NOT NULL,
        name_key TEXT NOT NULL UNIQUE,
        token_hash BLOB NOT NULL UNIQUE,
        bot INTEGER NOT NULL,
        created_at REAL NOT NULL,
        unplayed_seen_at REAL  -- NULL once they have had a seat
    );
    CREATE INDEX unplayed_players ON players (unplayed_seen_at) WHERE unplayed_seen_at IS NOT NULL;

    CREATE TABLE rooms (
        id INTEGER PRIMARY KEY,
        code TEXT NOT NULL UNIQUE,
        game TEXT NOT NULL,
        key_owner TEXT,
        key TEXT,
        status TEXT NOT NULL,  -- running, resting, over, or forgotten: kept for its code alone
        status_at REAL NOT NULL,
        seq INTEGER NOT NULL,
        saved BLOB
    );
    CREATE UNIQUE INDEX rooms_by_key ON rooms (key_owner, key) WHERE key IS NOT NULL;
    CREATE INDEX rooms_by_status ON rooms (status, status_at);

    CREATE TABLE seats (
        room INTEGER NOT NULL,
        player TEXT NOT NULL,
        PRIMARY KEY (room, player)
    ) WITHOUT ROWID;
    CREATE INDEX seats_by_player ON seats (player, room);

    -- storage/sqlite/journal.py says how these two hold the updates between them.
    CREATE TABLE journal (
        id INTEGER PRIMARY KEY,
        room INTEGER NOT NULL,
        seq INTEGER NOT NULL,
        message BLOB NOT NULL,
        saved BLOB NOT NULL
    );
    CREATE TABLE bundles (
        room INTEGER NOT NULL,
        last_seq INTEGER NOT NULL,
        messages BLOB NOT NULL  -- zlib of a msgpack array of the updates as they were sent
    );
    CREATE UNIQUE INDEX bundles_by_room ON bundles (room, last_seq);

    CREATE TABLE past_games (
        number INTEGER PRIMARY KEY,  -- in the order they ended
        room INTEGER NOT NULL,
        player TEXT NOT NULL,
        verdict TEXT NOT NULL,
        about TEXT NOT NULL,
        rating_change INTEGER,
        UNIQUE (room, player)  -- so no game can be counted twice
    );
    CREATE INDEX past_games_by_player ON past_games (player, number);

    CREATE TABLE ratings (
        player TEXT NOT NULL,
        rules TEXT NOT NULL,
        mu REAL NOT NULL,
        sigma REAL NOT NULL,
        wins INTEGER NOT NULL,
        losses INTEGER NOT NULL,
        draws INTEGER NOT NULL,
        PRIMARY KEY (player, rules)
    ) WITHOUT ROWID;
    CREATE INDEX leaderboard ON ratings (rules, mu DESC, player);

    CREATE TABLE chat (
        room INTEGER NOT NULL,
        line TEXT NOT NULL,
        at REAL NOT NULL,
        player TEXT NOT NULL,
        name TEXT NOT NULL,
        seat INTEGER,
        text TEXT NOT NULL,
        UNIQUE (room, line)
    );
    CREATE INDEX chat_in_order ON chat (room);

    CREATE TABLE mutes (
        player TEXT NOT NULL,
        muted TEXT NOT NULL,
        PRIMARY KEY (player, muted)
    ) WITHOUT ROWID;
    CREATE INDEX mutes_by_speaker ON mutes (muted);
    CREATE TRIGGER mutes_go_with_their_players AFTER DELETE ON players BEGIN
        DELETE FROM mutes WHERE player = old.id OR muted = old.id;
    END;

    CREATE TABLE bans (
        banned TEXT PRIMARY KEY,  -- a player's id, or an address
        at REAL NOT NULL
    ) WITHOUT ROWID;
    """,
    """
    ALTER TABLE players ADD COLUMN skeleton TEXT;
    ALTER TABLE players ADD COLUMN caseless_skeleton TEXT;
    -- NULL for an earlier release's players, who may look alike: NULLs never clash in an index.
    ALTER TABLE players ADD COLUMN looks_unique INTEGER;
    UPDATE players SET skeleton = skeleton(name, 0), caseless_skeleton = skeleton(name, 1);
    CREATE UNIQUE INDEX players_by_skeleton ON players (skeleton, looks_unique);
    CREATE UNIQUE INDEX players_by_caseless_skeleton ON players (caseless_skeleton, looks_unique);
    """,
    """
    CREATE TABLE orders (id TEXT PRIMARY KEY, body BLOB NOT NULL);
    CREATE TABLE answers (
        order_id TEXT NOT NULL,
        server INTEGER NOT NULL,
        part INTEGER NOT NULL,
        body BLOB NOT NULL,
        PRIMARY KEY (order_id, server, part)
    );
    """,
    """
    UPDATE players SET skeleton = skeleton(name, 0), caseless_skeleton = skeleton(name, 1)
    WHERE skeleton IS NULL;

    -- storage/deadlines.py says what these two hold.
    CREATE TABLE deadlines (
        room INTEGER NOT NULL,
        player TEXT NOT NULL,
        due REAL NOT NULL,
        phase TEXT NOT NULL,
        my_turn INTEGER NOT NULL,
        about TEXT NOT NULL,
        PRIMARY KEY (room, player)
    ) WITHOUT ROWID;
    CREATE INDEX deadlines_in_order ON deadlines (due);
    CREATE INDEX deadlines_by_player ON deadlines (player, my_turn DESC, due);
    CREATE TABLE uptime (id INTEGER PRIMARY KEY, downtime REAL NOT NULL, alive_at REAL NOT NULL);

    -- storage/devices.py says what this holds.
    CREATE TABLE devices (
        hash BLOB PRIMARY KEY,
        player TEXT NOT NULL,
        room TEXT NOT NULL,
        expires_at REAL
    ) WITHOUT ROWID;
    CREATE TRIGGER forget_devices AFTER DELETE ON players
    BEGIN DELETE FROM devices WHERE player = old.id; END;
    CREATE INDEX devices_by_player ON devices (player);
    CREATE INDEX device_codes ON devices (expires_at) WHERE expires_at IS NOT NULL;

    -- storage/programs.py says what these three hold.
    CREATE TABLE programs (version TEXT PRIMARY KEY, unused_since REAL, data BLOB NOT NULL);
    CREATE TABLE room_programs (
        room INTEGER NOT NULL,
        version TEXT NOT NULL,
        PRIMARY KEY (room, version)
    ) WITHOUT ROWID;
    CREATE INDEX rooms_by_program ON room_programs (version);
    CREATE TABLE drafts (
        player TEXT NOT NULL,
        kind TEXT NOT NULL,
        revision INTEGER NOT NULL,
        code BLOB NOT NULL,
        PRIMARY KEY (player, kind)
    );
    CREATE TRIGGER forget_drafts AFTER DELETE ON players
    BEGIN DELETE FROM drafts WHERE player = old.id; END;

    -- A player's `Attempts` at each rung of the ladder, each puzzle and each day's puzzle.
    CREATE TABLE feats (
        player TEXT NOT NULL,
        feat TEXT NOT NULL,
        won INTEGER NOT NULL,
        tries INTEGER NOT NULL,
        PRIMARY KEY (player, feat)
    ) WITHOUT ROWID;
    """,
]


def migrate(db: sqlite3.Connection) -> None:
    """Applies the missing steps in one transaction, so a crash leaves the old version whole."""
    (version,) = db.execute("PRAGMA user_version").fetchone()
    if steps := MIGRATIONS[version:]:
        db.create_function("skeleton", 2, lambda name, which: skeletons(name)[which])
        db.executescript(
            f"""BEGIN IMMEDIATE;
            {";".join(steps)};
            PRAGMA application_id = {APPLICATION_ID};
            PRAGMA user_version = {len(MIGRATIONS)};
            COMMIT;"""
        )
