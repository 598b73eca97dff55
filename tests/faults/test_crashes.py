"""The server's process ends, and comes back."""

import asyncio
import json
import os
from signal import SIGKILL, SIGTERM

import pytest
from websockets.exceptions import ConnectionClosedOK

from fowlplay_client import Fire, Invite, Move, Refusal, Turn, connect
from fowlplay_protocol.duel import Result
from fowlplay_protocol.events import Ended
from tests.faults.rig import JOIN_LINE, play, side_by_side, until
from tests.support.processes import FOWLPLAY

pytestmark = pytest.mark.long

# Seat 0 walks to (9,7) and lands ten shots on seat 1, who stays in its corner.
HUNTER = [*[Move()] * 5, Turn("left"), Move(), Turn("down"), *[Move()] * 5, Turn("right")]
HUNTER += [Fire()] * 10
SITTER = [Turn("down"), *[Fire()] * (len(HUNTER) - 2)]


async def test_sigkill_amid_fast_duels_and_after_a_winning_shot_loses_and_repeats_nothing(rig):
    server = await rig.server()
    relay = await server.relay()
    duels = [await rig.duel(relay) for _ in range(8)]
    seen = {room: [] for duel in duels for room in duel}
    acknowledged = []
    killing_time = asyncio.Event()

    async def follow(room, script):
        actions = iter(script)
        async for update in room.updates():
            seen[room].append(update)
            if room.my_turn:
                acknowledged.append((room.code, await room.act(next(actions))))
                if len(acknowledged) == 100 or room.state.result:
                    killing_time.set()

    async def kill_twice():
        for _ in range(2):
            await killing_time.wait()
            promised = set(acknowledged)
            await server.stop(SIGKILL)
            assert promised <= {(c, seq) for c, seqs in server.logged().items() for seq in seqs}
            killing_time.clear()
            await server.start()

    players = [follow(*pair) for duel in duels for pair in zip(duel, (HUNTER, SITTER), strict=True)]
    await side_by_side(kill_twice(), *players)

    judge = await rig.client(server, "Judge")
    assert len(set(acknowledged)) == len(duels) * len(HUNTER + SITTER)
    for room, updates in seen.items():
        history = await judge.history(room.code)
        assert updates[1:] == history[updates[0].seq :]
        assert (room.state.ply, room.state.result) == (len(HUNTER + SITTER), Result(0, "knockout"))
        assert sum(isinstance(e, Ended) for update in history for e in update.events) == 1


async def test_sigterm_tells_the_clients_exits_cleanly_and_ends_no_game(rig):
    server = await rig.server(program=FOWLPLAY)
    ann, bob = await rig.duel(await server.relay())
    listener = await rig.wire(server, "Cy")
    await ann.act(Move())

    assert await server.stop(SIGTERM) == 0

    assert (await listener.hear())["kind"] == "shutdown"
    with pytest.raises(ConnectionClosedOK):
        await listener.hear()
    assert "ERROR" not in server.process.stderr
    await server.start()
    await play(bob, Move())
    assert (bob.state.ply, bob.state.phase) == (2, "playing")


async def test_a_server_with_a_new_data_folder_gets_one_message_and_a_fresh_start(rig):
    server = await rig.server()
    relay = await server.relay()
    ann, bob = await rig.terminal_duel(relay, relay)

    await server.stop(SIGKILL)
    server.data = rig.new_folder()
    await server.start()

    await ann.sees("The server no longer knows you. It is back with new data and that game is gone")
    assert await ann.exit_status() != 0
    with pytest.raises(Refusal, match="that game is gone"):
        async for _ in bob.updates():
            pass
    tries = len(relay.arrivals)
    with pytest.raises(Refusal, match="that game is gone"):
        await bob.act(Move())
    assert len(relay.arrivals) == tries

    again = await rig.terminal("--server", relay.url, home=ann.home)
    await again.sees("quit")
    again.type("play", "easy", "classic", "plain")
    await again.sees("no longer knows you, so you start afresh")
    await again.sees("Your turn")
    assert "resume" not in again.text and "Traceback" not in ann.text


def kill_own_server(home):
    """The one that this test's client started, by the id in its private folder."""
    os.kill(json.loads((home / "local/address.json").read_text())["pid"], SIGKILL)


async def test_this_machines_server_is_started_again_and_a_friend_gets_back_in(rig, home):
    ann = await rig.terminal("host", "--port", 0, "--name", "Ann", home=home)
    invite = Invite.parse((await ann.sees(JOIN_LINE))[1])
    alone = await rig.terminal("play", "--level", "easy", "--name", "Al", home=home)
    await alone.sees("Your turn")
    async with connect(invite.server, "Bob") as friend:
        bob = await friend.join(invite.code)
        for player in (ann, alone):
            player.type("move")
            await player.sees("moves to 0,2")

        kill_own_server(home)

        await ann.sees("Reconnecting")
        await until(lambda: not bob.connected)
        await until(lambda: bob.connected)
        await bob.act(Fire())
        for player in (ann, alone):
            await player.sees("Your turn")
            player.type("move")
            await player.sees("moves to 0,4")
