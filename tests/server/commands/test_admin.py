import asyncio
import csv
import json
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import datetime

import pytest
from click.testing import CliRunner

from fowlplay_server.commands.admin import admin, rename
from fowlplay_server.commands.startup import own_folder
from fowlplay_server.storage import records
from fowlplay_server.storage.store import StorageError
from tests.support.in_memory import Server, start_duel
from tests.support.processes import run
from tests.support.workbooks import read_workbook
from tests.test_released_data import RELEASED


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setattr("fowlplay_server.commands.database._POLL_SECONDS", 0.001)
    with closing(Server(tmp_path / "fowlplay.db")) as server:
        yield server


def alone(server, *arguments):
    """Runs a command that finds no server running."""
    return CliRunner().invoke(admin, [*arguments, "--data", str(server.path.parent)])


def take_orders(server):
    server.loop.finish(server.service.take_orders())
    server.settle()


def beside(server, *arguments):
    """Runs a command while the server holds its folder and looks for orders."""
    with own_folder(server.path.parent), ThreadPoolExecutor() as thread:
        running = thread.submit(alone, server, *arguments)
        while not running.done():
            take_orders(server)
            time.sleep(0.002)
    assert not server.stored("SELECT id FROM orders UNION SELECT order_id FROM answers")
    return running.result()


def test_who_lists_every_connection_that_has_said_hello(server):
    ann, _, room = start_duel(server)
    bot, _ = server.player("Ελένη", bot=True, address="192.0.2.9"), server.connect()
    head, first, _, last = map(str.split, beside(server, "who").stdout.splitlines())
    assert head == ["ID", "ADDRESS", "BOT", "ROOMS", "NAME"]
    assert first == [ann.welcome["player"], "192.0.2.1", "no", room, "Ann"]
    assert last == [bot.welcome["player"], "192.0.2.9", "yes", "Ελένη"]


def test_what_needs_a_server_says_so_and_leaves_no_order(server):
    _, _, room = start_duel(server)
    for command in ["who"], ["end", room]:
        assert "No server is running" in str(alone(server, *command).exception)
    assert not server.stored("SELECT id FROM orders")


def test_rooms_lists_private_and_resting_ones_with_no_server(server):
    ann, _, duel = start_duel(server, public=True)
    resting = ann.ok("create", game="duel", options={"opponent": "computer"})["room"]
    party, over = (ann.ok("create", game="party")["room"] for _ in range(2))
    ann.act(over, "abort")
    ann.drop()
    server.damage("UPDATE rooms SET game = 'newer' WHERE code = ?", party)
    assert [line.split(maxsplit=4) for line in alone(server, "rooms").stdout.splitlines()[1:]] == [
        [duel, "duel", "playing", "public", "Ann, Bob"],
        [resting, "duel", "resting", "private", "Ann, Computer"],
        [party, "newer", "running", "Ann"],
    ]


def test_end_says_whether_the_room_ended(server, monkeypatch):
    ann, _, room = start_duel(server)
    with own_folder(server.path.parent), monkeypatch.context() as patch:  # and takes no orders
        patch.setattr("fowlplay_server.commands.database._ANSWER_SECONDS", 0)
        failed = alone(server, "end", room)
    assert failed.exit_code == 1 and "has not ended. No answer came" in failed.stderr
    take_orders(server)
    assert ann.state(room)["phase"] == "playing"
    assert beside(server, "end", f"http://x/#{room.lower()}").stdout == f"Room {room} has ended.\n"
    for link in f"http://x/#{room}/screen", f"x:8765/{room}":
        assert "already over" in alone(server, "end", link).stdout
    assert ann.state(room)["result"] == {"winner": None, "reason": "operator"}
    assert "already over" in alone(server, "end", room).stdout
    assert [alone(server, "end", code).exit_code for code in ("ISLAND", "00000000", "?")] == [2] * 3


def test_a_rename_shows_everywhere_and_costs_no_game(server):
    host, rude, bob = (server.player(name) for name in ("Host", "Rude", "Bob"))
    rating = "INSERT INTO ratings VALUES (?, 'classic', 25, 1, 1, 0, 0)"
    server.damage(rating, rude.welcome["player"])
    party = host.ok("create", game="party")["room"]
    event = host.ok("create", game="tournament", options={"format": "round_robin"})["room"]
    for room in party, event:
        for each in rude, bob:
            each.ok("join", room=room)
        assert host.act(room, "start")["type"] == "ok"
    duel = host.state(event)["pairings"][0]["room"]
    for each in rude, bob:
        each.ok("join", room=duel)
    rude.ok("say", room=party, text="Hello")

    assert beside(server, "rename", "rude", " Kind ").stdout.endswith("'Rude' to 'Kind'.\n")
    assert bob.open and not rude.open
    kind = rude.again(duel)
    assert kind.welcome["name"] == "Kind"
    server.clock.advance(server.limits.away_seconds + 1)
    assert bob.state(duel)["phase"] == "playing"
    shown = [bob.state(room) for room in (party, event, duel)]
    for each in *shown, bob.ok("chat", room=party), bob.ok("leaderboard"):
        assert "Kind" in str(each) and "Rude" not in str(each)


def test_a_rename_waits_for_the_next_server_and_outlasts_a_failing_disk(server):
    ann, bob, room = start_duel(server)
    assert alone(server, "rename", "Ann", "Anna").exit_code == 0
    server.restart()
    bob, ann = bob.again(room), ann.again(room)
    with server.failing_disk():
        take_orders(server)
    for _ in range(2):
        take_orders(server)
    assert [update["state"]["chickens"][0]["name"] for update in bob.updates()] == ["Anna"]
    assert ann.open
    server.clock.advance(601)
    take_orders(server)
    assert not server.stored("SELECT id FROM orders UNION SELECT order_id FROM answers")


@pytest.mark.parametrize(
    "name",
    ["bob", "B\u043eb", "Computer", "Easy CPU 2", "duckbot", "(removed)", "", "A" * 25, "A\x1b[2J"],
)
def test_a_new_name_has_to_pass_the_rules_for_any_name(server, name):
    ann, _, _ = start_duel(server)
    refused = alone(server, "rename", "Ann", name)
    assert refused.exit_code == 2 and "\x1b" not in refused.stderr
    assert alone(server, "rename", "Ann", "ANN").exit_code == 0
    assert ann.again().welcome["name"] == "ANN"


def test_a_new_key_ends_the_old_one(server):
    ann, bob, _ = start_duel(server)
    assert "give --server" in alone(server, "key", "Ann").stderr
    assert alone(server, "key", "Nobody", "--server", "barn.example").exit_code == 2
    assert ann.again()
    assert beside(server, "key", "Ann", "--server", "barn.example").stdout.startswith("fowlplay-")
    assert bob.open and not ann.open
    old = {"protocol": 1, "name": "", "token": ann.welcome["token"]}
    assert server.connect().refused("hello", **old) == "bad_token"


def test_a_bot_gets_a_new_key_only_by_its_id(server):
    bot, _ = server.player("Amy", bot=True), server.player("Amy")
    refused = alone(server, "key", "Amy", "--server", "barn.example")
    assert refused.exit_code == 2 and "is a bot" in refused.stderr and bot.again()
    given = beside(server, "key", "--id", bot.welcome["player"], "--server", "barn.example")
    assert given.stdout.startswith("fowlplay-")


def test_an_export_replaces_no_file_and_a_mistake_leaves_none(server, tmp_path):
    (file := tmp_path / "results.csv").write_text("kept")
    refused = alone(server, "games", "--output", str(file))
    assert (refused.exit_code, file.read_text()) == (2, "kept")
    assert "is already there" in refused.stderr
    alone(server, "games", "--csv", "--json", "--output", str(new := tmp_path / "new.csv"))
    assert not new.exists()
    refused = alone(server, "games", "--csv", "--output", str(new := tmp_path / "new.xlsx"))
    assert "leave out --csv" in refused.stderr and not new.exists()


def test_games_are_exported_by_the_day_on_which_they_ended(server, tmp_path, monkeypatch):
    monkeypatch.setattr(records, "_GAMES_AT_ONCE", 2)
    ann, bob, codes = server.player("=Ann"), server.player("Bob"), []
    for day, hour in (1, 23), (2, 0), (2, 0), (2, 0), (3, 23), (4, 0):
        codes.append(room := ann.ok("create", game="duel")["room"])
        if day != 3:
            bob.ok("join", room=room)
        ann.act(room, "abort" if day == 3 else "resign")
        date = datetime(2026, 5, day, hour).timestamp()
        server.damage("UPDATE rooms SET status_at = ? WHERE code = ?", date, room)
    ann.ok("create", game="duel")

    text = alone(server, "games", "--from", "2026-05-02", "--to", "2026-05-03").stdout
    rows = list(csv.DictReader(text.removeprefix("\ufeff").splitlines()))
    assert [(row["room"].lstrip("'"), row["name"], row["verdict"]) for row in rows] == [
        *((code, *result) for code in codes[1:4] for result in (("'=Ann", "lost"), ("Bob", "won"))),
        (codes[4], "", ""),
    ]
    assert rows[0]["ended"] == "2026-05-02 00:00:00"
    alone(server, "games", "--to", "9999-12-31", "--output", str(file := tmp_path / "all.json"))
    assert [game["name"] for game in json.loads(file.read_bytes())].count("=Ann") == 5
    alone(server, "games", "--output", str(file := tmp_path / "all.XLSX"))
    _, first, *rest = read_workbook(file.read_bytes())["games"]
    assert (first[:4], len(rest)) == ([datetime(2026, 5, 1, 23), codes[0], "duel", "=Ann"], 10)
    assert json.loads(alone(server, "games", "--json", "--to", "0001-01-01").stdout) == []
    assert alone(server, "games", "--from", "2026-05-02", "--to", "2026-05-01").exit_code == 2


def test_a_released_database_is_refused_and_never_migrated(tmp_path):
    file = tmp_path / "fowlplay.db"
    before = shutil.copy(RELEASED / "1/fowlplay.db", file).read_bytes()
    for command in "rooms", "games":
        refused = CliRunner().invoke(admin, [command, "--data", str(tmp_path)])
        assert "older Fowlplay" in str(refused.exception)
    with pytest.raises(StorageError, match="older Fowlplay"):
        asyncio.run(rename(file, "Ann", False, "Anna", 24))
    assert file.read_bytes() == before


@pytest.mark.long
def test_a_key_for_this_machines_own_server_is_imported_on_another(start, tmp_path):
    host = start("host", "--plain", "--name", "Ann")
    invite = host.expect(r"fowlplay join (\S+)")[1]
    assert "Ann" in run("admin", "who").stdout
    assert run("admin", "rename", "Ann", "Anna").returncode == 0
    assert "Anna" in run("admin", "rooms").stdout
    start("join", invite, "--plain", env={"FOWLPLAY_HOME": str(tmp_path / "a")}).expect("Anna")
    key = run("admin", "key", "Anna").stdout
    imported = run("identity", "import", input=key, env={"FOWLPLAY_HOME": str(tmp_path / "b")})
    assert "You are now Anna on ws://127.0.0.1:" in imported.stdout
    assert "has ended" in run("admin", "end", invite).stdout
