"""A duel with a breed from a file moves between nodes, which share no files."""

import asyncio

import pytest

from fowlplay_client import Move
from tests.cluster.rig import eventually
from tests.faults.rig import until
from tests.support.own_breeds import write_breed  # noqa: F401

pytestmark = pytest.mark.long


async def test_a_node_takes_a_duel_over_without_the_file(cluster, write_breed, monkeypatch):  # noqa: F811
    monkeypatch.setenv("FOWLPLAY_BREEDS", str(path := write_breed()))
    first, second = await cluster.process(), await cluster.node()
    path.unlink()
    ann, bob = await cluster.client(first, "Ann"), await cluster.client(second, "Bob")
    code = (await ann.create_duel("ninja")).code
    await bob.join(code)

    first.process.popen.kill()
    await until(lambda: code in second.manager.rooms)

    room = await (await cluster.client(second, token=ann.token)).join(code)
    assert await room.act(Move())
    assert (room.state.chickens[0].max_hp, room.state.chickens[0].col) == (4, 2)


async def test_a_match_is_opened_by_the_node_that_has_the_file(cluster, write_breed, monkeypatch):  # noqa: F811
    monkeypatch.setenv("FOWLPLAY_BREEDS", str(write_breed()))
    has, lacks = await cluster.process(), await cluster.node()
    ann, bob = await cluster.client(has, "Ann"), await cluster.client(lacks, "Bob")
    waiting = asyncio.create_task(ann.quick_match("ninja"))
    await eventually(lambda: cluster.query("SELECT 1 FROM seekers"))
    assert (await bob.quick_match()).code == (await waiting).code
