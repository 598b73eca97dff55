"""Names that look alike are one name, in any script, and those already stored still work."""

import asyncio
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from fowlplay_protocol.lookalikes import look_alike, skeletons
from fowlplay_protocol.text import clean_line, clean_name, name_key, printable
from fowlplay_server.commands.ban import change_bans
from fowlplay_server.island import room as island
from fowlplay_server.player import Player
from fowlplay_server.storage.postgres import schema
from fowlplay_server.storage.postgres.connection import connect
from fowlplay_server.storage.postgres.sql import numbered
from fowlplay_server.storage.postgres.store import open_store
from fowlplay_server.storage.sqlite.database_file import open_database
from fowlplay_server.storage.sqlite.store import SqliteStore
from fowlplay_server.storage.store import StorageError
from tests.support.in_memory import open_island
from tests.test_released_data import RELEASED

INVISIBLE = ["\ufe0f", "\u034f", "\u3164", "\u2800", "\u200c", "\U000e0100", "\uffa0"]
GOOSE, PINK_HEART = "\U0001fabf", "\U0001fa77"
ALIREZA = "\u0639\u0644\u06cc\u200c\u0631\u0636\u0627"  # Persian, with a non-joiner
TWINS = ["Marigold", "Marigold\ufe0f"]
RELEASED_INSERT = "INSERT INTO players VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING"


def released_row(id, name):
    return id, name, name_key(name), id.encode(), False, 10.0, 10.0


@pytest.mark.parametrize(
    ("name", "other"),
    [
        ("Marigold", "M\u0430rigold"),  # Cyrillic
        ("Marigold", "\u039carig\u03bfld"),  # Greek
        ("Marigold", "m\u0430rigold"),
        ("Marigold", "MARIGOLD"),
        ("Marigold", "MarigoId"),
        ("Marigold", "Mari\u0307gold"),
        ("Marigold", "Mari\u034fgold"),
        ("Coco", "\u0421\u043e\u03f2\u043e"),
        ("Ann Lee", "Ann\u2800Lee"),
        ("José", "Jose\u0301\u0301"),
        ("\u0639\u0644\u064a", "\u0639\u0644\u06cc"),  # Ali, with an Arabic or a Persian yeh
        ("\u529b", "\u30ab"),  # a kanji and a katakana
        ("\u2764", "\u2764\ufe0f"),
    ],
)
def test_look_alikes_are_the_same_name(name, other):
    assert look_alike(name, other)


def test_different_names_in_any_script_are_granted_as_asked(server):
    names = ["Ian", "Lan", "Mia", "Mla", "Jose", "José", "Ann Lee", "AnnLee", "Hana", "Nana"]
    names += ["Мария", "Марина", "Νίκος", ALIREZA, "שרה", "किरण", "करण", "小明", "小朋"]
    names += ["민수", "민서", "はな", "ばな", "น้ำ", "🐔", "🐓", "👍🏽", "👍🏿", GOOSE, PINK_HEART]

    granted = [server.player(name, address=f"192.0.2.{n}") for n, name in enumerate(names)]

    assert [player.welcome["name"] for player in granted] == names


def test_the_skeletons_are_those_that_databases_hold():
    assert skeletons("M\u0430rigold 10\ufe0f") == ("Marigold lO", "rnarigold lO")


@pytest.mark.parametrize("name", ["Marigold", "Computer"])
def test_an_unseen_character_does_not_make_a_new_name(server, name):
    server.player("Marigold")
    for unseen in INVISIBLE:
        assert server.player(name + unseen).welcome["name"][-1].isdigit()


@pytest.mark.parametrize("unseen", INVISIBLE)
def test_a_name_or_a_message_has_to_show_something(unseen):
    with pytest.raises(ValueError, match="empty"):
        clean_name(unseen, 24)
    with pytest.raises(ValueError, match="empty"):
        clean_line(f"{unseen} {unseen}", 200, "A message")


def test_a_filler_in_a_name_becomes_the_space_that_it_looks_like():
    assert clean_name("Ann\u3164Lee", 24) == "Ann Lee"


def test_characters_newer_than_python_are_accepted_and_shown(server):
    room = open_island(ann := server.player())
    text = f"{GOOSE} {PINK_HEART} \U00031350"

    ann.ok("say", room=room, text=text, line="1")

    assert ann.ok("chat", room=room)["lines"][0]["text"] == printable(text) == text


@pytest.mark.parametrize("character", "\x1b\x85\u202e\u2028\ud800\ue000\uffff\U00013439")
def test_controls_of_any_age_are_not_shown(character):
    assert printable(GOOSE + character) == GOOSE + "\ufffd"


def test_plain_text_needs_none_of_the_unicode_data():
    code = "import sys, fowlplay_protocol.text as t; t.clean_name('A', 9); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "regex" not in modules


def test_an_island_refuses_look_alike_animals_but_loads_those_it_has(server, monkeypatch):
    ann = server.player()
    with monkeypatch.context() as as_released:
        as_released.setattr(island.NameSet, "look_alike", lambda *_: None)
        as_released.setattr(island, "clean_name", lambda name, _: name)
        room = open_island(ann, [(name, 0, 0, "RRRR") for name in TWINS])

    server.restart()
    ann = ann.again(room)

    assert [animal["name"] for animal in ann.state(room)["animals"]] == TWINS
    refused = ann.act(room, "add_animal", name="M\u0430rigold", row=0, col=0, moves="RRRR")
    assert "already an animal" in refused["message"]


@pytest.fixture(params=["sqlite", "postgres"])
async def released(request, tmp_path):
    """The path or URL of a released database that has the twins in it."""
    rows = [released_row(f"id{n}", name) for n, name in enumerate(TWINS)]
    if request.param == "sqlite":
        shutil.copy(RELEASED / "1/fowlplay.db", path := tmp_path / "fowlplay.db")
        with closing(sqlite3.connect(path)) as db, db:
            db.executemany(RELEASED_INSERT, rows)
        return path
    postgres = request.getfixturevalue("postgres")
    db = await connect(url := postgres.url(postgres.new_database()))
    await db.execute(schema.MIGRATIONS[0] + "CREATE TABLE migrations AS SELECT 1 AS version")
    await db.executemany(numbered(RELEASED_INSERT), rows)
    await db.close()
    return url


@pytest.fixture
async def store(released):
    if isinstance(released, str):
        async with open_store(released) as store:
            yield store
    else:
        with closing(open_database(released)) as db:
            yield SqliteStore(db)


async def add(store, name):
    return await store.add_player(Player(name, name), name.encode(), date=20)


async def test_stored_look_alikes_keep_their_names_and_get_no_more(store):
    assert [(await store.player(token)).name for token in (b"id0", b"id1")] == TWINS
    assert not await add(store, "M\u0430rigold")
    assert await add(store, "Marigold 2")


async def test_one_of_two_look_alikes_that_arrive_together_gets_the_name(store):
    names = "Poppy", "P\u043eppy", "\u0420oppy"
    assert sum(await asyncio.gather(*(add(store, name) for name in names))) == 1


async def test_ban_does_not_guess_between_stored_look_alikes(released, store):
    with pytest.raises(ValueError, match=r"--id id1 for the player 'Marigold\\ufe0f'"):
        await change_bans(released, "Marigold", lift=False, exactly=False)

    await change_bans(released, "id1", lift=False, exactly=True)

    assert await change_bans(released, None, lift=False, exactly=False) == f"id1 {TWINS[1]}"


async def test_ban_leaves_an_older_database_to_the_server_that_may_be_running(released):
    for _ in range(2):  # so the first has not migrated it
        with pytest.raises(StorageError, match="older Fowlplay"):
            await change_bans(released, "192.0.2.7", lift=False, exactly=False)
