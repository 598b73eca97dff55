import asyncio

import pytest

from fowlplay_server.net.errands import Errands


async def note(done, name, after=None):
    if after:
        await after
    done.append(name)


async def finish(errands):
    for _ in range(100):
        await asyncio.sleep(0)
    assert len(errands) == 0


async def test_an_errand_starts_at_once_and_the_next_waits_for_it():
    errands, done, gate = Errands(), [], asyncio.Future()

    errands.add(note(done, "first"))
    errands.add(note(done, "slow", gate))
    errands.add(note(done, "last", asyncio.sleep(0)))
    assert (done, len(errands)) == (["first"], 2)
    gate.set_result(None)

    await finish(errands)
    assert done == ["first", "slow", "last"]


async def test_errands_and_a_task_can_wait_for_the_same_future():
    one, other, done, gate = Errands(), Errands(), [], asyncio.Future()
    one.add(note(done, "one", gate))
    task = asyncio.create_task(note(done, "task", gate))
    await asyncio.sleep(0)
    other.add(note(done, "other", gate))

    gate.set_result(None)

    await task
    await finish(other)
    assert done == ["one", "task", "other"]


async def test_a_long_queue_gives_way_to_a_short_one():
    long, short, done, gate = Errands(), Errands(), [], asyncio.Future()
    for _ in range(100):
        long.add(note(done, "long", gate))
    short.add(note(done, "short", gate))

    gate.set_result(None)

    await finish(long)
    assert done.index("short") < 10


@pytest.mark.parametrize(
    "end", [asyncio.Future.cancel, lambda gate: gate.set_exception(KeyError())]
)
async def test_an_errand_that_fails_is_logged_and_does_not_block_the_rest(end, caplog):
    errands, done, gate = Errands(), [], asyncio.Future()
    errands.add(note(done, "failing", gate))
    errands.add(note(done, "closing"))

    end(gate)

    await finish(errands)
    assert done == ["closing"]
    assert "an errand failed" in caplog.text
