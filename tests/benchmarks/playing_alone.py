"""Times opening a puzzle and a rung's turn, through the library, plain mode and the screens.

python -m tests.benchmarks.playing_alone
"""

import asyncio
import os
import tempfile
import time
from contextlib import contextmanager

from fowlplay_client import Move, Resign, Turn, connect
from tests.benchmarks.puzzles import report
from tests.e2e.test_terminal import Terminal
from tests.support.processes import PATIENCE, ServerProcess

PUZZLES, RUNGS, RUNS = (1, 730), (10, 1), 3  # the slowest rung meets a new server
WALK = ["right", "right", "down", "down", "down", "right", "right", "down"]
KEYS = {"right": "d", "down": "s"}


def ms_since(began):
    return 1000 * (time.perf_counter() - began)


async def library(url):
    async with connect(url, name="Ann") as client:
        for number in PUZZLES:
            times = []
            for _ in range(RUNS):
                began = time.perf_counter()
                await client.create_duel(puzzle=number)
                times.append(ms_since(began))
            report(f"library, puzzle {number}", times)
        for rung in RUNGS:
            times = []
            for _ in range(RUNS):
                room = await client.create_duel(rung=rung)
                await asyncio.sleep(1)  # as a person would, to look at the board
                for way in WALK:
                    began = time.perf_counter()
                    await room.act(Move() if room.state.chickens[0].facing == way else Turn(way))
                    async for _ in room.updates():
                        if room.my_turn:
                            break
                    times.append(ms_since(began))
                await room.act(Resign())
            report(f"library, rung {rung}", times)


@contextmanager
def new_player(url, *words):
    """Runs a command on a terminal. Yields a function that types, and times what that shows."""

    def ms_to_show(typed, shown):
        began = time.perf_counter()
        if typed:
            time.sleep(0.3)  # as a person would, for the screen to settle
            terminal.output, began = b"", time.perf_counter()
            terminal.type(typed.encode())
        while shown.encode() not in terminal.output:
            assert ms_since(began) < 1000 * PATIENCE, terminal.output[-2000:]
            time.sleep(0.002)
        return ms_since(began)

    with tempfile.TemporaryDirectory() as home:
        flags = "--server", url, "--name", "Bob"
        terminal = Terminal(*words, *flags, env={"FOWLPLAY_HOME": home})
        try:
            yield ms_to_show
        finally:
            terminal.kill()


def open_puzzle(url, number, is_plain):
    with new_player(url, *["--plain"] * is_plain) as ms_to_show:
        if is_plain:
            ms_to_show("", "Your choice")
            ms_to_show("puzzle\n", "or a number")
            return [ms_to_show(f"{number}\n", "Your turn")]
        ms_to_show("", "Puzzles")
        ms_to_show("\x1b[B\x1b[B\r", "by number")
        ms_to_show("\x1b[B\x1b[B\r", "Number")
        ms_to_show(str(number), str(number))
        return [ms_to_show("\r", "TURNS LEFT")]


def play_rung(url, rung, is_plain):
    with new_player(url, "play", "--rung", str(rung), *["--plain"] * is_plain) as ms_to_show:
        ms_to_show("", "Your turn" if is_plain else "YOUR TURN")
        if is_plain:
            return [ms_to_show(f"{way}\n", "Your turn") for way in WALK]
        return [ms_to_show(KEYS[way], f"turn {2 * n + 3}") for n, way in enumerate(WALK)]


def main():
    with tempfile.TemporaryDirectory() as folder:
        os.environ["FOWLPLAY_HOME"] = folder
        server = ServerProcess(folder, "--no-limits")
        try:
            asyncio.run(library(server.url))
            for client in ("plain mode", "screens"):
                for name, run, sizes in (
                    ("puzzle", open_puzzle, PUZZLES),
                    ("rung", play_rung, RUNGS),
                ):
                    for size in sizes:
                        runs = [run(server.url, size, client != "screens") for _ in range(RUNS)]
                        report(f"{client}, {name} {size}", [ms for each in runs for ms in each])
        finally:
            server.kill()


if __name__ == "__main__":
    main()
