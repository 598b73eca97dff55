"""Runs Python's cycle collector on a timer, in place of its automatic schedule.

Python collects when objects made minus objects freed passes a threshold. A turn frees as many as it
makes, so that count stays low while every room fills with young objects, which are then all
examined in one long pause.

A full collection pauses a large server for longer still. Rooms and connections are freed without
one, so a large server gets one only if it holds far more memory than they account for.

Even the young objects take a tenth of a full core to examine, and there is seldom any garbage among
them. So after a round that finds none, a very large server skips the next few.
"""

import asyncio
import gc
import sys
from collections.abc import Callable
from itertools import count

_YOUNG_SECONDS = 0.1
_ROUNDS_TO_CHECK = 100  # counting the blocks of memory is not free
_ROUNDS_TO_TIDY = 36_000  # a small server gets a full collection every hour
_SMALL = 500  # rooms and connections
_VERY_LARGE = 5_000
_ROUNDS_TO_SKIP = 20
_BLOCKS_EACH = 400  # a few times what a duel or a connection takes


def collect_on_a_timer(count_alive: Callable[[], int]) -> None:
    """Starts the timer. `count_alive` returns the number of rooms and connections."""
    gc.collect()
    gc.disable()
    loop, rounds, baseline = asyncio.get_running_loop(), count(1), sys.getallocatedblocks()
    skip_until = 0

    def has_leaked() -> bool:
        nonlocal baseline
        blocks = sys.getallocatedblocks()
        baseline = min(baseline, blocks)
        return blocks > 1.5 * baseline + _BLOCKS_EACH * count_alive()

    def collect() -> None:
        nonlocal baseline, skip_until
        number = next(rounds)
        is_cheap_and_due = number % _ROUNDS_TO_TIDY == 0 and count_alive() <= _SMALL
        if is_cheap_and_due or (number % _ROUNDS_TO_CHECK == 0 and has_leaked()):
            gc.unfreeze()
            gc.collect()
            baseline = sys.getallocatedblocks()
        elif number <= skip_until:
            gc.freeze()  # which makes the young objects old without examining them
        elif gc.collect(1) == 0 and count_alive() > _VERY_LARGE:
            skip_until = number + _ROUNDS_TO_SKIP
        loop.call_later(_YOUNG_SECONDS, collect)

    collect()
