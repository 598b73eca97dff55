"""The link goes silent, which only a time-out can find, or stays down."""

import asyncio
import time
from itertools import pairwise

import pytest

from fowlplay_client import Fire, Move
from tests.faults.rig import play, side_by_side, until

pytestmark = pytest.mark.long

NOTICED_WITHIN = 10  # seconds: the promise itself, so the one time that is asserted


async def test_a_silent_link_is_noticed_and_a_silent_player_is_left_in_peace(rig):
    server, patient = await asyncio.gather(
        rig.server("--away-seconds", 2, "--hello-seconds", 5, tamper="quick_pings"), rig.server()
    )

    await side_by_side(
        the_old_socket_does_not_take_the_new_one_with_it(rig, server, away_seconds=2),
        a_player_left_at_a_prompt_stays_connected(rig, server, seconds=8),
        the_library_notices_and_returns_with_its_action(rig, patient),
        no_flag_falls_while_the_servers_network_is_silent(rig, patient),
        plain_mode_says_reconnecting_and_quits_with_an_action_on_its_way(rig, patient),
        the_screen_says_reconnecting_and_quits(rig, patient),
        pauses_grow_and_differ_even_if_the_server_accepts_and_then_drops(rig, patient),
    )


async def the_old_socket_does_not_take_the_new_one_with_it(rig, server, away_seconds):
    relay = await server.relay()
    ann, bob = await rig.duel(relay, server)
    (old,) = relay.links

    relay.cut_clients()
    await until(lambda: not ann.connected)
    await ann.act(Move())
    while old in relay.links:  # until the server itself gives it up
        await asyncio.sleep(0.1)
    await asyncio.sleep(away_seconds + 0.5)

    assert (bob.state.phase, bob.presence.away, len(relay.arrivals)) == ("playing", (), 2)
    await play(bob, Move())
    await play(ann, Move())


async def a_player_left_at_a_prompt_stays_connected(rig, server, seconds):
    relay = await server.relay()
    ann, bob = await rig.terminal_duel(relay, server)
    links = len(relay.arrivals)

    await asyncio.sleep(seconds)

    ann.type("move")
    await play(bob, Fire())
    assert len(relay.arrivals) == links


async def the_library_notices_and_returns_with_its_action(rig, server):
    relay = await server.relay()
    ann, bob = await rig.duel(relay, server)

    relay.stall()
    began, moving = time.monotonic(), asyncio.create_task(ann.act(Move()))
    await until(lambda: not ann.connected)
    assert time.monotonic() - began < NOTICED_WITHIN
    relay.restore()  # the action now arrives on the old link, and again on the new one
    await moving

    await play(bob, Fire())
    assert (bob.state.ply, bob.state.chickens[0].col) == (2, 2)


async def no_flag_falls_while_the_servers_network_is_silent(rig, server):
    relay = await server.relay()
    ann, bob = await rig.duel(relay, clock={"initial": 3})

    relay.stall()
    await until(lambda: not (ann.connected or bob.connected))  # long after the three seconds
    relay.restore()

    await play(ann, Move())
    assert ann.state.phase == "playing"


async def plain_mode_says_reconnecting_and_quits_with_an_action_on_its_way(rig, server):
    relay = await server.relay()
    ann, _ = await rig.terminal_duel(relay, server)

    relay.stall()
    began = time.monotonic()
    ann.type("move")
    await ann.sees("Reconnecting")
    assert time.monotonic() - began < NOTICED_WITHIN

    ann.type("quit")
    assert await ann.exit_status() == 0
    assert "To go back to it" in ann.text


async def the_screen_says_reconnecting_and_quits(rig, server):
    relay = await server.relay()
    screen, _ = await rig.screen_duel(relay, server)
    async with screen as ann:
        await ann.sees("YOUR TURN")

        relay.stall()
        began = time.monotonic()
        await ann.press("right")
        await ann.sees("RECONNECTING")
        assert time.monotonic() - began < NOTICED_WITHIN

        await ann.press("ctrl+c")
        await ann.until(lambda: ann.app.return_code == 0)


async def pauses_grow_and_differ_even_if_the_server_accepts_and_then_drops(rig, server):
    fourth_pauses = []

    async def come_back(accepted):
        relay = await server.relay()
        duel = await (await rig.client(relay)).create_duel()
        if not accepted:
            relay.refuse()
        for tries in range(1, 5):
            relay.cut()
            await until(lambda: not duel.connected)
            await until(lambda tries=tries: len(relay.arrivals) > tries)
            await until(lambda: duel.connected or not accepted)
        pauses = [after - before for before, after in pairwise(relay.arrivals)]
        assert all(pause >= 0.06 * 2**tries for tries, pause in enumerate(pauses))
        fourth_pauses.append(pauses[3])

    await side_by_side(*(come_back(accepted) for accepted in [True, False] * 6))

    assert max(fourth_pauses) - min(fourth_pauses) > 0.2  # of a possible 1.1 s
