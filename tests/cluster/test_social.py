"""The lobby, names, the queue, ratings, chat, rematches and bans are one for the whole cluster."""

import asyncio

import pytest

from fowlplay_client import Move, Refusal, Resign, connect
from tests.cluster.rig import eventually
from tests.faults.rig import play, until
from tests.support.processes import run

pytestmark = pytest.mark.long


async def queued(cluster):
    return (await cluster.query("SELECT count(*) FROM seekers WHERE room IS NULL"))[0][0]


async def notice(wire, kind):
    while (message := await wire.hear()).get("kind") != kind:
        pass
    return message


async def test_the_lobby_lists_the_public_rooms_of_every_node(cluster):
    a, b = await cluster.nodes(2)
    ann, bob = await cluster.client(a, "Ann"), await cluster.client(b, "Bob")
    lobby = aiter(bob.lobby())
    assert [room.room for room in await anext(lobby)] == ["ISLAND"]
    await ann.create_duel()
    rooms = [await ann.create_duel(public=True), await bob.create_island(public=True)]
    codes = sorted(["ISLAND", *(room.code for room in rooms)])
    assert [room.room for room in await bob.rooms()] == codes
    assert await ann.rooms() == await bob.rooms()
    while [room.room for room in await anext(lobby)] != codes:
        pass


async def test_a_name_is_given_once_and_a_token_works_everywhere(cluster):
    nodes = await cluster.nodes(3)
    anns = await asyncio.gather(*(cluster.client(node, "Ann") for node in nodes))
    assert sorted(ann.name for ann in anns) == ["Ann", "Ann 2", "Ann 3"]
    assert (await cluster.client(nodes[1], token=anns[0].token)).player == anns[0].player


async def test_a_crowd_in_the_queue_is_paired_once_each_and_rated_once(cluster):
    nodes = await cluster.nodes(3)
    clients = [await cluster.client(nodes[n % 3], f"Bot {n}") for n in range(12)]
    rooms = await asyncio.gather(*(client.quick_match("fried") for client in clients))
    assert len({(room.code, room.seat) for room in rooms}) == 12
    assert await cluster.query("SELECT count(*) FROM rooms WHERE status = 'running'") == [(6,)]
    await asyncio.gather(*(play(room, Move()) for room in rooms))
    await asyncio.gather(*(room.act(Resign()) for room in rooms if room.seat))
    board = await clients[0].leaderboard()
    assert [(r.rating, r.wins + r.losses) for r in board] == [(1632, 1)] * 6 + [(1368, 1)] * 6


async def test_whatever_ends_a_wait_on_one_node_ends_it_for_all(cluster):
    a, b = await cluster.nodes(2)
    ann, twin = await cluster.wire(a, "Ann"), await cluster.wire(b)
    await twin.ask("hello", protocol=1, name="", token=ann.welcome["token"])

    await ann.ask("queue")
    await ann.ask("unqueue")
    assert await queued(cluster) == 0

    await ann.ask("queue")
    await twin.ask("queue", rules="eggs")
    assert "queued again" in (await notice(ann, "unqueued"))["message"]

    room = (await ann.ask("create", game="duel"))["room"]
    assert await queued(cluster) == 0
    assert "another game" in (await notice(twin, "unqueued"))["message"]

    await twin.ask("queue")
    await (await cluster.client(a, "Bob")).join(room)  # her duel starts
    assert await queued(cluster) == 0

    await ann.ask("queue")
    await ann.socket.close()

    async def is_empty():
        return await queued(cluster) == 0

    await eventually(is_empty)


async def test_a_place_in_the_queue_outlasts_a_lost_lease(cluster):
    a, b = await cluster.nodes(2)
    ann, bob = await cluster.wire(a, "Ann"), await cluster.client(b, "Bob")
    await ann.ask("queue")
    a.to_postgres.cut()
    await until(lambda: a.manager.term == 2)
    assert (await bob.quick_match()).code == (await notice(ann, "matched"))["room"]


async def test_chat_crosses_nodes_and_spectators_stay_unheard(cluster):
    a, b = await cluster.nodes(2)
    ann, bob = await cluster.duel(a, b)
    cat, dan = [await (await cluster.client(n, "Cat")).watch(ann.code) for n in (a, b)]
    await cat.say("fire now")
    await bob.say("good luck")
    await until(lambda: len(dan.chat) == 2 and ann.chat and bob.chat)
    assert [line.text for line in ann.chat + bob.chat] == ["good luck"] * 2


@pytest.mark.parametrize("asks_at", ["the old room", "the new room"])
async def test_a_rematch_is_followed_when_its_room_is_on_another_node(cluster, asks_at):
    a, b, c = await cluster.nodes(3)
    ann, bob = await cluster.client(b, "Ann"), await cluster.client(b, "Bob")
    first = await ann.create_duel()
    await (await bob.join(first.code)).act(Resign())
    offer = await ann.rematch(first.code)
    await b.stop()
    owner = await until(lambda: next((n for n in (a, c) if offer.code in n.manager.rooms), None))
    other = c if owner is a else a
    view = await (await cluster.client(other, "Cat")).watch(first.code)
    assert view.rematch.offered_by == 0
    way = other if asks_at == "the old room" else owner
    taken = await (await cluster.client(way, token=bob.token)).rematch(first.code)
    assert (taken.code, taken.seat, taken.state.phase) == (offer.code, 0, "playing")
    await until(lambda: view.rematch.started)


async def test_a_ban_reaches_a_running_node(cluster):
    node = await cluster.process()
    troll = await cluster.client(node, "Troll")
    done = await asyncio.to_thread(run, "ban", "troll", "--database", cluster.database)
    assert (done.stdout, done.returncode) == ("Banned the player 'Troll'.\n", 0)
    await until(lambda: not troll.connected)
    with pytest.raises(Refusal, match="banned"):
        async with connect(node.url, "", token=troll.token):
            pass


async def test_two_who_wait_under_different_rules_on_two_nodes_are_offered_each_other(cluster):
    a, b = await cluster.nodes(2)
    ann, bob = await cluster.wire(a, "Ann"), await cluster.wire(b, "Bob")
    await ann.ask("queue", rules="eggs")
    await bob.ask("queue", rules="fuse")
    assert (await notice(ann, "others_waiting"))["rules"] == ["fuse"]
    assert (await notice(bob, "others_waiting"))["rules"] == ["eggs"]

    await bob.ask("queue", rules="eggs")
    assert (await notice(ann, "matched"))["room"] == (await notice(bob, "matched"))["room"]
