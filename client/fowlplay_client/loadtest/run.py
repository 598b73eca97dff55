"""A load test from start to end: seat everybody, play, and clear up."""

import asyncio
import signal
import sys
import time
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from itertools import cycle, islice, takewhile
from pathlib import Path

from fowlplay_client.library.dial import dial
from fowlplay_client.loadtest.player import Target
from fowlplay_client.loadtest.table import Table
from fowlplay_client.loadtest.tally import Plan, Tally, Trouble
from fowlplay_client.plain.terminal import remark

_AT_ONCE = 50  # tables that are being seated or cleared
_SEATING_SECONDS = 120
_CLEARING_SECONDS = 60
_TICK_SECONDS = 0.05


class LoadTest:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.tally = plan, Tally()
        self.interrupted = False
        self._stop = asyncio.Event()
        self._on_terminal = sys.stderr.isatty()
        self._line = ""

    async def run(self, url: str, ca_file: Path | None) -> None:
        await (await dial(url, ca_file)).close()  # a wrong address gets one sentence, not a tally
        target = Target(url, ca_file)
        tables = [Table(target, self.tally) for _ in range(self.plan.duels)]
        self._stop_on_signals()
        try:
            await self._seat(tables)
            await self._play([table for table in tables if table.in_play])
            self._show("Ending the duels...")
            with suppress(TimeoutError):
                async with asyncio.timeout(_CLEARING_SECONDS):
                    await _in_turn(Table.clear, tables)
        finally:
            self.tally.left_running = sum(table.has_duel for table in tables)
            self._show("")

    def _stop_on_signals(self) -> None:
        loop = asyncio.get_running_loop()

        def interrupt(*_: object) -> None:
            if self.interrupted:
                raise KeyboardInterrupt  # the second time, it does not wait
            self.interrupted = True
            if not loop.is_closed():
                loop.call_soon_threadsafe(self._stop.set)

        for name in ("SIGINT", "SIGTERM", "SIGHUP"):
            number = getattr(signal, name, None)
            if number and signal.getsignal(number) is not signal.SIG_IGN:  # as under nohup
                signal.signal(number, interrupt)

    async def _seat(self, tables: list[Table]) -> None:
        give_up_at = time.monotonic() + _SEATING_SECONDS

        def goes_on(_: Table) -> bool:
            self._show(f"Connecting: {self.tally.connections:,} of {self.plan.connections:,}")
            return not self.interrupted and time.monotonic() < give_up_at

        await _in_turn(Table.seat_players, takewhile(goes_on, tables))
        watched = islice(cycle(table for table in tables if table.in_play), self.plan.spectators)
        await _in_turn(Table.seat_spectator, takewhile(goes_on, watched))
        if time.monotonic() >= give_up_at and self.tally.connections < self.plan.connections:
            self.tally.count(Trouble(f"not all connected in {_SEATING_SECONDS} s"))

    async def _play(self, tables: list[Table]) -> None:
        tally, began, cpu = self.tally, time.perf_counter(), time.process_time()
        playing = asyncio.gather(*(table.play(self.plan.pace, self._stop) for table in tables))
        while not (playing.done() or self.interrupted) and tally.seconds < self.plan.seconds:
            due = time.perf_counter() + _TICK_SECONDS
            await asyncio.sleep(_TICK_SECONDS)
            tally.lateness.add(time.perf_counter() - due)
            tally.seconds = time.perf_counter() - began
            self._show(
                f"{tally.seconds:.0f} of {self.plan.seconds:g} s: {tally.turns:,} turns, "
                f"{tally.errors.total():,} errors"
            )
        self._stop.set()
        await playing
        tally.seconds, tally.cpu_seconds = time.perf_counter() - began, time.process_time() - cpu

    def _show(self, line: str) -> None:
        if self._on_terminal and line != self._line:
            with suppress(OSError):  # a terminal that has gone must not stop the clearing up
                remark(f"{line:{len(self._line)}}", end="\r")
            self._line = line


async def _in_turn(work: Callable[[Table], Awaitable[None]], tables: Iterable[Table]) -> None:
    waiting = iter(tables)

    async def worker() -> None:
        for table in waiting:
            await work(table)

    await asyncio.gather(*(worker() for _ in range(_AT_ONCE)))
