"""What a cluster stores is dated by PostgreSQL, and expires by PostgreSQL's time."""

import asyncio
import time

import pytest

from fowlplay_client import Move, Resign
from fowlplay_server.clock import Clock
from fowlplay_server.storage.postgres.lease import Lease
from tests.cluster.rig import eventually
from tests.faults.rig import play

pytestmark = pytest.mark.long

DAY = 86_400


async def store_one_of_each(cluster, **limits):
    """Leaves a finished duel with chat, a put-down duel and a player who has never played."""
    node = await cluster.node(**limits)
    ann, bob = await cluster.duel(node)
    await play(ann, Move())
    await bob.say("well played")
    await bob.act(Resign())
    await (await cluster.client(node, "Cat")).create_duel(opponent="computer")
    await cluster.client(node, "Dan")
    await node.manager.store.bans.add("192.0.2.1", time.time() + 100 * DAY)
    await node.stop()


async def what_is_kept(cluster):
    rooms = await cluster.query("SELECT status FROM rooms WHERE id > 0 ORDER BY id")
    return rooms, await cluster.query("SELECT name FROM players WHERE name = 'Dan'")


@pytest.mark.parametrize("days", [100, -100])
async def test_a_node_with_a_wrong_date_neither_stores_it_nor_deletes_by_it(
    cluster, monkeypatch, days
):
    monkeypatch.setattr(Clock, "date", lambda _: time.time() + days * DAY)
    await store_one_of_each(cluster)
    dates = await cluster.query(
        "SELECT status_at FROM rooms WHERE id > 0 UNION ALL SELECT created_at FROM players"
        " UNION ALL SELECT unplayed_seen_at FROM players WHERE name = 'Dan'"
        " UNION ALL SELECT at FROM chat UNION ALL SELECT at FROM bans"
    )
    assert [date for (date,) in dates] == [pytest.approx(time.time(), abs=60)] * 9
    await (await cluster.node(keep_games_days=30)).service._expire_old_data()
    assert await what_is_kept(cluster) == ([("over",), ("resting",)], [("Dan",)])


@pytest.mark.parametrize("days", [0, -100])
async def test_what_is_overdue_expires_when_a_node_starts(cluster, monkeypatch, days):
    await store_one_of_each(cluster)
    await cluster.query("UPDATE rooms SET status_at = status_at - $1", 95 * DAY)
    await cluster.query("UPDATE players SET unplayed_seen_at = unplayed_seen_at - $1", 95 * DAY)
    monkeypatch.setattr(Clock, "date", lambda _: time.time() + days * DAY)
    # Joining is made slow, so that the first clean-up is sure to be due before it.
    take = Lease.acquire

    async def take_slowly(lease):
        await asyncio.sleep(0.3)
        return await take(lease)

    monkeypatch.setattr(Lease, "acquire", take_slowly)
    await cluster.node(keep_games_days=30)

    async def has_expired():
        return await what_is_kept(cluster) == ([("forgotten",), ("over",)], [])

    await eventually(has_expired)
