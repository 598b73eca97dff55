"""Runs a load test: connects everybody, plays, and ends the duels."""

import asyncio
import signal
import sys
import time
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from functools import partial
from itertools import cycle, islice, takewhile
from pathlib import Path

from fowlplay_client.library.websocket import open_websocket, tls_context
from fowlplay_client.loadtest.pair import Pair
from fowlplay_client.loadtest.player import Player
from fowlplay_client.loadtest.stats import Failure, Plan, Stats
from fowlplay_client.plain.terminal import remark

_AT_ONCE = 50  # pairs that are connecting or closing
_CONNECT_SECONDS = 120
_CLOSE_SECONDS = 60
_TICK_SECONDS = 0.05


class LoadTest:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.stats = plan, Stats()
        self._stop = asyncio.Event()
        self._line = ""

    async def run(self, url: str, ca_file: Path | None) -> None:
        await (await open_websocket(url, ca_file)).close()  # so that a wrong URL is one error
        tls = tls_context(ca_file) if url.startswith("wss:") else None
        new_player = partial(Player, url, tls, self.stats)
        pairs = [Pair(new_player, self.stats) for _ in range(self.plan.duels)]
        self._stop_on_signals()
        try:
            await self._connect(pairs)
            await self._play([pair for pair in pairs if pair.playing])
            self._show_progress("Ending the duels...")
            with suppress(TimeoutError):
                async with asyncio.timeout(_CLOSE_SECONDS):
                    await _for_each(Pair.close, pairs)
        finally:
            self.stats.left_running = sum(bool(pair.duel_key) for pair in pairs)
            self._show_progress("")

    def _stop_on_signals(self) -> None:
        loop = asyncio.get_running_loop()

        def interrupt(*_: object) -> None:
            if self.stats.interrupted:
                raise KeyboardInterrupt  # the second time, it does not wait
            self.stats.interrupted = True
            if not loop.is_closed():
                loop.call_soon_threadsafe(self._stop.set)

        for name in ("SIGINT", "SIGTERM", "SIGHUP"):
            number = getattr(signal, name, None)
            if number and signal.getsignal(number) is not signal.SIG_IGN:  # as under nohup
                signal.signal(number, interrupt)

    async def _connect(self, pairs: list[Pair]) -> None:
        give_up_at = time.monotonic() + _CONNECT_SECONDS

        def should_continue(_: Pair) -> bool:
            self._show_progress(
                f"Connecting: {self.stats.connections:,} of {self.plan.connections:,}"
            )
            return not self.stats.interrupted and time.monotonic() < give_up_at

        await _for_each(Pair.connect_players, takewhile(should_continue, pairs))
        watched = islice(cycle(pair for pair in pairs if pair.playing), self.plan.spectators)
        await _for_each(Pair.add_spectator, takewhile(should_continue, watched))
        if time.monotonic() >= give_up_at and self.stats.connections < self.plan.connections:
            self.stats.count(Failure(f"not all connected in {_CONNECT_SECONDS} s"))

    async def _play(self, pairs: list[Pair]) -> None:
        stats, began, cpu = self.stats, time.perf_counter(), time.process_time()
        playing = asyncio.gather(*(pair.play(self.plan.pace, self._stop) for pair in pairs))
        while not (playing.done() or self.stats.interrupted) and stats.seconds < self.plan.seconds:
            due = time.perf_counter() + _TICK_SECONDS
            await asyncio.sleep(_TICK_SECONDS)
            stats.timer_lag.add(time.perf_counter() - due)
            stats.seconds = time.perf_counter() - began
            self._show_progress(
                f"{stats.seconds:.0f} of {self.plan.seconds:g} s: {stats.turns:,} turns, "
                f"{stats.errors.total():,} errors"
            )
        self._stop.set()
        await playing
        stats.seconds, stats.cpu_seconds = time.perf_counter() - began, time.process_time() - cpu

    def _show_progress(self, line: str) -> None:
        if line != self._line and sys.stderr.isatty():
            with suppress(OSError):  # the duels must be ended even if the terminal has gone
                remark(f"{line:{len(self._line)}}", end="\r")
            self._line = line


async def _for_each(work: Callable[[Pair], Awaitable[None]], pairs: Iterable[Pair]) -> None:
    """Does the work for each pair, with at most `_AT_ONCE` in progress."""
    waiting = iter(pairs)

    async def worker() -> None:
        for pair in waiting:
            await work(pair)

    await asyncio.gather(*(worker() for _ in range(_AT_ONCE)))
