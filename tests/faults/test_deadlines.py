"""Deadlines fall when players do nothing, and never because the server was not there."""

import asyncio
import time
from signal import SIGCONT, SIGKILL, SIGSTOP

import pytest

from fowlplay_client import AddAnimal, Move, Start, connect
from fowlplay_protocol.duel import Claim, Result
from tests.faults.rig import play, side_by_side, start_duel, until

pytestmark = pytest.mark.long


async def test_every_room_ends_by_itself_and_no_outage_is_charged(rig):
    await side_by_side(
        an_outage_longer_than_the_clock_costs_nothing(rig, clock=3, outage=3.2),
        a_frozen_server_charges_nobody(rig, clock=4, frozen=4.2),
        an_island_and_the_computer_carry_on_with_nobody_there(rig),
        a_player_who_stays_away_loses_after_the_countdown(rig, away_seconds=2),
        every_phase_ends_and_leaves_memory(rig),
    )


async def an_outage_longer_than_the_clock_costs_nothing(rig, clock, outage):
    server = await rig.server()
    async with connect(server.url, "Ann") as ann, connect(server.url, "Bob") as bob:
        code = (await start_duel(ann, bob, clock={"initial": clock}))[0].code
        await server.stop(SIGKILL)
    await asyncio.sleep(outage)
    await server.start()

    early = await (await rig.client(server, token=bob.token)).join(code)
    await asyncio.sleep(clock + 0.2)  # Ann is to move, and is slower to return than her clock
    assert early.clock_ms(0) == early.state.clocks[0] > 0
    assert early.away_ms(0) > 0

    late = await (await rig.client(server, token=ann.token)).join(code)
    assert late.state.clocks == pytest.approx([clock * 1000] * 2, abs=500)
    await late.act(Move())
    await play(early, Move())


async def a_frozen_server_charges_nobody(rig, clock, frozen):
    server = await rig.server()
    ann, bob = await rig.duel(server, clock={"initial": clock})

    server.process.popen.send_signal(SIGSTOP)
    await asyncio.sleep(frozen)
    server.process.popen.send_signal(SIGCONT)

    await ann.act(Move())
    await play(bob, Move())
    assert bob.state.phase == "playing"


async def an_island_and_the_computer_carry_on_with_nobody_there(rig):
    server = await rig.server(tamper="endless_thinking")
    async with connect(server.url, "Ann") as ann:
        duel = await ann.create_duel(opponent="computer", level="easy", seat=1)
        island = await ann.create_island(steps=64, tick_ms=20, cats=[[3, 5], [4, 1]])
        await island.act(AddAnimal("Duck", 0, 0, "RL" * 32))
        await island.act(Start())
        await until(lambda: island.state.step)
        await server.stop(SIGKILL)
    assert server.stored("SELECT status FROM rooms") == [("running",)] * 2

    await server.start()

    await until(lambda: not server.stored("SELECT 1 FROM rooms WHERE status = 'running'"))
    judge = await rig.client(server)
    assert [update.state.ply for update in await judge.history(duel.code)] == [0, 1]
    steps = [update.state.step for update in await judge.history(island.code, after=3)]
    assert steps == list(range(1, 65))


async def a_player_who_stays_away_loses_after_the_countdown(rig, away_seconds):
    server = await rig.server("--away-seconds", away_seconds)
    relay = await server.relay()
    ann, bob = await rig.duel(server, relay)

    began = time.monotonic()
    relay.refuse()
    relay.cut()
    (away,) = await until(lambda: ann.presence.away)
    await asyncio.sleep(away.claim_ms / 1000 + 0.2)
    await ann.act(Claim())
    assert time.monotonic() - began >= away_seconds

    relay.restore()
    await until(lambda: bob.state.result)
    assert ann.state.result == bob.state.result == Result(0, "abandoned")


async def every_phase_ends_and_leaves_memory(rig):
    deadlines = ("waiting", "deserted", "idle")
    flags = [f"--{deadline}-seconds=3" for deadline in deadlines]
    server = await rig.server(*flags, tamper="raising_rules")
    ann, bob = await rig.client(server, "Ann"), await rig.client(server, "Bob")
    async with connect(server.url, "Cy") as cy, connect(server.url, "Di") as di:
        deserted, _ = await start_duel(cy, di)
        put_down = await cy.create_duel(opponent="computer")
    walking, raising = [
        await ann.create_island(size=size, tick_ms=0, cats=[[3, 5], [4, 1]]) for size in (9, 10)
    ]
    for island in (walking, raising):
        await island.act(AddAnimal("Duck", 0, 0, "UUUU"))
        await island.act(Start())
    endings = [
        (walking, "finished"),
        (raising, "server_error"),
        (deserted, "deserted"),
        (await ann.create_island(), "expired"),
        (await ann.create_duel(), "expired"),
        ((await start_duel(ann, bob, clock=None))[0], "idle"),
        ((await start_duel(ann, bob, clock={"initial": 1}))[0], "timeout"),
        (await ann.create_duel(opponent="computer", clock={"initial": 1}), "timeout"),
    ]

    assert await server.metric("fowlplay_rooms{")
    await until(lambda: not server.stored("SELECT 1 FROM rooms WHERE status = 'running'"))
    for client in (ann, bob):  # a finished room stays for as long as it is followed
        await client._connection.close()
    while await server.metric("fowlplay_rooms{"):
        await asyncio.sleep(0.1)

    ann = await rig.client(server, token=ann.token)
    for room, reason in endings:
        assert (await ann.history(room.code))[-1].events[-1].reason == reason
    assert (await ann.peek(put_down.code)).phase == "playing"  # on disk, for another day
