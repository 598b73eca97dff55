"""Keeps the suite's echo server working, since the suite itself is seldom run."""

import asyncio

from websockets.asyncio.client import connect

from tests.autobahn.__main__ import Opening


async def test_it_echoes_bytes_and_text():
    async with await asyncio.get_running_loop().create_server(Opening, "127.0.0.1", 0) as server:
        url = f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        async with connect(url, proxy=None) as client, asyncio.timeout(10):
            for message in (b"egg", "œuf"):
                await client.send(message)
                assert await client.recv() == message
