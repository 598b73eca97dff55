"""Runs many jobs, in this process or in workers, with a progress bar."""

import sys
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from functools import partial
from typing import TypeVar

from fowlplay_protocol.bots import BotError
from fowlplay_server.duel.arena.match import GameResult, GameSpec, play
from fowlplay_server.workers.process_pool import ProcessPool, WorkerLost

T = TypeVar("T")


class Runner:
    """Gives the answers of picklable jobs in their order, however many processes run them."""

    def __init__(self, processes: int) -> None:
        self._pool = ProcessPool("arena", processes) if processes > 1 else None

    def close(self) -> None:
        if self._pool:
            self._pool.close()

    def run(self, jobs: Sequence[Callable[[], T]], what: str) -> Generator[T, None, None]:
        """Yields the answers. The bar calls the jobs `what`."""
        pool = self._pool
        answers = pool.threads.map(pool.run, jobs) if pool else (job() for job in jobs)
        try:
            if not sys.stderr.isatty():
                yield from answers
                return
            # Imported late, because the server also loads this module and does not need rich.
            from rich.console import Console
            from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

            columns = BarColumn(), MofNCompleteColumn(), what, TimeRemainingColumn()
            with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
                yield from progress.track(answers, len(jobs))
        except WorkerLost:
            raise BotError("A process that was playing has died.") from None

    def play(self, specs: Sequence[GameSpec]) -> list[GameResult]:
        """Plays the games. Raises `BotError` if code that is in no sandbox fails."""
        results = []
        with closing(self.run([partial(play, spec) for spec in specs], "games")) as outcomes:
            for spec, outcome in zip(specs, outcomes, strict=True):
                if isinstance(outcome, BotError):
                    one, other = spec.sides
                    raise BotError(f"In game {spec.number + 1} of {one} v {other}:\n{outcome}")
                results.append(outcome)
        return results
