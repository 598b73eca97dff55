"""A node's death, freeze or stop costs no game."""

import asyncio
import signal

import msgpack
import pytest

from fowlplay_client import AddAnimal, Fire, Move, Start
from tests.cluster.rig import eventually
from tests.faults.rig import play, start_duel, until

pytestmark = pytest.mark.long


async def duel_owned_by(cluster, owner, way, **options):
    """Opened on `owner`, and played through `way` alone."""
    opener = await cluster.client(owner, "Ann")
    room = await opener.create_duel(**options)
    ann = await (await cluster.client(way, token=opener.token)).join(room.code)
    await opener._connection.close()
    return ann, await (await cluster.client(way, "Bob")).join(room.code)


async def test_a_killed_nodes_rooms_go_on_with_nobody_asking(cluster):
    doomed, heir = await cluster.process(), await cluster.node()
    host = await cluster.client(doomed, "Cat")
    island, slow = (
        await host.create_island(),
        await host.create_island(steps=1, tick_ms=10, cats=[[3, 5], [4, 1]]),
    )
    await slow.act(AddAnimal("Duck", 0, 0, "R"))
    await slow.act(Start())
    ann, bob = await duel_owned_by(cluster, doomed, heir)
    await play(ann, Move())
    doomed.process.popen.kill()
    assert await play(bob, Move()) == 4  # it waits for the takeover, and is not refused
    assert ann.connected and bob.connected

    async def statuses():
        rows = await cluster.query("SELECT code, status, owner FROM rooms")
        return {(slow.code, "over", None), (island.code, "running", heir.id)} <= set(rows)

    await eventually(statuses)


async def test_a_frozen_node_loses_its_rooms_charges_nobody_and_wakes_unable_to_write(cluster):
    sleeper, heir = await cluster.process(), await cluster.node()
    ann, bob = await duel_owned_by(cluster, sleeper, heir, clock={"initial": 60})
    stale = await cluster.wire(sleeper)
    await stale.ask("hello", protocol=1, name="", token=ann._connection.welcome.token)
    await stale.ask("watch", room=ann.code)

    sleeper.process.popen.send_signal(signal.SIGSTOP)
    waking = asyncio.create_task(stale.ask("act", room=ann.code, action={"kind": "fire"}, ply=0))
    await ann.act(Move())
    assert await cluster.owner(ann.code) == heir.id
    assert ann.state.clocks[0] > 58_000  # it took PostgreSQL 3 s to give up on the sleeper
    await play(bob, Move())

    sleeper.process.popen.send_signal(signal.SIGCONT)
    assert (await waking)["code"] in ("unavailable", "stale")
    while (await stale.ask("peek", room=ann.code))["type"] != "ok":
        await asyncio.sleep(0.05)
    await play(ann, Fire())
    while not {"type": "update", "seq": 5}.items() <= (await stale.hear()).items():
        pass
    logged = await cluster.query("SELECT message FROM updates WHERE seq > 2 ORDER BY seq")
    shown = [data for data in stale.heard if msgpack.unpackb(data)["type"] == "update"]
    assert shown == [message for (message,) in logged]
    assert [msgpack.unpackb(u)["events"][0]["kind"] for u in shown] == ["moved", "moved", "fired"]


async def test_a_player_whose_node_is_cut_off_does_not_lose_on_time(cluster):
    a, b = await cluster.nodes(2)
    bob, ann = await cluster.duel(a, b, seat=1, clock={"initial": 2})
    b.to_postgres.stall()
    b.to_redis.stall()
    await until(lambda: any(away.clock_held for away in bob.presence.away))
    back = await (await cluster.client(a, token=ann._connection.welcome.token)).join(ann.code)
    assert back.state.phase == "playing"
    await back.act(Move())
    b.to_postgres.restore()
    b.to_redis.restore()


async def test_a_player_on_another_node_who_only_dawdles_does_lose_on_time(cluster):
    a, b = await cluster.nodes(2)
    bob, ann = await cluster.duel(a, b, seat=1, clock={"initial": 0.2})
    await until(lambda: ann.state.result)
    assert (ann.state.result.winner, ann.state.result.reason) == (bob.seat, "timeout")


async def test_a_rolling_restart_refuses_nothing_and_repeats_nothing(cluster):
    nodes = await cluster.nodes(2)
    ways = [await cluster.relay(node.port) for node in nodes]
    duels = []
    for number in range(4):
        ann, bob = [await cluster.client(ways[(number + n) % 2], "Bot") for n in range(2)]
        duels += await start_duel(ann, bob)
    rolling, acted = True, 0

    async def keep_playing(room):
        nonlocal acted
        while await until(lambda: room.my_turn or not rolling) and rolling:
            await room.act(Move())
            acted += 1
            await asyncio.sleep(0.05)

    async with asyncio.TaskGroup() as players:
        for room in duels:
            players.create_task(keep_playing(room))
        for old, way, other in zip(nodes, ways, ways[::-1], strict=True):
            way.target_port = other.target_port
            await old.stop()
            assert await cluster.query("SELECT FROM rooms WHERE owner = $1", old.id) == []
            way.target_port = (await cluster.node()).port
            plies = [room.state.ply for room in duels]
            await until(
                lambda was=plies: all(r.state.ply > p + 1 for r, p in zip(duels, was, strict=True))
            )
        rolling = False
    assert await cluster.query("SELECT count(*) FROM updates WHERE seq > 2") == [(acted,)]


async def test_those_who_stay_while_a_party_moves_are_told_its_new_timer(cluster):
    a, b, c = await cluster.nodes(3)
    party = await (await cluster.client(a, "Ann")).create_party()
    guests = [await (await cluster.client(node, "Bob")).join(party.code) for node in (b, c)]
    await party.act(Start())
    await until(lambda: all(guest.seq == party.seq for guest in guests))
    before = [guest.state for guest in guests]
    await a.stop()
    await until(lambda: all(g.state is not old for g, old in zip(guests, before, strict=True)))
    assert all(guest.seq == party.seq and guest.state.ms_left > 0 for guest in guests)


async def test_sigterm_hands_rooms_over_and_exits_with_0(cluster):
    leaver, heir = await cluster.process(), await cluster.node()
    ann, bob = await duel_owned_by(cluster, leaver, heir)
    assert await leaver.stop(signal.SIGTERM) == 0
    assert "rooms to hand over: 1" in leaver.process.stderr
    assert "Traceback" not in leaver.process.stderr
    await play(ann, Move())
    await until(lambda: bob.seq == 3 and not bob.presence.away)


async def test_a_damaged_room_is_let_go_and_the_others_are_taken_over(cluster, caplog):
    first = await cluster.node()
    damaged, sound = [(await cluster.duel(first))[0].code for _ in range(2)]
    await first.stop()
    await cluster.query("UPDATE rooms SET saved = 'junk' WHERE code = $1", damaged)
    second = await cluster.node()
    await until(lambda: damaged in second.manager.waiting and sound in second.manager.rooms)
    await eventually(
        lambda: cluster.query("SELECT FROM rooms WHERE code = $1 AND owner IS NULL", damaged)
    )
    assert caplog.text.count(f"room {damaged} failed") == 1
    caplog.clear()
