"""A client cannot tell which node has its room."""

import asyncio

import msgpack
import pytest
from redis.asyncio import Redis

from fowlplay_client import AddAnimal, Move, Refusal, Resign
from fowlplay_server.cluster.envelopes import Seals
from fowlplay_server.cluster.redis_bus import channel
from tests.cluster.rig import play_out
from tests.faults.rig import play, until

pytestmark = pytest.mark.long


async def test_a_duel_is_played_and_watched_across_three_nodes(cluster):
    a, b, c = await cluster.nodes(3)
    ann, bob = await cluster.duel(a, b, rules="eggs")
    watcher = await cluster.client(c, "Cat")
    seen = await watcher.watch(ann.code.lower())
    await play_out(ann, bob)
    await until(lambda: seen.seq == ann.seq)
    assert seen.state == ann.state == bob.state
    assert [update async for update in seen.updates()][1:] == await watcher.history(ann.code, 2)
    assert [ann.code in node.manager.rooms for node in (a, b, c)] == [True, False, False]
    assert b.manager.audiences.filled == c.manager.audiences.filled == 0


async def test_another_node_answers_as_the_owner_does_and_ok_comes_before_the_update(cluster):
    a, b = await cluster.nodes(2)
    here, there = await cluster.wire(a, "Ann"), await cluster.wire(b, "Bob")
    room = (await here.ask("create", game="duel", options={"seat": 1}))["room"]
    await there.ask("join", room=room)
    twin = await cluster.wire(a)
    await twin.ask("hello", protocol=1, name="", token=there.welcome["token"])
    for kind, fields in [
        ("act", {"action": {"kind": "move"}, "ply": 5}),
        ("check", {"action": {"kind": "turn", "direction": "up"}, "ply": 0}),
        ("act", {"action": {"kind": "start"}}),
        ("hint", {}),
        ("peek", {}),
        ("history", {"after": 1}),
        ("say", {"text": "\x1b"}),
        ("rematch", {}),
    ]:
        assert await there.ask(kind, room=room, **fields) == await twin.ask(
            kind, room=room, **fields
        )
    assert await there.ask("act", room=room, action={"kind": "move"}, ply=0) == {
        "type": "ok",
        "id": 1,
        "seq": 3,
    }
    assert not [m for m in map(msgpack.unpackb, there.heard) if m["type"] == "update"]
    assert (await there.hear())["seq"] == 3


async def test_an_update_crosses_once_however_many_watch_there(cluster):
    a, b, _ = await cluster.nodes(3)
    ann, _ = await cluster.duel(a, a)
    views = [await (await cluster.client(b, "Cat")).watch(ann.code) for _ in range(10)]
    async with Redis.from_url(cluster.redis.url()) as redis, redis.pubsub() as tap:
        await tap.psubscribe("*")
        await tap.get_message(timeout=None)
        await ann.act(Move())
        await until(lambda: all(view.seq == 3 for view in views))
        await redis.publish("end", "")
        ((update,),) = await cluster.query("SELECT message FROM updates WHERE seq = 3")
        secret, copies = await a.manager.store.cluster_secret(), []
        seals = {
            channel(id): Seals(secret, id) for (id,) in await cluster.query("SELECT id FROM nodes")
        }
        while (envelope := await tap.get_message(timeout=None))["channel"] != b"end":
            assert update not in envelope["data"]
            if node := seals.get(name := envelope["channel"].decode()):
                copies += [name] * b"".join(node.open(envelope["data"]).messages).count(update)
        assert copies == [channel(b.id)]
        assert await redis.dbsize() == 0


async def test_updates_that_redis_drops_come_from_the_log_even_the_last(cluster):
    a, b = await cluster.nodes(2)
    ann, bob = await cluster.duel(a, a)
    view = await (await cluster.client(b, "Cat")).watch(ann.code)

    async def lose(*turns):
        b.to_redis.drop("to the client")
        for room in turns:
            await play(room, Move())
        await until(lambda: not a.manager.rpc.bus._outbox)
        await asyncio.sleep(0.05)
        b.to_redis.cut()
        b.to_redis.restore()

    await lose(ann, bob)
    await until(lambda: view.seq == 4)  # with no later update to give the loss away
    await lose(ann)
    await bob.act(Resign())
    assert [update.seq async for update in view.updates()] == [2, 3, 4, 5, 6]
    assert b.manager.audiences.filled >= 3


async def test_presence_counts_every_node(cluster):
    a, b, c = await cluster.nodes(3)
    ann, bob = await cluster.duel(a, b)
    view = await (await cluster.client(c, "Cat")).watch(ann.code)
    await until(lambda: bob.presence.watchers == 1 and not bob.presence.away)
    await bob.leave()
    await until(lambda: [away.seat for away in view.presence.away] == [1])
    assert not view.presence.away[0].clock_held  # he went by himself
    await view.leave()
    await until(lambda: ann.presence.watchers == 0)
    await until(lambda: not b.manager.audiences and not c.manager.audiences)


async def test_a_key_gives_the_same_room_on_any_node_even_at_once(cluster):
    wires = [await cluster.wire(node) for node in await cluster.nodes(3)]
    token = (await wires[0].ask("hello", protocol=1, name="Ann"))["token"]
    for wire in wires[1:]:
        await wire.ask("hello", protocol=1, name="", token=token)
    replies = await asyncio.gather(*(w.ask("create", game="duel", key="k\0") for w in wires))
    assert len({(reply["room"], reply["seat"], reply["seq"]) for reply in replies}) == 1
    assert await cluster.query("SELECT count(*) FROM updates") == [(1,)]


async def test_a_finished_room_has_an_owner_only_while_it_is_watched(cluster):
    a, b = await cluster.nodes(2)
    ann, bob = await cluster.duel(a, a)
    await ann.act(Resign())
    await asyncio.gather(ann.leave(), bob.leave())
    view = await (await cluster.client(b, "Cat")).watch(ann.code)
    assert (view.state.result.reason, await cluster.owner(ann.code)) == ("resigned", b.id)


async def test_there_is_one_public_island_and_it_outlives_its_node(cluster):
    a, b = await cluster.nodes(2)
    first = await (await cluster.client(a, "Ann")).watch()
    second = await (await cluster.client(b, "Bob")).watch()
    await until(lambda: second.presence.watchers == 2)
    assert first.state.animals == second.state.animals
    cats = second.state.cats, [animal.name for animal in second.state.animals]
    await a.stop()
    await until(lambda: (second.state.cats, [a.name for a in second.state.animals]) != cats)
    seq = second.seq
    await until(lambda: second.seq > seq and "ISLAND" in b.manager.rooms)
    assert await cluster.query("SELECT count(*) FROM updates") == [(0,)]


async def test_a_watcher_sends_an_animal_to_the_public_island_of_another_node(cluster):
    a, b = await cluster.nodes(2)
    first = await (await cluster.client(a, "Ann")).watch()
    bob = await cluster.client(b, "Bob")
    second = await bob.watch()
    row, col = second.state.starts[0]
    await second.act(AddAnimal("", row, col, "RRU"))
    await until(lambda: [each.name for each in first.state.leaders] == ["Bob"])
    assert (await bob.peek("ISLAND")).mine["moves"] == "RRU"
    assert first.mine == {"points": 0} and first.state.cats == []


async def test_limits_hold_for_rooms_on_other_nodes(cluster):
    a, b = await cluster.nodes(2, wrong_codes_per_minute=1, rooms_per_connection=2)
    ann, bob = await cluster.client(a, "Ann"), await cluster.client(b, "Bob")
    private, public = await ann.create_duel(), await ann.create_duel(public=True)
    third = await (await cluster.client(a, "Cat")).create_duel(public=True)
    await bob.watch(public.code)
    await bob.watch()
    for code, limit in [
        (third.code, "rooms_per_connection"),
        ("00000000", None),
        (private.code, "wrong_codes_per_minute"),
        (third.code, "rooms_per_connection"),  # a public room is no guess
    ]:
        with pytest.raises(Refusal) as refused:
            await bob.watch(code)
        assert refused.value.limit == limit


async def test_a_finished_room_on_another_node_gives_way_at_once(cluster):
    a, b = await cluster.nodes(2, rooms_per_connection=1)
    ann, bob = await (await cluster.client(a)).create_duel(), await cluster.wire(b, "Bob")
    await bob.ask("join", room=ann.code)
    await bob.ask("act", room=ann.code, action={"kind": "resign"})
    await bob.hear()
    assert (await bob.ask("watch", room="ISLAND"))["type"] == "ok"
