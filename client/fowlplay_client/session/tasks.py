"""Helpers for work that runs beside the event loop's main task."""

import asyncio
import threading
from collections.abc import Callable, Coroutine, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Any, TypeVar

from fowlplay_client import Client

T = TypeVar("T")


def in_background(work: Callable[[], T]) -> asyncio.Future[T]:
    """Like `asyncio.to_thread`, but work that never returns does not keep Ctrl-C from quitting."""
    future: Future[T] = Future()

    def run() -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(work())
            except Exception as error:
                future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return asyncio.wrap_future(future)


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


async def first_of(*work: Coroutine[Any, Any, T]) -> T:
    """Runs coroutines until one ends, cancels the rest, and returns or raises as that one did."""
    tasks = [asyncio.create_task(each) for each in work]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
    results = [task.result() for task in tasks if task in done]
    return results[0]
