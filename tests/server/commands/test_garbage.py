import asyncio
import gc
import subprocess
import sys
from contextlib import closing, contextmanager, suppress

import msgpack
from websockets.frames import Frame, Opcode

from fowlplay_server.commands import startup
from fowlplay_server.limits import Limits
from fowlplay_server.net.listener import Listener
from fowlplay_server.net.trust import Trust
from tests.support.in_memory import Server, open_island, start_duel

SCRIPT = """
import asyncio, sys, weakref
from fowlplay_server.commands import garbage

class Cycle:
    def __init__(self):
        self.me = self

async def main():
    garbage._YOUNG_SECONDS, garbage._ROUNDS_TO_CHECK, garbage._ROUNDS_TO_TIDY = 0, 2, 3
    alive = 5000
    garbage.collect_on_a_timer(lambda: alive)

    async def is_collected(cycle):
        for _ in range(8):
            await asyncio.sleep(0)
        return cycle() is None

    first, second = Cycle(), Cycle()
    print("young", await is_collected(weakref.ref(Cycle())))
    first = weakref.ref(first)
    print("large", await is_collected(first))
    alive = 100
    print("small", await is_collected(first))
    alive, second = 501, weakref.ref(second)
    print("larger", await is_collected(second))
    leak = [object() for _ in range(sys.getallocatedblocks() + alive * garbage._BLOCKS_EACH)]
    print("leaking", await is_collected(second))
    alive, garbage._ROUNDS_TO_SKIP = 5001, 1000
    await is_collected(lambda: None)
    print("skipped", await is_collected(third := weakref.ref(Cycle())))
    alive = 100
    print("small again", await is_collected(third))

asyncio.run(main())
"""
UPGRADE = (
    b"GET / HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)


def test_old_cycles_are_collected_only_on_a_small_server_or_one_that_leaks():
    """In a process of its own, since it takes the collector over."""
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT], capture_output=True, text=True, check=True
    )

    expected = ["young True", "large False", "small True", "larger False", "leaking True"]
    assert done.stdout.splitlines() == [*expected, "skipped False", "small again True"]


@contextmanager
def no_cycles_left(*but_in):
    """Fails if the block leaves any of the server's or websockets' objects to the collector."""
    gc.freeze()  # so that only the block's own objects are examined
    gc.disable()
    try:
        yield
        gc.set_debug(gc.DEBUG_SAVEALL)
        gc.collect()
        kinds = {f"{type(each).__module__}.{type(each).__name__}" for each in gc.garbage}
    finally:
        gc.set_debug(0)
        gc.garbage.clear()
        gc.enable()
        gc.unfreeze()
    ours = {kind for kind in kinds if kind.startswith(("fowlplay", "websockets"))}
    assert {kind for kind in ours if kind.rpartition(".")[0] not in but_in} == set()


def test_rooms_and_sessions_leave_no_cycles(tmp_path):
    with closing(Server(tmp_path / "test.db")) as server, no_cycles_left():
        ann, bob, room = start_duel(server)
        ann.act(room, "move")
        ann.refused("join", room="NOSUCH")
        with server.failing_disk():
            ann.act(room, "resign")
        gc.collect(1)  # a refusal's traceback is a young cycle, which the server's timer frees
        assert bob.act(room, "resign")["type"] == "ok"
        open_island(ann)
        ann.ok("create", game="party")
        bob.ok("watch", room="ISLAND")
        server.clock.advance(16)  # into its walk
        ann.drop()
        bob.drop()
        del ann._requests, bob._requests  # as a real connection does when it ends
        server.clock.advance(2 * 86_400)
        assert list(server.manager.rooms) == ["ISLAND"]


async def test_connections_leave_no_cycles_however_they_end(tmp_path, monkeypatch):
    def frame(opcode, data):
        return Frame(opcode, data).serialize(mask=True)

    hello = msgpack.packb({"type": "hello", "id": 1, "protocol": 1, "name": "Ann"})
    greeted = UPGRADE + frame(Opcode.BINARY, hello)
    scripts = [
        *(greeted + end for end in (b"", frame(Opcode.CLOSE, b""), b"\xff" * 20)),
        greeted + frame(Opcode.PING, bytes(100)) * 30,
        UPGRADE.replace(b"13", b"12"),
        b"GET /metrics HTTP/1.1\r\nHost: localhost\r\n\r\n",
        b"nonsense\r\n\r\n",
        b"GET /" + b"a" * 20_000,
        b"",
    ]
    monkeypatch.setattr(startup, "collect_on_a_timer", lambda count_alive: None)
    async with startup.open_service(tmp_path, Limits(), "normal") as service:
        listener = Listener(service, Trust())
        port = await listener.open("127.0.0.1", 0)
        with no_cycles_left():
            for script in scripts:
                reader, writer = await asyncio.open_connection("127.0.0.1", port)
                writer.write(script)
                writer.write_eof()
                with suppress(ConnectionError):
                    await reader.read()
                writer.close()
            _, unfinished = await asyncio.open_connection("127.0.0.1", port)
            while not listener._arriving:
                await asyncio.sleep(0)
            await asyncio.sleep(0.01)
            await listener.shut_down()
            unfinished.close()
