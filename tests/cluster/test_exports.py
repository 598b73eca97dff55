"""A long leaderboard has each player once, however its ranks change while it is being fetched."""

import json
import sqlite3
from contextlib import closing

import pytest

from fowlplay_client.library.connection import Connection
from fowlplay_protocol.requests import Export
from fowlplay_server.net.frozen_tables import FrozenTables
from fowlplay_server.net.handlers import exports
from tests.faults.rig import Rig
from tests.support.workbooks import read_workbook

NAMES = [f"Hen {n}" for n in range(1200)]
FILL = [
    "INSERT INTO players (id, name, name_key, token_hash, bot, created_at) VALUES "
    + ",".join(f"('{name}', '{name}', '{name}', '{name}', false, 0)" for name in NAMES),
    "INSERT INTO ratings VALUES "
    + ",".join(f"('{name}', 'fuse', {12 - n / 50}, 1, 1, 0, 0)" for n, name in enumerate(NAMES)),
]
TURN_OVER = "UPDATE ratings SET mu = -mu"


async def check_that_every_form_shows_one_moment(client, change, monkeypatch):
    """`change` runs a statement on the server's database."""
    for statement in FILL:
        await change(statement)
    request = Connection.request

    async def and_then_turn_over(*arguments):
        reply = await request(*arguments)
        await change(TURN_OVER)
        return reply

    monkeypatch.setattr(Connection, "request", and_then_turn_over)
    listed = json.loads(await client.export("leaderboard", format="json", rules="fuse"))
    book = read_workbook(await client.workbook("leaderboard", rules="fuse"))
    for rows in (
        [(each["rank"], each["name"]) for each in listed],
        [(rank, name) for rank, name, *_ in book["leaderboard"][1:]],
        [(each.rank, each.name) for each in await client.leaderboard("fuse", 5000)],
    ):
        assert rows in (list(enumerate(NAMES, 1)), list(enumerate(NAMES[::-1], 1)))
    assert [each.name for each in await client.leaderboard("fuse")] in (
        NAMES[:100],
        NAMES[:-101:-1],
    )


async def test_on_a_cluster(cluster, monkeypatch):
    client = await cluster.client(await cluster.node())
    await check_that_every_form_shows_one_moment(client, cluster.query, monkeypatch)


@pytest.mark.long
async def test_on_sqlite(tmp_path, monkeypatch):
    async def change(statement):
        with closing(sqlite3.connect(server.data / "fowlplay.db")) as db, db:
            db.execute(statement)

    async with Rig(tmp_path) as rig:
        server = await rig.server()
        await check_that_every_form_shows_one_moment(await rig.client(server), change, monkeypatch)


async def test_a_rooms_workbook_comes_in_pages_through_another_node(cluster, monkeypatch):
    monkeypatch.setattr(exports, "_PAGE_ROWS", 2)
    owner, other = await cluster.nodes(2)
    hosted = await (await cluster.client(owner, "Tess")).create_tournament()
    await (client := await cluster.client(other, "007")).join(hosted.code)
    book = read_workbook(await client.workbook("standings", hosted.code.lower()))
    assert [row[1] for row in book["standings"]] == ["name", "007"]


async def test_the_library_starts_again_if_the_table_is_lost_and_has_changed(cluster, monkeypatch):
    client, change = await cluster.client(await cluster.node()), cluster.query
    for statement in FILL:
        await change(statement)
    request, afters = Connection.request, []

    async def turning_over_once(connection, export: Export, shape):
        afters.append(export.after)
        if len(afters) == 2:
            await change(TURN_OVER)
        return await request(connection, export, shape)

    monkeypatch.setattr(Connection, "request", turning_over_once)
    monkeypatch.setattr(FrozenTables, "get", lambda *_: None)
    assert [each.name for each in await client.leaderboard("fuse", 5000)] == NAMES[::-1]
    assert afters.count(0) == 2
