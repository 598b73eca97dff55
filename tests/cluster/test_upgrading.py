"""Nodes of two releases serve side by side, and each room ends up on one that can run it."""

import asyncio
from unittest.mock import patch

import pytest

from fowlplay_client import Move, Refusal, Resign
from fowlplay_server.duel import BREEDS, RULE_SETS
from fowlplay_server.duel.room import DuelRoom
from tests.cluster.rig import eventually
from tests.faults.rig import play, until

pytestmark = pytest.mark.long


def lacking(table, name):
    """Makes this process's nodes older ones. Nodes in other processes still have everything."""
    return patch.dict(table, {key: table[key] for key in table if key != name}, clear=True)


@pytest.mark.parametrize(
    ("table", "name"), [(BREEDS, "fried"), (RULE_SETS, "eggs"), (None, "duel")]
)
async def test_a_node_lets_go_of_a_room_that_it_cannot_run(cluster, caplog, table, name):
    first = await cluster.node()
    ann = await cluster.client(first)
    code = (await ann.create_duel(breed="fried", rules="eggs")).code
    await first.stop()
    with lacking(table, name) if table else patch.object(DuelRoom, "game", "other"):
        old = await cluster.node()
        await until(lambda: code in old.manager.declined)
        with pytest.raises(Refusal) as refused:
            await (await cluster.client(old, "Bob")).join(code)
        assert refused.value.code == "unavailable"
        await cluster.process()
        await eventually(lambda: cluster.owner(code))
        await (await cluster.client(old, "Bob")).join(code)
        assert await (await (await cluster.client(old, token=ann.token)).join(code)).act(Move())
        assert await cluster.owner(code) != old.id
    assert caplog.text.count(f"room {code} is left to other nodes") == 1


async def test_a_put_down_duel_that_a_node_cannot_run_is_passed_to_one_that_can(cluster):
    first, _ = await cluster.process(), await cluster.process()
    ann = await cluster.client(first)
    code = (await ann.create_duel(opponent="computer", breed="fried", level="easy")).code
    with lacking(BREEDS, "fried"):
        old = await cluster.node()
        room = await (await cluster.client(old, token=ann.token)).join(code)
        await ann._connection.close()
        first.process.popen.kill()
        await until(lambda: code in old.manager.declined)
        await eventually(lambda: cluster.owner(code))
        await until(lambda: room.connected)
        await room.act(Move())
        await until(lambda: room.state.ply == 2)


async def test_a_match_with_a_newer_breed_is_opened_by_the_node_that_has_it(cluster):
    new, old = await cluster.process(), await cluster.node()
    ann, bob = await cluster.client(new, "Ann"), await cluster.client(old, "Bob")
    waiting = asyncio.create_task(ann.quick_match("fried"))
    await eventually(lambda: cluster.query("SELECT 1 FROM seekers"))
    with lacking(BREEDS, "fried"):
        room = await bob.quick_match()
    assert room.code == (await waiting).code
    assert await cluster.owner(room.code) != old.id


@pytest.mark.timeout(300)
async def test_a_released_node_and_this_one_play_together_and_take_over(cluster, released):
    new = await cluster.node()
    old = await cluster.process(program=released.server)
    await until(lambda: new.service.membership.others)
    duels = [await cluster.duel(*ways, public=True) for ways in [(old, new), (new, old)]]
    clients = [await cluster.client(way, "Cat") for way in (old, new)]
    for client in clients:
        assert len(await client.rooms()) == 3
    match = await asyncio.gather(*(client.quick_match() for client in clients))
    for duel in [*duels, match]:
        await asyncio.gather(*(play(room, Move()) for room in duel))
    await match[0].act(Resign())
    assert len(await clients[0].leaderboard()) == 2

    new.to_postgres.cut()
    await until(lambda: new.manager.term == 2)
    await play(duels[1][0], Move())
    old.process.popen.kill()
    await until(lambda: all(room.code in new.manager.rooms for room, _ in duels))
    assert await duels[0][1].act(Resign()) == 5
