"""Times the start page, the ladder and a puzzle in the browser, for a new player and an old one."""

import asyncio
import json
import shutil
import signal
import sqlite3
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import median

from fowlplay_client import Move, Resign
from fowlplay_server.duel import puzzles
from fowlplay_server.duel.setup import day_of
from tests.web.browsers import WebRig

DUELS, PUT_DOWN, PUZZLES_LEFT, DAYS, RUNS = 3000, 20, 500, 1000, 9
PAGES = {  # each with its address, and what shows that it has all that it needs
    "start page": ("#", ".tile.primary", "Rung|Top"),
    "ladder": ("#/ladder", ".ladder", "Nugget"),
    "next rival": ("#/ladder/next", ".pad", "Fire"),
    "puzzle": ("#/puzzle/700", ".pad", "Fire"),
}
TIME_A_PAGE = """([address, selector, words]) => new Promise((resolve) => {
    const began = performance.now();
    new MutationObserver(() => {
        if (RegExp(words).test(document.querySelector(selector)?.textContent))
            resolve(performance.now() - began);
    }).observe(document, {childList: true, characterData: true, subtree: true});
    location.hash = address;
})"""


async def make_record(server, client):
    """Plays the duels and opens the puzzles. Its wins are written straight to the database."""
    for number in range(DUELS + PUT_DOWN):
        room = await client.create_duel(rung=1)
        await room.act(Resign() if number < DUELS else Move())
        await room.unwatch()
    for number in range(PUZZLES_LEFT):
        await (await client.create_duel(puzzle=number + 1)).unwatch()
    feats = [f"puzzle {n + 1}" for n in range(puzzles.count())]
    feats += [f"day {day_of(time.time()) - n}" for n in range(DAYS)]
    feats += [f"{feat} {n + 1}" for feat in ("rung", "star") for n in range(10)]
    await server.stop(signal.SIGTERM)
    with closing(sqlite3.connect(server.data / "fowlplay.db")) as db, db:
        db.executemany(
            "REPLACE INTO feats VALUES (?, ?, 1, 1)", [(client.player, feat) for feat in feats]
        )
    await server.start()


async def time_pages(web, server, name, token):
    page = await web.page(server)
    profile = json.dumps({"identity": {"name": name, "token": token}})
    await page.evaluate("(profile) => localStorage['fowlplay /'] = profile", profile)
    await page.reload()
    for title, target in PAGES.items():
        times = []
        for _ in range(RUNS):
            await page.evaluate(TIME_A_PAGE, ("#/help", "h1", "Help"))
            await asyncio.sleep(0.3)
            times.append(await page.evaluate(TIME_A_PAGE, target))
        print(f"{name}, {title}: median {median(times):.0f} ms, worst {max(times):.0f}")
    await page.context.close()


async def main():
    with tempfile.TemporaryDirectory() as folder:
        async with WebRig(Path(folder)) as web:
            server = await web.server("--no-limits")
            tokens = {}
            for name in "New", "Old":
                tokens[name] = (client := await web.client(server, name)).token
            await make_record(server, client)
            await web.launch(shutil.which("chromium"))
            for name, token in tokens.items():
                await time_pages(web, server, name, token)


if __name__ == "__main__":
    asyncio.run(main())
