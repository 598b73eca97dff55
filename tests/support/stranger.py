"""Another server at a player's usual address, which keeps all that it is sent."""

import asyncio
import json
from contextlib import asynccontextmanager, suppress
from types import SimpleNamespace

import msgpack
from websockets.asyncio.client import connect
from websockets.asyncio.server import serve
from websockets.exceptions import ConnectionClosed

BLUFF = {"type": "ok", "nonce": "ab" * 16, "proof": "cd" * 32, "player": "", "name": "Ann"}


@asynccontextmanager
async def stranger(answer=BLUFF, passes_to=None):
    """Gives every request the same answer, or passes everything on to the server at a URL."""
    heard = []

    def note(data):
        heard.append(json.loads(data) if isinstance(data, str) else msgpack.unpackb(data))
        return data

    async def bluff(socket):
        encode = json.dumps if socket.subprotocol else msgpack.packb
        with suppress(ConnectionClosed):
            async for data in socket:
                note(data)
                await socket.send(encode(answer | {"id": heard[-1]["id"]}))

    async def carry(source, sink):
        with suppress(ConnectionClosed):
            async for data in source:
                await sink.send(note(data))
        await sink.close()

    async def pass_on(socket):
        speaks = [socket.subprotocol] if socket.subprotocol else None
        async with connect(passes_to, proxy=None, subprotocols=speaks) as real:
            await asyncio.gather(carry(socket, real), carry(real, socket))

    async with serve(
        pass_on if passes_to else bluff,
        "127.0.0.1",
        0,
        select_subprotocol=lambda _, offered: next(iter(offered), None),
    ) as listener:
        port = listener.sockets[0].getsockname()[1]
        yield SimpleNamespace(port=port, url=f"ws://127.0.0.1:{port}", heard=heard)


def kinds(messages):
    return {message["type"] for message in messages}
