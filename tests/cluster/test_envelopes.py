"""Whoever can reach Redis can neither read what nodes say, nor say anything to them."""

import asyncio

from redis.asyncio import Redis

from fowlplay_client import Move
from fowlplay_server.cluster.envelopes import Seals
from fowlplay_server.cluster.redis_bus import RedisBus, channel
from fowlplay_server.storage.postgres.store import open_store
from tests.faults.rig import play, until

SECRET = bytes(32)


def test_an_envelope_opens_once_in_order_and_only_for_its_receiver():
    sender, receiver = Seals(SECRET, 1), Seals(SECRET, 2)
    lost, sealed = sender.seal(2, [b"resign"]), sender.seal(2, [b"resign"])
    assert b"resign" not in sealed and lost[16:22] != sealed[16:22]
    for stranger in sender, Seals(SECRET, 3), Seals(b"another secret", 2):
        assert stranger.open(sealed) is None
    for at in range(len(sealed)):
        assert receiver.open(sealed[:at]) is None
        assert receiver.open(sealed[:at] + bytes([sealed[at] ^ 1]) + sealed[at + 1 :]) is None
    assert receiver.open(sealed) == (1, 2, [b"resign"])
    assert receiver.open(sealed) is receiver.open(lost) is None


async def test_a_repeat_is_ignored_even_after_a_new_connection(redis):
    bus, sender, heard = RedisBus(redis.url(), 2, SECRET), Seals(SECRET, 1), []
    bus.on_message = lambda _, message: heard.append(message)
    await bus.open()
    async with Redis.from_url(redis.url()) as other:
        await other.publish(channel(2), first := sender.seal(2, [b"first"]))
        await until(lambda: heard)
        await other.client_kill_filter(_type="pubsub")
        await until(lambda: not bus.is_connected)
        await until(lambda: bus.is_connected)
        for data in first, sender.seal(2, [b"second"]):
            await other.publish(channel(2), data)
    await until(lambda: b"second" in heard)
    await bus.close()
    assert heard == [b"first", b"second"]


async def test_junk_on_a_channel_costs_one_warning_and_no_turn(cluster, caplog):
    a, b = await cluster.nodes(2)
    duel = await cluster.duel(a, b)
    async with Redis.from_url(cluster.redis.url()) as other:
        for junk in b"", b"junk" * 20, Seals(SECRET, b.id).seal(a.id, [b"guessed"]):
            await other.publish(channel(a.id), junk)
    await asyncio.gather(*(play(room, Move()) for room in duel))
    assert caplog.text.count("forged or repeated") == 1 and "was lost" not in caplog.text


async def test_each_database_has_a_secret_of_its_own(cluster, database):
    async with open_store(cluster.database) as one, open_store(database) as other:
        assert len(secret := await one.cluster_secret()) == 32
        assert secret != await other.cluster_secret()
