"""Playing many games, here or in worker processes."""

import sys
from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from functools import partial

from fowlplay_protocol.bots import BotError
from fowlplay_server.duel.arena.bout import Bout, Record, play
from fowlplay_server.process_pool import ProcessPool, WorkerLost


def play_all(bouts: Sequence[Bout], jobs: int) -> list[Record]:
    """The records in the bouts' order, however many jobs play them."""
    records = []
    outcomes = (play(bout) for bout in bouts) if jobs == 1 else _in_workers(bouts, jobs)
    with closing(outcomes), closing(_with_a_progress_bar(bouts)) as progress:
        for bout, outcome in zip(progress, outcomes, strict=True):
            if isinstance(outcome, BotError):
                one, other = bout.sides
                raise BotError(f"In game {bout.number + 1} of {one} v {other}:\n{outcome}")
            records.append(outcome)
    return records


def _in_workers(bouts: Iterable[Bout], jobs: int) -> Generator[Record | BotError, None, None]:
    def play_in_a_worker(bout: Bout) -> Record | BotError:
        try:
            return pool.run(partial(play, bout))
        except WorkerLost:
            return BotError("The process that was playing it has died.")

    with closing(ProcessPool("arena", jobs)) as pool:
        yield from pool.threads.map(play_in_a_worker, bouts)


def _with_a_progress_bar(bouts: Sequence[Bout]) -> Generator[Bout, None, None]:
    if not sys.stderr.isatty():
        yield from bouts
        return
    # Imported late, since a server loads this module too and draws nothing.
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = BarColumn(), MofNCompleteColumn(), "games", TimeRemainingColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
        yield from progress.track(bouts)
