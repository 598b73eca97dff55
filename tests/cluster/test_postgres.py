"""Tests what only the PostgreSQL store does: room owners, the fence, and concurrent start-up."""

import asyncio
import socket
from contextlib import AsyncExitStack

import asyncpg
import pytest

from fowlplay_protocol.social import ChatLine
from fowlplay_server.commands.ban import change_bans
from fowlplay_server.storage.postgres import schema
from fowlplay_server.storage.postgres.store import open_store
from fowlplay_server.storage.store import LogEntry, NoLease, StorageError, StoredRoom, WriteConflict
from tests.cluster.rig import eventually
from tests.server.storage.test_store import ANN, BOB, CAT, add_players, play
from tests.support.processes import run

pytestmark = pytest.mark.long


def entry(seq, message=b"update", **more):
    return LogEntry(StoredRoom("A", "duel", "running", seq, b"saved"), message, 0, **more)


@pytest.fixture
async def stores(database):
    """Three stores that start together on an empty database."""
    async with AsyncExitStack() as stack:
        stores = await asyncio.gather(
            *(stack.enter_async_context(open_store(database)) for _ in range(3))
        )
        await asyncio.gather(*(store.lease.acquire() for store in stores))
        yield stores


@pytest.fixture
async def db(database):
    db = await asyncpg.connect(database)
    yield db
    await db.close()


async def test_nodes_that_start_together_migrate_once(stores, db):
    assert await db.fetchval("SELECT array_agg(version) FROM migrations") == [1, 2, 3, 4]
    assert await stores[0].lease.heartbeat() == {store.lease.node for store in stores}


async def test_of_those_that_claim_a_room_one_gets_it_and_the_rest_are_told_which(stores):
    await stores[0].append(entry(1))
    await stores[0].lease.release()
    await stores[0].lease.acquire()
    assert await stores[1].owners.orphans(10) == ["A"]
    claims = await asyncio.gather(*(store.owners.claim("A") for store in stores))
    assert len({claim.owner for claim in claims}) == 1
    assert sorted(claim.room.saved or b"" for claim in claims) == [b"", b"", b"saved"]


async def test_only_the_owner_can_write_to_a_room(stores):
    owner, other, _ = stores
    await owner.append(entry(1))
    said = ChatLine(line="x", at=0, player="p", name="P", seat=0, text="hi")
    for write in (other.append(entry(2)), other.chat.add("A", said)):
        with pytest.raises(StorageError, match="not this node's"):
            await write
    assert (await owner.room("A")).seq == 1
    assert not await owner.chat.has("A", "x")


async def test_a_node_that_has_lost_a_room_cannot_write_to_it_even_with_a_new_lease(stores, db):
    loser, successor, _ = stores
    await loser.append(entry(1))
    await db.execute("SELECT pg_terminate_backend($1)", loser.lease._db.get_server_pid())

    async def is_taken():
        await successor.lease.heartbeat()
        return (await successor.owners.claim("A")).owner == successor.lease.node

    await eventually(is_taken)
    with pytest.raises(NoLease):
        await loser.append(entry(2, b"the loser's"))
    await loser.lease.acquire()
    with pytest.raises(StorageError, match="not this node's"):
        await loser.append(entry(2, b"the loser's"))
    await successor.append(entry(2, b"the successor's"))
    assert await loser.updates("A", 1, 9) == [b"the successor's"]


async def test_a_node_that_stalls_in_the_middle_of_a_statement_is_removed(stores):
    stuck, other, _ = stores
    await stuck.lease._db.prepare("SELECT 1")  # which leaves PostgreSQL waiting for the rest

    async def is_gone():
        return stuck.lease.node not in await other.lease.heartbeat()

    await eventually(is_gone)


async def test_results_on_different_nodes_build_on_each_other(stores):
    await add_players(stores[0])
    pairs = [(ANN, BOB), (BOB, ANN), (CAT, ANN)] * 5
    await asyncio.gather(*(play(stores[n % 3], f"R{n}", *pair) for n, pair in enumerate(pairs)))
    games = (await stores[0].records.past_games(ANN.id, 2**62, 99)).values()
    total = sum(game.rating_change for game in games)
    assert (len(games), await stores[0].records.rating(ANN.id, "classic")) == (15, 1500 + total)
    assert not any(store.stats.failed_commits for store in stores)


async def test_a_match_does_not_open_for_a_player_who_has_left_the_queue(stores):
    store = stores[0]
    await add_players(store)
    for ticket, player in enumerate([ANN, BOB]):
        await store.queue.add(player.id, ticket, "classic", "plain", 1500)
    await stores[1].queue.remove([1])
    with pytest.raises(WriteConflict):
        await store.append(entry(1, seated=[ANN.id, BOB.id], queued_for="classic"))
    assert [seeker.room for seeker in await store.queue.all()] == [None]
    assert not await store.is_code_taken("A")


async def test_a_newer_database_and_somebody_elses_are_refused_and_left_alone(database, db):
    await db.execute("CREATE TABLE rooms (hotel text)")
    with pytest.raises(StorageError, match='"rooms" already exists'):
        await schema.migrate(database)
    assert await db.fetchval("SELECT to_regclass('players')") is None
    await db.execute("CREATE TABLE migrations AS SELECT 99 AS version")
    with pytest.raises(StorageError, match="newer Fowlplay"):
        await schema.migrate(database)


@pytest.mark.parametrize(
    ("flags", "status", "words"),
    [
        ("--database {postgres}", 2, "go together"),
        ("--database {postgres} --redis {redis}", 1, "fsync = off"),
        ("--database mysql://u:hunter2@h --redis {redis}", 2, "postgresql://"),
        (
            "--database postgresql://u:hunter2@127.0.0.1:{closed} --redis {redis}",
            1,
            "Cannot reach PostgreSQL",
        ),
        (
            "--database {postgres} --redis redis://:hunter2@127.0.0.1:{closed} --sync normal",
            1,
            "Cannot reach Redis",
        ),
    ],
)
def test_a_node_that_cannot_start_says_why_and_not_the_password(
    database, redis, flags, status, words
):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        flags = flags.format(postgres=database, redis=redis.url(), closed=closed.getsockname()[1])
        done = run("serve", "--port", 0, *flags.split())
    assert (done.returncode, done.stdout) == (status, "")
    assert words in done.stderr
    assert "hunter2" not in done.stderr and "Traceback" not in done.stderr


async def test_only_a_node_or_a_migration_creates_the_tables(database, db):
    with pytest.raises(StorageError, match="no node has started"):
        await change_bans(database, None, lift=False, exactly=False)
    assert await db.fetchval("SELECT to_regclass('migrations')") is None
