"""The rules of fair play hold when the players and their room are on different nodes."""

import asyncio
import time

import pytest

from fowlplay_client import Move, Resign
from tests.cluster.test_social import notice
from tests.faults.rig import play, until

pytestmark = pytest.mark.long


async def test_leaving_while_the_rival_is_away_wins_no_time(cluster):
    a, b = await cluster.nodes(2)
    ann, bob = await cluster.wire(b, "Ann"), await cluster.wire(a, "Bob")
    options = {"seat": 1, "clock": {"initial": 60}}
    code = (await bob.ask("create", game="duel", options=options))["room"]
    await ann.ask("join", room=code)
    await bob.socket.close()
    await until(lambda: len(a.manager.rooms[code].audience.present) == 1)
    await asyncio.sleep(0.5)
    await ann.ask("leave", room=code)
    await asyncio.sleep(0.5)
    assert (await ann.ask("watch", room=code))["state"]["clocks"][0] <= 59_000


async def test_a_takeover_gives_the_turns_time_back_and_the_next_turn_is_charged(cluster):
    a, b = await cluster.nodes(2)
    ann, bob = await cluster.duel(a, clock={"initial": 60})
    await asyncio.sleep(1)
    await a.stop()
    wires = [await cluster.wire(b) for _ in range(2)]
    for wire, room in zip(wires, (ann, bob), strict=True):
        await wire.ask("hello", protocol=1, name="", token=room._connection.welcome.token)
    for ply, wire in enumerate(wires):  # neither subscribes
        await wire.ask("act", room=ann.code, action={"kind": "move"}, ply=ply)
    refunded = b.manager.rooms[ann.code].room.view(b.manager.clock.now()).clocks[0]
    await asyncio.sleep(0.5)
    assert refunded > 59_200
    assert b.manager.rooms[ann.code].room.view(b.manager.clock.now()).clocks[0] <= refunded - 500


async def test_an_offer_of_a_rematch_from_another_node_lapses(cluster):
    a, b = await cluster.nodes(2, away_seconds=1)
    ann, bob = await cluster.wire(a, "Ann"), await cluster.wire(b, "Bob")
    code = (await ann.ask("create", game="duel"))["room"]
    await bob.ask("join", room=code)
    await bob.ask("act", room=code, action={"kind": "resign"})
    await bob.ask("rematch", room=code)
    assert (await notice(ann, "rematch"))["offered_by"] == 1
    await bob.socket.close()
    assert (await notice(ann, "rematch")).get("offered_by") is None
    assert (await ann.ask("rematch", room=code))["state"]["phase"] == "waiting"


async def test_viewers_of_a_finished_room_stay_even_when_it_moves(cluster):
    a, b = await cluster.nodes(2)
    ann, bob = await cluster.duel(a, b)
    cat = await cluster.client(b, token=ann._connection.welcome.token)
    await play(ann, Move())
    await bob.act(Resign())
    await ann.say("again?")
    await until(lambda: bob.chat)
    await a.stop()
    await cat.rematch(ann.code)
    await until(lambda: bob.rematch and bob.rematch.offered_by == 0)


async def test_the_wait_after_aborted_quick_matches_holds_on_every_node(cluster):
    a, b = await cluster.nodes(2)
    ann, bob = await cluster.wire(a, "Ann"), await cluster.client(b, "Bob")
    for _ in range(2):
        await ann.ask("queue")
        code = (await bob.quick_match()).code
        assert (await ann.ask("act", room=code, action={"kind": "abort"}))["type"] == "ok"
    twin = await cluster.wire(b)
    await twin.ask("hello", protocol=1, name="", token=ann.welcome["token"])
    assert [(await wire.ask("queue")).get("code") for wire in (ann, twin)] == ["rate_limited"] * 2


async def test_a_ban_frees_a_seat_in_a_party_on_another_node(cluster):
    a, b = await cluster.nodes(2)
    party, troll = await (await cluster.client(a)).create_party(), await cluster.client(b, "Troll")
    watcher = await (await cluster.client(b, "Cat")).watch(party.code)
    await troll.join(party.code)
    await until(lambda: "Troll" in repr(watcher.state))
    await b.manager.store.bans.add(troll.player, 0)
    await asyncio.gather(a.service.enforce_bans(), b.service.enforce_bans())
    await until(lambda: "Troll" not in repr([party.state, watcher.state]))


async def test_a_stall_of_the_players_node_is_not_charged_by_the_owner(cluster):
    owner, other = await cluster.nodes(2)
    ann, bob = await cluster.duel(owner, other, clock={"initial": 60})
    await play(ann, Move())
    owner.manager.clock._stood -= 5  # five seconds pass for the owner,
    other.manager.clock._read = lambda: time.monotonic() + 5  # in a stall of the other node
    await play(bob, Move())
    assert bob.state.clocks[1] > 59_000
