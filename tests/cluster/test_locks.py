"""A row that another session has locked delays only what needs that row."""

import asyncio
import time
from contextlib import asynccontextmanager

import asyncpg
import pytest

from fowlplay_client import Move, Refusal, Resign
from fowlplay_server.storage.postgres import locks
from tests.cluster.rig import eventually, insist
from tests.faults.rig import play, until

pytestmark = pytest.mark.long

ROOM = "rooms WHERE code = $1"


@asynccontextmanager
async def locked(cluster, rows, *values):
    """Locks the rows, as an operator's forgotten transaction would."""
    db = await asyncpg.connect(cluster.database)
    try:
        async with db.transaction():
            assert await db.fetch(f"SELECT FROM {rows} FOR UPDATE", *values)
            yield
    finally:
        await db.close()


async def check_still_playable(duel):
    for room in duel * 2:
        async with asyncio.timeout(locks.WAIT_SECONDS / 2):
            await play(room, Move())


async def wait_for_owner(cluster, code, owner):
    async def is_owner():
        return await cluster.owner(code) == owner

    await eventually(is_owner)


async def test_only_the_locked_room_waits_however_long_the_lock_is_held(cluster):
    a, b = await cluster.nodes(2)
    (ann, bob), other = await cluster.duel(b, a, seat=0), await cluster.duel(b, a)
    async with locked(cluster, ROOM, ann.code):
        began = time.monotonic()
        turn = asyncio.create_task(ann.act(Move()))
        await check_still_playable(other)
        with pytest.raises(Refusal) as refused:
            await turn
        assert refused.value.code == "unavailable"
        turn = asyncio.create_task(ann.act(Move()))
        await until(lambda: time.monotonic() > began + 6)  # a connection is given up after 5 s
        await check_still_playable(other)
        assert await b.health() == (200, "ok")
        sessions = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()"
        assert (await cluster.query(f"{sessions} AND application_name = 'fowlplay'"))[0][0] <= 10
    assert await turn == 3
    await until(lambda: bob.seq == 3)
    assert (a.manager.term, b.manager.term) == (1, 1)


async def test_the_rest_of_a_batch_is_committed(cluster):
    node = await cluster.node()
    rooms = [(await cluster.duel(node))[0] for _ in range(5)]
    async with locked(cluster, ROOM, rooms[2].code):
        async with node.manager.store.lease._in_use:  # so that the turns form one batch
            turns = [asyncio.create_task(room.act(Move())) for room in rooms]
            await until(lambda: all(node.manager.rooms[room.code].room.seq == 3 for room in rooms))
        waiting = turns.pop(2)
        assert await asyncio.gather(*turns) == [3] * 4
        assert not waiting.done()
    assert await waiting == 3


@pytest.mark.parametrize("how", ["stops", "dies", "rejoins"])
async def test_a_locked_room_does_not_strand_the_others_when_their_node(cluster, how):
    a = await cluster.node()
    b = None if how == "rejoins" else await cluster.node()
    opener = await cluster.client(a, "Cat")
    stuck, free = await opener.create_duel(), await opener.create_duel()
    await opener._connection.close()
    async with locked(cluster, ROOM, stuck.code):
        if how == "stops":
            await a.stop()
        else:
            if how == "dies":
                a.to_postgres.refuse()
            a.to_postgres.cut()
        successor = b or a
        await until(lambda: free.code in successor.manager.rooms and (b or a.manager.term == 2))
        await check_still_playable(await cluster.duel(successor))
        assert not successor.service.membership.others
    await until(lambda: stuck.code in successor.manager.rooms)

    async def only_the_successor_is_left():
        return await cluster.query("SELECT id FROM nodes") == [(successor.id,)]

    await eventually(only_the_successor_is_left)


async def test_a_locked_room_is_released_and_claimed_once_it_is_free(cluster):
    a, b = await cluster.nodes(2)
    ann, other = await cluster.client(a), await cluster.duel(a, b)
    room = await ann.create_duel(opponent="computer")
    async with locked(cluster, ROOM, room.code):
        await ann._connection.close()
        await until(lambda: room.code not in a.manager.rooms)
        await check_still_playable(other)
    await wait_for_owner(cluster, room.code, None)

    again = await cluster.client(b, token=ann.token)
    async with locked(cluster, ROOM, room.code):
        joining = asyncio.create_task(again.join(room.code))
        await asyncio.sleep(0.5)
        await check_still_playable(other)
        assert not joining.done()
    assert await (await joining).act(Move()) == room.seq + 1
    assert (a.manager.term, b.manager.term) == (1, 1)


@pytest.mark.parametrize("rows", ["players", "ratings"])
async def test_locked_players_or_ratings_delay_only_a_rated_result(cluster, rows):
    node = await cluster.node()
    clients, other = [await cluster.client(node) for _ in range(2)], await cluster.duel(node)

    async def match():
        rooms = await asyncio.gather(*(client.quick_match() for client in clients))
        await asyncio.gather(*(play(room, Move()) for room in rooms))
        return rooms[0]

    await (await match()).act(Resign())
    room = await match()
    async with locked(cluster, rows):
        resigning = asyncio.create_task(room.act(Resign()))
        await check_still_playable(other)
        assert not resigning.done()
    await resigning
    assert await cluster.query("SELECT wins + losses FROM ratings") == [(2,), (2,)]
    assert node.manager.term == 1


@pytest.mark.parametrize("rows", ["seekers WHERE player = $1", "players WHERE id = $1"])
async def test_the_queue_passes_over_a_locked_player(cluster, rows):
    node = await cluster.node()
    ann, bob, cat = [await cluster.client(node, name) for name in ("Ann", "Bob", "Cat")]
    waiting = asyncio.create_task(ann.quick_match())
    await eventually(lambda: cluster.query("SELECT 1 FROM seekers"))
    async with locked(cluster, rows, ann.player), asyncio.timeout(locks.WAIT_SECONDS):
        first, second = await asyncio.gather(bob.quick_match(), cat.quick_match())
        assert first.code == second.code
    assert (await (await cluster.client(node, "Dan")).quick_match()).code == (await waiting).code


async def test_a_locked_node_keeps_its_rooms_and_only_new_ones_wait(cluster):
    node = await cluster.node()
    duel, cat = await cluster.duel(node), await cluster.client(node, "Cat")
    async with locked(cluster, "nodes"):
        opening = asyncio.create_task(insist(cat.create_duel))
        await check_still_playable(duel)
        assert await node.health() == (200, "ok")
    assert await cluster.owner((await opening).code) == node.id
    assert node.manager.term == 1


async def test_the_clean_up_passes_over_a_locked_player(cluster):
    node = await cluster.node()
    ann, _ = await cluster.client(node, "Ann"), await cluster.client(node, "Bob")
    async with locked(cluster, "players WHERE id = $1", ann.player):
        assert await node.manager.store.forget_unplayed(time.time() + 60, 100) == 1
    assert await cluster.query("SELECT name FROM players") == [("Ann",)]
