"""While an engine is down nothing is lost, the node says so, and afterwards play goes on."""

import asyncio

import pytest
from websockets.exceptions import ConnectionClosed

from fowlplay_client import Move, Refusal
from fowlplay_server.cluster import forwarding
from tests.cluster.rig import Cluster, eventually, insist
from tests.faults.rig import play, until
from tests.support.engines import Postgres, Redis
from tests.support.relay import DOWN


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
            name = "PostgreSQL" if kind is Postgres else "Redis"
            await until(lambda: all(node.service.membership.trouble() for node in (a, b)))
            assert await a.health() == await b.health() == (503, f"{name} cannot be reached.")
            with pytest.raises(Refusal) as refused:
                await bob.act(Move())
            assert refused.value.code == "unavailable"

            await asyncio.to_thread(engine.start)
            assert await insist(bob.act, Move()) == 4
            await until(lambda: ann.seq == 4 and not ann.presence.away)
            assert ann.state.clocks[1] > 58_000

            async def is_healthy():
                return await a.health() == (200, "ok")

            await eventually(is_healthy)


async def lose_the_answer(cluster, node, asking):
    """The commit reaches PostgreSQL, and the node never hears."""
    lease = node.hall.store.lease
    async with lease._in_use:  # so that the commit is the next thing on that session
        asked = asyncio.ensure_future(asking)
        await until(lambda: node.hall.store._appends._task)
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
    monkeypatch.setattr(forwarding, "_PATIENCE_SECONDS", 0.5)
    node = await cluster.node()
    ann, bob = await cluster.duel(node)
    await play(ann, Move())
    await play(bob, Move())
    wire = await cluster.wire(node)
    await wire.ask("hello", protocol=1, name="", token=ann._link.welcome.token)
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
