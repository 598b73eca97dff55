"""Tells a player who is in no room, and so gets no news, when the link breaks and mends."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from fowlplay_client import Client

_POLL_SECONDS = 0.1


@contextmanager
def watching_link(client: Client, tell: Callable[[bool], object]) -> Iterator[None]:
    """Calls `tell` with `client.connected` whenever that has changed."""

    async def watch() -> None:
        told = True
        while True:
            if client.connected != told:
                tell(told := client.connected)
            await asyncio.sleep(_POLL_SECONDS)

    task = asyncio.create_task(watch())
    try:
        yield
    finally:
        task.cancel()
