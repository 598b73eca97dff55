"""One bad client, room or disk, and everybody else."""

import resource
from signal import SIGKILL

import msgpack
import pytest
from websockets.exceptions import ConnectionClosedError
from websockets.frames import CloseCode

from fowlplay_client import AddAnimal, Fire, Move, Refusal, Start, Turn
from tests.faults.rig import play, start_duel, until
from tests.support.relay import DOWN

pytestmark = pytest.mark.long


async def play_a_round(first, second):
    await play(first, Fire())
    await play(second, Fire())


async def test_only_the_sender_of_a_bad_message_gets_an_error(rig, server):
    relay = await rig.relay(server.port)
    ann, bob = await rig.duel(relay)
    sender = await rig.wire(server, "Eve")
    await sender.ask("watch", room=ann.code)
    act = {"type": "act", "id": 1, "room": ann.code, "ply": 0, "action": {"kind": "move"}}
    mistyped = [
        {"ply": True},
        {"ply": "0"},
        {"ply": 0.5},
        {"room": 7},
        {"action": []},
        {"type": {}},
    ]
    frames = [b"", b"\xc1", b"\x91" * 5000, msgpack.packb(act)[:-3], "hello", msgpack.packb([act])]

    for frame in frames + [msgpack.packb(act | fields) for fields in mistyped]:
        assert (await sender.reply_to(frame))["code"] == "bad_message", frame
    await play_a_round(ann, bob)
    with pytest.raises(ConnectionClosedError) as closed:
        await sender.reply_to(bytes(20_000))
    await play_a_round(ann, bob)

    assert closed.value.rcvd.code == CloseCode.MESSAGE_TOO_BIG
    assert len(relay.arrivals) == 2


async def test_people_play_on_for_as_long_as_the_computer_thinks(rig):
    server = await rig.server(tamper="endless_thinking")
    cy = await rig.client(server, "Cy")
    hard = [await cy.create_duel(opponent="computer", level="hard", seat=1) for _ in range(3)]
    await until((server.data / "thinking").exists)

    ann, bob = await rig.duel(server)
    for _ in range(5):
        await play_a_round(ann, bob)

    assert not any(duel.my_turn for duel in hard)
    (server.data / "answer").touch()
    await until(lambda: all(duel.my_turn for duel in hard))


async def test_a_spectator_who_stops_reading_is_dropped_and_can_return(rig):
    server = await rig.server("--buffered-bytes", 50_000, tamper="small_buffers")
    relay = await server.relay(buffer=4096)
    host = await rig.client(server)
    island = await host.create_island(tick_ms=0, cats=[[3, 5], [4, 1]])
    deaf = await (await rig.client(relay, "Deaf")).watch(island.code)
    keen = await (await rig.client(server, "Keen")).watch(island.code)

    relay.stall(DOWN)
    for number in range(100):  # some 300 kB of updates
        await island.act(AddAnimal(f"Hen {number}", 0, 0, "RLRL"))
    await until(lambda: keen.seq == island.seq)

    assert await server.metric("fowlplay_dropped_total") == 1
    assert await server.metric('fowlplay_dropped_total{limit="buffered_bytes"}') == 1
    assert await server.metric("fowlplay_connections") == 2  # so nothing more is held for it
    relay.cut()
    relay.restore()
    await until(lambda: deaf.seq == island.seq)
    await island.act(Start())
    assert [update async for update in deaf.updates()][1:] == await host.history(island.code, 1)


async def test_rules_that_raise_hurt_only_their_own_room(rig):
    server = await rig.server(tamper="raising_rules")
    ann, bob = await rig.client(server, "Ann"), await rig.client(server, "Bob")
    faulty, sound = await start_duel(ann, bob), await start_duel(ann, bob)

    with pytest.raises(Refusal) as refused:
        await faulty[0].act(Turn("left"))

    assert refused.value.code == "internal"
    for duel in (sound, faulty):
        await play_a_round(*duel)
    assert faulty[1].state.chickens[0].facing == "right"
    await until(lambda: "a planted fault" in server.process.stderr)


async def test_a_full_disk_refuses_what_it_cannot_store_and_play_goes_on_once_there_is_room(rig):
    server = await rig.server()
    relay = await server.relay()
    ann, bob = await rig.duel(relay)
    _, most = unlimited = resource.prlimit(server.pid, resource.RLIMIT_FSIZE)
    # The space runs out in the middle of some commit.
    space = (server.data / "fowlplay.db-wal").stat().st_size + 50_000
    resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (space, most))

    with pytest.raises(Refusal) as refused:
        for _ in range(20):
            await play_a_round(ann, bob)

    assert refused.value.code == "unavailable"
    relay.cut()  # players can still get back to their seats
    await until(lambda: not (ann.connected or bob.connected))
    await until(lambda: ann.connected and bob.connected)
    assert server.logged()[ann.code][-1] == ann.seq == bob.seq

    resource.prlimit(server.pid, resource.RLIMIT_FSIZE, unlimited)
    seq = await (ann if ann.my_turn else bob).act(Move())
    await server.stop(SIGKILL)
    assert server.stored("PRAGMA integrity_check") == [("ok",)]
    assert server.logged() == {ann.code: list(range(1, seq + 1))}
