"""Drives the screens as a player does: by keys and clicks, reading only what is shown."""

import asyncio
import time
from contextlib import asynccontextmanager

from rich.cells import cell_len
from textual import _wait
from textual.events import Paste

from fowlplay_client.app.application import FowlplayApp
from tests.support.processes import PATIENCE

# The pilot sleeps at least twice this long after each key. We wait for what is shown instead.
_wait.SLEEP_GRANULARITY = 0.002

HOSTILE_NAMES = ["[/", "[@click=app.quit]x", "鶏" * 24]


class Player:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def lines(self):
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    @property
    def screen(self):
        return "\n".join(self.lines)

    async def until(self, holds):
        deadline = time.monotonic() + PATIENCE
        while not holds():
            assert time.monotonic() < deadline and not self.app._exception, self.screen
            await asyncio.sleep(0.01)

    async def sees(self, *texts):
        await self.until(lambda: all(map(self.screen.__contains__, texts)))

    async def press(self, *keys):
        await self.pilot.press(*keys)

    async def paste(self, text):
        self.app.post_message(Paste(text))
        await self.pilot.pause()

    async def click(self, text):
        await self.sees(text)
        y, line = [(y, line) for y, line in enumerate(self.lines) if text in line][-1]
        await self.pilot.click(offset=(cell_len(line[: line.index(text)]), y))


@asynccontextmanager
async def playing(launcher, opened=None, size=(80, 24), **options):
    app = FowlplayApp(launcher, opened, **options)
    try:
        async with app.run_test(size=size) as pilot:
            yield Player(pilot)
    finally:
        await app.close_rooms(by_choice=True)
