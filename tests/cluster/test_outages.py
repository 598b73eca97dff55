"""While an engine is down nothing is lost, the node says so, and afterwards play goes on."""

import asyncio
from unittest.mock import DEFAULT, patch

import pytest
from websockets.exceptions import ConnectionClosed

from fowlplay_client import Move, Refusal
from fowlplay_server.cluster import forwarding
from fowlplay_server.storage.store import InDoubt
from tests.cluster.rig import Cluster, eventually, insist
from tests.faults.rig import play, until
from tests.support.engines import Postgres, Redis
from tests.support.relay import DOWN

pytestmark = pytest.mark.long


@pytest.mark.parametrize("kind", [Postgres, Redis])
async def test_a_crash_of_an_engine_is_waited_out(kind, postgres, redis, start_engine, tmp_path):
    with start_engine(kind) as engine:
        engines = (engine, redis) if kind is Postgres else (postgres, engine)
        async with Cluster(tmp_path, *engines) as cluster:
            a, b = await cluster.nodes(2)
            ann, bob = await cluster.duel(a, b, clock={"initial": 60})
            await play(ann, Move())
            await until(lambda: bob.my_turn)
            assert await a.health() == (200, "ok")

            engine.stop()
            why = (
                "It has no session with PostgreSQL."
                if kind is Postgres
                else "Redis cannot be reached."
            )
            await until(lambda: all(node.service.membership.problem() for node in (a, b)))
            assert await a.health() == await b.health() == (503, why)
            with pytest.raises(Refusal) as refused:
                await bob.act(Move())
            assert refused.value.code == "unavailable"
            await until(lambda: not ann.connected and not bob.connected)  # so their clocks stop

            await asyncio.to_thread(engine.start)
            await until(lambda: ann.connected and bob.connected)
            assert ann.clock_ms(1) > 58_000
            assert await insist(bob.act, Move()) == 4
            await until(lambda: ann.seq == 4 and not ann.presence.away)
            assert ann.state.clocks[1] > 58_000

            async def is_healthy():
                return await a.health() == (200, "ok")

            await eventually(is_healthy)


async def lose_the_answer(cluster, node, asking):
    """The commit reaches PostgreSQL, and the node never hears."""
    lease = node.manager.store.lease
    async with lease._in_use:  # so that the commit is the next thing on that session
        asked = asyncio.ensure_future(asking)
        await until(lambda: node.manager.store._appends._task)
        node.to_postgres.drop(DOWN)
    await eventually(lambda: cluster.query("SELECT 1 FROM updates WHERE seq = 5"))
    node.to_postgres.cut()
    return asked


async def test_a_commit_whose_answer_is_lost_gets_ok_and_happens_once(cluster):
    node = await cluster.node()
    ann, bob = await cluster.duel(node)
    await play(ann, Move())
    await play(bob, Move())
    asked = await lose_the_answer(cluster, node, play(ann, Move()))
    node.to_postgres.restore()
    assert await asked == 5
    await until(lambda: bob.seq == 5)
    assert await cluster.query("SELECT max(seq) FROM updates") == [(5,)]


async def test_one_that_stays_in_doubt_is_never_refused(cluster, monkeypatch):
    monkeypatch.setattr(forwarding, "_RETRY_FOR_SECONDS", 0.5)
    node = await cluster.node()
    ann, bob = await cluster.duel(node)
    await play(ann, Move())
    await play(bob, Move())
    wire = await cluster.wire(node)
    await wire.ask("hello", protocol=1, name="", token=ann._connection.welcome.token)
    turn = wire.ask("act", room=ann.code, action={"kind": "move"}, ply=2)
    asked = await lose_the_answer(cluster, node, turn)
    node.to_postgres.refuse()
    with pytest.raises(ConnectionClosed):
        await asked


async def test_a_node_that_stays_cut_off_sends_its_players_to_look_for_another(cluster):
    a, b = await cluster.nodes(2, away_seconds=1)
    way = await cluster.relay(b.port)
    ann, bob = await cluster.duel(a, way, seat=1)
    await ann.leave()  # so that nobody's time to return is running
    b.to_postgres.refuse()
    b.to_postgres.cut()
    await until(lambda: len(way.arrivals) > 2)  # its hello is refused too
    way.target_port = a.port
    assert await bob.act(Move()) == 3


@pytest.mark.parametrize("broken", ["the owner's", "the player's"])
async def test_a_short_break_in_redis_does_not_lose_a_game_on_time(cluster, broken):
    a, b = await cluster.nodes(2)
    bob, ann = await cluster.duel(a, b, seat=1, clock={"initial": 1})
    way = (a if broken == "the owner's" else b).to_redis
    way.refuse()
    way.cut()
    acting = asyncio.create_task(insist(ann.act, Move()))
    await until(lambda: ann.code in a.manager._locks.held())  # her time is up, and it is pinging
    way.restore()
    assert await acting == 3
    await until(lambda: bob.seq >= 3)


async def test_a_lease_in_doubt_is_given_up_so_that_no_room_is_left_standing_still(cluster):
    node = await cluster.node()
    engine = node.manager.engine
    ann = await (await cluster.client(node)).create_duel(opponent="computer")
    engine.pause()
    await ann.act(Move())
    async with node.manager.store.lease._in_use:  # as behind a statement that takes seconds
        node.manager.store.lease._valid_until = 0
        engine.resume()
        await until(lambda: not node.manager.store.lease.is_held)
    await until(lambda: ann.my_turn)
    assert node.manager.term == 2


async def test_a_lost_reply_is_sent_again_and_not_worked_out_again(cluster):
    a, b = await cluster.nodes(2)
    ann, bob = await (await cluster.client(a)).create_duel(), await cluster.wire(b, "Bob")
    await bob.ask("join", room=ann.code)
    with patch.object(b.manager.rpc, "_take_answer") as lost:
        offering = asyncio.create_task(bob.ask("act", room=ann.code, action={"kind": "draw"}))
        await until(lambda: lost.called)
        await play(ann, Move())  # which declines it
    assert (await offering)["seq"] == 3
    assert await cluster.query("SELECT max(seq) FROM updates") == [(4,)]


async def test_ok_to_unqueue_means_out_of_the_queue_even_after_a_failed_try(cluster):
    node = await cluster.node()
    ann, seekers = await cluster.wire(node, "Ann"), node.manager.store.queue
    await ann.ask("queue")
    await node.service.context.queue.pairing.stop()  # which would tidy up after it
    with patch.object(seekers, "remove", wraps=seekers.remove, side_effect=[InDoubt(), DEFAULT]):
        assert (await ann.ask("unqueue"))["type"] == "ok"
    assert await cluster.query("SELECT FROM seekers") == []
