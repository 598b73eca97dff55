"""Runs Python's cycle collector on a timer, in place of its automatic schedule.

Python collects when objects made minus objects freed passes a threshold. A turn frees as many as it
makes, so that count stays low while every room fills with young objects, which are then all
examined in one long pause.
"""

import asyncio
import gc
from collections.abc import Callable
from typing import NamedTuple

_YOUNG_SECONDS = 0.1
_FEWEST_GONE = 1000
_MOST_ROUNDS = 36_000  # a full collection every hour, in case of other cycles


class Counts(NamedTuple):
    """Counts of rooms and connections, which are the objects that leave old cycles behind."""

    alive: int
    gone: int  # since the start


def collect_on_a_timer(counts: Callable[[], Counts]) -> None:
    """Starts the timer. It collects young objects often, and all objects rarely.

    A full collection pauses a large server, so it waits until many rooms and connections have gone.
    """

    def collect(gone_before: int, rounds: int) -> None:
        alive, gone = counts()
        if gone - gone_before >= max(alive, _FEWEST_GONE) or rounds >= _MOST_ROUNDS:
            gc.collect()
            gone_before, rounds = gone, 0
        else:
            gc.collect(1)
        asyncio.get_running_loop().call_later(_YOUNG_SECONDS, collect, gone_before, rounds + 1)

    gc.collect()
    gc.freeze()  # modules and tables are never freed, so they need not be examined
    gc.disable()
    collect(0, 0)
