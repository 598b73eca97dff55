import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import PureWindowsPath
from types import SimpleNamespace

import pytest

from fowlplay_server.storage.sqlite import database_file, schema
from fowlplay_server.storage.sqlite.database_file import _uri, back_up, open_database
from fowlplay_server.storage.store import StorageError
from tests.support.in_memory import Server, start_duel


@pytest.fixture
def path(tmp_path):
    """A database with a duel in it, and no server."""
    (tmp_path / "data").mkdir()
    with closing(Server(tmp_path / "data/fowlplay.db")) as server:
        start_duel(server)
    return server.path


def execute(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        return db.execute(statement).fetchall()


def overwrite(path, at, data):
    with path.open("r+b") as file:
        file.seek(at)
        file.write(data)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda path: execute(path, "PRAGMA user_version = 99"), "newer Fowlplay"),
        (lambda path: execute(path, "PRAGMA application_id = 0"), "not a Fowlplay database"),
        (lambda path: path.write_text("my shopping list\n" * 99), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), "damaged"),
        (lambda path: overwrite(path, path.stat().st_size - 4096, b"\xff" * 4096), "damaged"),
    ],
)
def test_a_newer_or_damaged_file_is_refused_and_left_untouched(path, damage, cause):
    damage(path)
    before = {file: file.read_bytes() for file in path.parent.iterdir()}

    with pytest.raises(StorageError, match=cause):
        open_database(path)

    assert {file: file.read_bytes() for file in path.parent.iterdir()} == before


def test_an_older_file_is_migrated_with_its_data(path, monkeypatch):
    steps = [*schema.MIGRATIONS, "ALTER TABLE players ADD COLUMN hat TEXT DEFAULT 'straw'"]
    monkeypatch.setattr(schema, "MIGRATIONS", steps)

    open_database(path).close()

    assert execute(path, "SELECT name, hat FROM players") == [("Ann", "straw"), ("Bob", "straw")]
    assert execute(path, "PRAGMA user_version") == [(len(steps),)]


def test_a_migration_that_fails_leaves_the_old_version_whole(path, monkeypatch):
    version = len(schema.MIGRATIONS)
    monkeypatch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, "DROP TABLE rooms", "oops"])

    with pytest.raises(StorageError):
        open_database(path)

    assert execute(path, "SELECT count(*) FROM rooms") == [(1,)]
    assert execute(path, "PRAGMA user_version") == [(version,)]


@pytest.mark.parametrize(("sync", "level"), [("normal", 1), ("full", 2)])
def test_the_sync_setting_reaches_sqlite(path, sync, level):
    with closing(open_database(path, sync)) as db:
        assert db.execute("PRAGMA synchronous").fetchone() == (level,)


def test_a_backup_of_a_running_server_holds_its_latest_turn(server, tmp_path):
    ann, _, room = start_duel(server)
    ann.act(room, "move")

    back_up(server.path, tmp_path / "copy.db")

    with closing(Server(tmp_path / "copy.db")) as restored:
        again = restored.player(token=ann.welcome["token"])
        assert again.ok("join", room=room)["state"] == ann.state(room)


def test_a_file_whose_index_disagrees_with_its_table_is_neither_backed_up_nor_served(
    path, monkeypatch
):
    ((page,),) = execute(path, "SELECT rootpage FROM sqlite_master WHERE name = 'players'")
    overwrite(path, path.read_bytes().index(b"Annann", (page - 1) * 4096), b"Amyamy")
    assert execute(path, "PRAGMA quick_check") == [("ok",)]

    with pytest.raises(StorageError, match="is damaged"):
        open_database(path)
    for limit in "_CHECK_INDEXES_BYTES", "_CHECK_PAGES_BYTES":  # as if the file were large
        monkeypatch.setattr(database_file, limit, 0)
    with pytest.raises(StorageError, match="is damaged"):
        back_up(path, path.with_name("copy.db"))

    assert not list(path.parent.glob("copy*"))


def test_a_backup_restored_beside_a_killed_servers_log_is_refused(server, tmp_path):
    ann, _, room = start_duel(server)
    (folder := tmp_path / "restored").mkdir()
    back_up(server.path, restored := folder / "fowlplay.db")
    ann.act(room, "move")
    log = shutil.copy(f"{server.path}-wal", folder / "fowlplay.db-wal")
    before = restored.read_bytes()

    with pytest.raises(StorageError, match="left from the database that it replaced"):
        open_database(restored)

    assert restored.read_bytes() == before
    log.unlink()
    open_database(restored).close()


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such modes")
def test_only_its_owner_can_read_a_new_database_or_a_backup(tmp_path):
    with closing(open_database(path := tmp_path / "fowlplay.db")):
        back_up(path, tmp_path / "copy.db")
        modes = [file.stat().st_mode & 0o777 for file in tmp_path.iterdir()]

    assert modes == [0o600] * 4


def test_a_backup_replaces_nothing(path, tmp_path):
    (copy := tmp_path / "copy.db").write_text("precious")

    with pytest.raises(StorageError, match="already there"):
        back_up(path, copy)

    assert copy.read_text() == "precious"


@pytest.mark.skipif(sys.platform == "win32", reason="there the share would have to exist")
@pytest.mark.parametrize("name", [r"\\barn\share\a b#%41?.db", r"C:\Users\Zoë\fowlplay.db"])
def test_a_windows_path_reaches_sqlite_as_it_is(path, tmp_path, monkeypatch, name):
    """Outside Windows, such a path is just the name of a file in the current folder."""
    monkeypatch.chdir(tmp_path)
    shutil.copy(path, name)
    on_windows = SimpleNamespace(absolute=lambda: PureWindowsPath(name))

    with closing(sqlite3.connect(_uri(on_windows, "mode=ro"), uri=True)) as db:
        assert db.execute("SELECT count(*) FROM players").fetchone() == (2,)
