"""A device code works on every node, and on only one of them."""

import asyncio

import pytest

from fowlplay_client import Move, Refusal, connect
from fowlplay_server.commands import admin
from tests.faults.rig import play

pytestmark = pytest.mark.long


async def test_a_code_from_one_node_is_used_once_on_any(cluster):
    a, b = await cluster.nodes(2)
    ann, bob = await cluster.client(a, "Ann"), await cluster.client(b, "Bob")
    room, other = await ann.create_duel(seat=1), await bob.create_duel()
    await bob.join(room.code)

    def use(node, code):
        return cluster.enter_async_context(connect(node.url, "", code=code))

    code = await ann.device_code()
    raced = await asyncio.gather(*(use(node, code) for node in (a, b) * 3), return_exceptions=True)
    (phone,) = (each for each in raced if not isinstance(each, Refusal))
    assert (await cluster.client(b, token=phone.token)).player == ann.player

    seat = await use(
        b, await (await cluster.client(b, token=ann.token)).device_code(room.code, "Bob")
    )
    await play(await seat.join(room.code), Move())
    with pytest.raises(Refusal, match="seat in one room"):
        await seat.join(other.code)

    report = await admin.code(cluster.database, "Bob", False, None)
    assert (await use(a, report.text.split()[-1])).player == bob.player
