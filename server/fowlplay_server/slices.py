"""Splits a long loop into slices, so that other tasks run in between."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from typing import TypeVar

T = TypeVar("T")

_SIZE = 250


async def in_slices(items: Iterable[T]) -> AsyncIterator[list[T]]:
    """Yields the items as they were at the start, one slice in each pass of the event loop."""
    copied = list(items)
    for start in range(0, len(copied), _SIZE):
        if start:
            await asyncio.sleep(0)
        yield copied[start : start + _SIZE]
