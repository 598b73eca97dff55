"""What keeps a slow link clear: compression, and a duel's updates going first."""

import json
import zlib

import msgpack
import pytest
from websockets.asyncio.client import connect
from websockets.extensions.permessage_deflate import ClientPerMessageDeflateFactory

from fowlplay_client import AddAnimal
from fowlplay_client import connect as connect_player
from fowlplay_server.clock import UNREAD_SECONDS
from fowlplay_server.net import frames
from tests.node.wire import BINARY, PING, PONG, Server, eventually, frame, request

pytestmark = pytest.mark.long

ANIMALS = 60


@pytest.fixture
def server(tmp_path, caplog):
    server = Server("asyncio-ws", tmp_path)
    with server.left_clean(caplog):
        yield server
    server.stop()


def animal(number):
    return {"kind": "add_animal", "name": f"Hen {number}", "row": 0, "col": 0, "moves": "RRRR"}


def read_until(peer, is_last):
    """Returns the messages and the pings up to a message. It answers none of the pings."""
    messages, pings = [], []
    while not (messages and is_last(messages[-1])):
        opcode, data = peer.frame()
        if opcode == BINARY:
            messages.append(msgpack.unpackb(data))
        elif opcode == PING:
            pings.append(data)
    return messages, pings


def ask(peer, type, **fields):
    peer.send(request(type, 1, **fields))
    reply = read_until(peer, lambda message: message["type"] in ("ok", "error"))[0][-1]
    assert reply["type"] == "ok", reply
    return reply


@pytest.fixture
def flooded(server):
    """Ann is in a duel with Bob, and has confirmed nothing of the island that he has filled."""
    ann, bob = server.peer().greet(), server.peer().greet()
    duel = ask(bob, "create", game="duel")["room"]
    island = ask(bob, "create", game="island", options={"cats": [[3, 5], [4, 1]]})["room"]
    ask(ann, "join", room=duel)
    first = ask(ann, "watch", room=island)["seq"] + 1
    for number in range(ANIMALS):
        ask(bob, "act", room=island, action=animal(number))
    ask(bob, "act", room=duel, ply=0, action={"kind": "move"})
    messages, pings = read_until(ann, lambda m: m["type"] == "update" and m["room"] == duel)
    return ann, island, messages, pings, list(range(first, first + ANIMALS))


def seqs(messages, room):
    return [m["seq"] for m in messages if m["type"] == "update" and m["room"] == room]


def test_a_duels_update_overtakes_another_rooms_which_all_come_later_in_order(flooded):
    ann, island, messages, pings, expected = flooded
    assert sum(len(msgpack.packb(each)) for each in messages) < 12_000

    ann.send(frame(PONG, pings[-1]))
    while expected[-1] not in seqs(messages, island):
        opcode, data = ann.frame()
        if opcode == PING:
            ann.send(frame(PONG, data))
        else:
            messages.append(msgpack.unpackb(data))
    assert seqs(messages, island) == expected


@pytest.mark.parametrize("type", ["watch", "leave"])
def test_a_snapshot_or_a_farewell_never_overtakes_its_rooms_updates(flooded, type):
    ann, island, messages, _, expected = flooded

    ann.send(request(type, 1, room=island))
    messages += read_until(ann, lambda message: message["type"] == "ok")[0]

    assert seqs(messages, island) == expected


def test_the_time_that_a_turn_spends_behind_other_rooms_is_given_back(server, flooded):
    ann, _, _, pings, _ = flooded
    clock = server.service.manager.clock
    later = clock.now() + 0.3
    clock.now = lambda: later

    ann.send(frame(PONG, pings[-1]))

    sockets = server.listener._connections
    eventually(lambda: max(each.lag() for each in sockets) >= 0.3 + UNREAD_SECONDS)


def test_a_state_that_has_hardly_changed_takes_few_bytes_and_reads_back_whole():
    rows = [{"name": zlib.crc32(bytes(number)), "points": 0} for number in range(900)]
    reader, previous, sizes = zlib.decompressobj(-15), b"", []
    for row in rows[:3]:
        row["points"] += 1
        sent, previous = frames.compressed(msgpack.packb(rows), True, previous)
        payload = sent[4 if sent[1] == 126 else 2 :]
        assert json.loads(reader.decompress(payload + b"\0\0\xff\xff")) == rows
        sizes.append(len(sent))

    assert sizes[0] > 5000 and max(sizes[1:]) < 500


@pytest.mark.parametrize(
    "offer", [{}, {"server_no_context_takeover": True}, {"server_max_window_bits": 9}]
)
async def test_whatever_compression_a_client_asks_for_it_reads_every_update(server, offer):
    extensions = [ClientPerMessageDeflateFactory(**offer)]
    async with (
        connect_player(server.url, "Ann") as ann,
        connect(server.url, extensions=extensions, proxy=None) as socket,
    ):
        islands = [await ann.create_island(cats=[[3, 5], [4, 1]]) for _ in range(2)]

        async def ask(type, **fields):
            await socket.send(msgpack.packb({"type": type, "id": 1, **fields}))
            return await hear("ok")

        async def hear(type):
            while (message := msgpack.unpackb(await socket.recv()))["type"] != type:
                pass
            return message

        await ask("hello", protocol=1, name="Bob")
        for island in islands:
            await ask("watch", room=island.code)
        for number in range(ANIMALS):
            for island in islands:
                await island.act(AddAnimal(f"Hen {number}", 0, 0, "RRRR"))
                names = [each["name"] for each in (await hear("update"))["state"]["animals"]]
                assert names == [f"Hen {each}" for each in range(number + 1)]
            if number % 7 == 0:  # a long reply comes between two updates
                assert (await ask("info"))["breeds"]
