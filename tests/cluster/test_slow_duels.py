"""Slow duels and the list of games, across two nodes."""

import asyncio

import pytest

from fowlplay_server.rooms import timekeeper

pytestmark = pytest.mark.long


async def test_a_slow_duel_is_played_listed_and_lost_on_time_through_either_node(cluster):
    a, b = await cluster.nodes(2)
    ann, bob = await cluster.wire(a, "Ann"), await cluster.wire(b, "Bob")
    code = (await ann.ask("create", game="duel", options={"days": 1}))["room"]
    await bob.ask("join", room=code)
    for ply, wire in enumerate([ann, bob, ann]):
        await wire.ask("act", room=code, action={"kind": "move"}, ply=ply)
    for wire in ann, bob:
        assert (await wire.ask("unwatch", room=code))["type"] == "ok"

    (game,) = (await bob.ask("games"))["games"]
    assert game["my_turn"] and game["due"] == pytest.approx(b.manager.clock.date() + 86_400, abs=9)
    assert not a.manager.rooms and not b.manager.rooms

    await b.manager.store._sql.change("UPDATE uptime SET downtime = downtime - 86400")
    while (await ann.ask("games"))["games"]:  # until the first node has let go of it
        await timekeeper.beat(b.manager)
    assert (await ann.ask("record"))["games"][0]["verdict"] == "won"


async def test_games_has_the_running_clock_of_a_duel_on_another_node(cluster):
    a, b = await cluster.nodes(2)
    ann, bob = await cluster.wire(a, "Ann"), await cluster.wire(b, "Bob")
    options = {"seat": 1, "clock": {"initial": 60}}
    await bob.ask("join", room=(await ann.ask("create", game="duel", options=options))["room"])
    await asyncio.sleep(0.5)

    (game,) = (await bob.ask("games"))["games"]

    assert game["my_turn"] and game["clock_ms"] <= 59_500
    assert game["due"] == pytest.approx(b.manager.clock.date() + game["clock_ms"] / 1000, abs=3)
