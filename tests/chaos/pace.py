"""Spreads every game over the whole run, and bunches the actions just before each fault."""

import asyncio

BURST_SECONDS = 0.15


class Pace:
    """The run's progress goes from 0 to 1 in steps, and each step releases a burst of actions."""

    def __init__(self, rng):
        self._rng = rng
        self._progress = 0
        self._stepped = asyncio.Event()

    def step_to(self, progress):
        self._progress = progress
        self._stepped.set()
        self._stepped = asyncio.Event()

    async def until(self, progress):
        while self._progress < progress:
            await self._stepped.wait()
        if progress and self._progress <= 1:  # there is no delay before the run or after it
            await asyncio.sleep(self._rng.uniform(0, BURST_SECONDS))
