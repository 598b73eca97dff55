"""Plays many games, in this process or in workers, with a progress bar."""

import sys
from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from functools import partial

from fowlplay_protocol.bots import BotError
from fowlplay_server.duel.arena.match import GameResult, GameSpec, play
from fowlplay_server.workers.process_pool import ProcessPool, WorkerLost


def play_all(specs: Sequence[GameSpec], jobs: int) -> list[GameResult]:
    """Returns the results in the order of `specs`, however many jobs play them."""
    results = []
    outcomes = (play(spec) for spec in specs) if jobs == 1 else _in_workers(specs, jobs)
    with closing(outcomes), closing(_with_a_progress_bar(specs)) as progress:
        for spec, outcome in zip(progress, outcomes, strict=True):
            if isinstance(outcome, BotError):
                one, other = spec.sides
                raise BotError(f"In game {spec.number + 1} of {one} v {other}:\n{outcome}")
            results.append(outcome)
    return results


def _in_workers(
    specs: Iterable[GameSpec], jobs: int
) -> Generator[GameResult | BotError, None, None]:
    def play_in_a_worker(spec: GameSpec) -> GameResult | BotError:
        try:
            return pool.run(partial(play, spec))
        except WorkerLost:
            return BotError("The process that was playing it has died.")

    with closing(ProcessPool("arena", jobs)) as pool:
        yield from pool.threads.map(play_in_a_worker, specs)


def _with_a_progress_bar(specs: Sequence[GameSpec]) -> Generator[GameSpec, None, None]:
    if not sys.stderr.isatty():
        yield from specs
        return
    # Imported late, because the server also loads this module and does not need rich.
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = BarColumn(), MofNCompleteColumn(), "games", TimeRemainingColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
        yield from progress.track(specs)
