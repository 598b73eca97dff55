"""The operator's commands and exports reach every node, whichever has the room or the player."""

import asyncio
import json

import pytest

from fowlplay_client import Move, Remove, Resign, Start
from fowlplay_server.commands import admin
from tests.faults.rig import play, until
from tests.support.processes import run

pytestmark = pytest.mark.long


async def two_nodes(cluster):
    nodes = await cluster.nodes(2)
    for node in nodes:
        node.service.every(0.05, node.service.take_orders)
    return nodes


async def test_a_rename_reaches_rooms_on_another_node(cluster):
    a, b = await two_nodes(cluster)
    host, bob = await cluster.wire(a, "Host"), await cluster.client(a, "Bob")
    rude, codes = await cluster.client(b, "Rude"), []
    for game in "party", "tournament":
        codes.append(code := (await host.ask("create", game=game))["room"])
        await rude.join(code)
        await bob.join(code)
        assert (await host.ask("act", room=code, action={"kind": "start"}))["type"] == "ok"
    party, event = [await bob.join(code) for code in codes]
    board = await until(lambda: event.state.pairings and event.state.pairings[0].room)
    duel = [await each.join(board) for each in (rude, bob)]
    await duel[0].say("Hello")

    report = await admin.rename(cluster.database, "Rude", False, "Kind", 24)
    assert report == ("Renamed the player 'Rude' to 'Kind'.", None)
    await until(lambda: rude.name == "Kind" and duel[0].connected)
    await until(lambda: all("Rude" not in str(room.state) for room in (party, event, *duel)))
    await asyncio.gather(*(play(room, Move()) for room in duel))
    assert [line["name"] for line in (await host.ask("chat", room=board))["lines"]] == ["Kind"]
    for table, code in ("scores", party.code), ("standings", event.code), ("games", event.code):
        text = await rude.export(table, code)
        assert text.startswith("\ufeff") and text.endswith("\r\n") and '"Kind"' in text
        assert "Kind" in str(json.loads(await rude.export(table, code, format="json")))
    with pytest.raises(ValueError, match="is taken"):
        await admin.rename(cluster.database, "Kind", False, "B\u043eb", 24)

    assert (await admin.end(cluster.database, event.code)).problem is None
    await until(lambda: event.state.phase == duel[0].state.phase == "over")
    assert await cluster.query("SELECT id FROM orders UNION SELECT order_id FROM answers") == []


async def test_the_commands_on_two_real_nodes(cluster):
    async def admin(*arguments):
        done = await asyncio.to_thread(run, "admin", *arguments, "--database", cluster.database)
        assert done.returncode == 0, done.stderr
        return done.stdout

    a, b = await asyncio.gather(cluster.process(), cluster.process())
    ann, bob = await cluster.duel(a, b)
    who, rooms = await asyncio.gather(admin("who"), admin("rooms"))
    assert [line.split()[3:] for line in who.splitlines()[1:]] == [
        [ann.code, "Ann"],
        [ann.code, "Bob"],
    ]
    assert rooms.splitlines()[1].split()[:3] == [ann.code, "duel", "playing"]
    await bob.act(Resign())
    key, games = await asyncio.gather(
        admin("key", "Bob", "--server", a.url), admin("games", "--json")
    )
    assert [(game["name"], game["verdict"]) for game in json.loads(games)] == [
        ("Ann", "won"),
        ("Bob", "lost"),
    ]
    await until(lambda: not bob.connected)
    imported = await asyncio.to_thread(run, "identity", "import", input=key)
    assert f"You are now Bob on {a.url}" in imported.stdout


async def test_a_node_that_does_not_answer_is_named(cluster, monkeypatch):
    monkeypatch.setattr("fowlplay_server.commands.database._ANSWER_SECONDS", 1)
    silent, other = await cluster.nodes(2)
    other.service.every(0.05, other.service.take_orders)
    await cluster.query("UPDATE nodes SET name = 'the barn' WHERE id = $1", silent.id)
    duel = await cluster.duel(silent, other)
    text, problem = await admin.who(cluster.database)
    assert "Bob" in text and "Ann" not in text and "the barn" in problem
    assert (await admin.rename(cluster.database, "Bob", False, "Rob", 24)).problem
    await silent.stop()
    await until(lambda: duel[1].state.chickens[1].name == "Rob")


async def test_a_removal_and_a_rename_reach_a_finished_duel_on_another_node(cluster):
    a, b = await two_nodes(cluster)
    host = await cluster.client(a, "Host")
    rude, bob = await cluster.client(b, "Rude"), await cluster.client(b, "Bob")
    event = await host.create_tournament(rounds=2, pause_seconds=600)
    for each in rude, bob:
        await each.join(event.code)
    await event.act(Start())
    board = await until(lambda: event.state.pairings and event.state.pairings[0].room)
    theirs, duel = [await each.join(board) for each in (rude, bob)]
    await theirs.say("Bad words")
    await theirs.act(Resign())
    await until(lambda: duel.chat and event.state.stage == "break")

    await admin.rename(cluster.database, "Rude", False, "Still rude", 24)
    await until(lambda: "Still rude" in str(duel.state) and duel.chat[0].name == "Still rude")
    assert (await bob.record()).games[0].about == "v Still rude, fuse"
    await event.act(Remove("Still rude"))
    await until(lambda: "(removed)" in str(duel.state) and not duel.chat)
    assert "rude" not in str(await bob.history(board)).lower()
    assert (await bob.record()).games[0].about == "v (removed), fuse"
