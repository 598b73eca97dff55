"""When to look for reference cycles.

Python goes by objects made minus objects freed. A turn frees as many as it makes, so that count
stays low while every room fills with young objects, which are then all looked at in one long pause.
"""

import asyncio
import gc
from collections.abc import Callable
from typing import NamedTuple

_YOUNG_SECONDS = 0.1
_FEWEST_GONE = 1000
_MOST_ROUNDS = 36_000  # an hour, for cycles that nobody has thought of


class Census(NamedTuple):
    """Of rooms and connections, which are what leaves old cycles behind."""

    alive: int
    gone: int  # since the start


def collect_by_the_clock(census: Callable[[], Census]) -> None:
    """A full collection stops a large server for a while, so it waits for much to have gone."""

    def collect(gone_before: int, rounds: int) -> None:
        alive, gone = census()
        if gone - gone_before >= max(alive, _FEWEST_GONE) or rounds >= _MOST_ROUNDS:
            gc.collect()
            gone_before, rounds = gone, 0
        else:
            gc.collect(1)
        asyncio.get_running_loop().call_later(_YOUNG_SECONDS, collect, gone_before, rounds + 1)

    gc.collect()
    gc.freeze()  # modules and tables, which never go
    gc.disable()
    collect(0, 0)
