"""Times a bystander's duel beside each kind of load. Needs Linux and two cores.

Exits with 1 if a target is missed, and 2 if a case could not be run.
"""

import argparse
import os
import resource
import signal
import sys
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

import uvloop

from tests.benchmarks.cost.processes import LOAD_CORE, SERVER_CORE
from tests.benchmarks.cost.report import number

from . import crowds, floods, half_open, misbehaving, tournament
from .servers import Servers, source
from .trial import Trial

TARGETS_MS = {"median": 10, "p99": 50}
FIGURES = "median", "p99", "longest", "lost"


class Case(NamedTuple):
    run: Callable
    flags: tuple = ()
    targets: dict = TARGETS_MS
    prepare: Callable | None = None  # runs before the bystander connects


def lobby(duels, watchers, reads_every_page, **more):
    run = partial(crowds.lobby, duels=duels, watchers=watchers, reads_every_page=reads_every_page)
    return Case(run, **more)


MANY_ROOMS = "--rooms", 1_000_000
LARGE = {"flags": MANY_ROOMS, "targets": TARGETS_MS | {"p99": 20}}
CASES = {
    "idle": Case(crowds.idle),
    "history": Case(misbehaving.history),
    "replay": Case(crowds.replay),
    "lobby-1000": lobby(1000, 30, True),
    "lobby-5000": lobby(5000, 30, True, flags=MANY_ROOMS),
    "100-watchers-first-page": lobby(5000, 100, False, **LARGE),
    "100-watchers-every-page": lobby(5000, 100, True, **LARGE),
    "leaderboard": Case(misbehaving.leaderboard, prepare=misbehaving.rate_players),
    "journal": Case(crowds.journal, ("--no-limits",), TARGETS_MS | {"longest": 100}),
    "parties": Case(misbehaving.parties),
    "islands": Case(misbehaving.islands),
    "hard-duels": Case(misbehaving.hard_duels),
    "reviews": Case(crowds.reviews),
    "wrong-code": Case(misbehaving.wrong_code),
    "typing-errors": Case(crowds.typing_errors),
    "dropped-duels": Case(misbehaving.dropped_duels),
    "dropped-duels-and-ban": Case(misbehaving.dropped_duels_and_ban),
    "chat": Case(misbehaving.chat),
    "500-duels": Case(crowds.paced_duels),
    "public-island": Case(crowds.public_island),
    "metrics": Case(misbehaving.metrics, MANY_ROOMS),
    "half-open": Case(partial(half_open.requests, headers=2)),
    "half-open-1-mb": Case(partial(half_open.requests, headers=125)),
    "tournament": Case(tournament.bots, ("--workshop",)),
    "tournament-ninjas": Case(partial(tournament.bots, with_ninjas=True), ("--workshop",)),
    "tournament-no-workshop": Case(tournament.bots),
    "runs": Case(tournament.runs, ("--workshop",)),
    "burning-breed": Case(tournament.burning_breed, ("--breeds", tournament.BURNER)),
    **{
        f"flood-{each.__name__.replace('_', '-')}": Case(partial(floods.beside, each))
        for each in floods.FLOODS
    },
}


def read_arguments():
    parser = argparse.ArgumentParser("python -m tests.benchmarks.neighbours", description=__doc__)
    add = parser.add_argument
    add("--only", nargs="+", choices=CASES, default=list(CASES), metavar="CASE", help="%(choices)s")
    add("--seconds", type=float, default=4, help="least time measured in each case")
    add("--cluster", action="store_true", help="two nodes, with PostgreSQL and Redis")
    add("--scale", type=float, default=1, help="multiplies the rooms, rated players and turns")
    add("--turns", type=float, default=2500, help="most turns a second in the lobby's cases")
    arguments = parser.parse_args()
    if min(arguments.seconds, arguments.scale, arguments.turns) <= 0:
        parser.error("--seconds, --scale and --turns must be above 0")
    if SERVER_CORE == LOAD_CORE:
        parser.error("the server and the load need a core each")
    return arguments


def give_way():
    """Moves this thread off the server's core and behind the bystander. Linux does so by thread."""
    os.sched_setaffinity(0, {LOAD_CORE})
    os.nice(10)


def run_case(case, arguments, load_thread):
    with Servers(arguments.cluster, case.flags) as servers:
        prepared = case.prepare and uvloop.run(case.prepare(servers, arguments.scale))
        sizes = arguments.seconds, arguments.scale, arguments.turns
        with Trial(servers, *sizes, prepared) as trial:
            outcome = load_thread.submit(uvloop.run, case.run(trial)).result()
    figures = trial.bystander
    misses = [name for name, most in case.targets.items() if figures[name] >= most]
    misses += ["clock"] * (figures["lost"] > 0) + ["class"] * bool(trial.failures) + trial.misses
    pupils = "{} of {} in {:.1f} s".format(*trial.pupils) if trial.pupils else ""
    pupils += "".join(f"; {count} {why}" for why, count in trial.failures.items())
    return [figures["turns"], *(number(figures[name]) for name in FIGURES), pupils, outcome], misses


def main():
    arguments = read_arguments()
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that no server is left behind
    print(f"{source()}, {'two nodes' if arguments.cluster else 'one node'}. Times are in ms.\n")
    print("| case | turns | median | p99 | longest | clock lost | pupils | outcome | missed |")
    print("|---" * 9 + "|")
    status = 0
    with ThreadPoolExecutor(1, initializer=give_way) as load_thread:
        for name in arguments.only:
            try:
                cells, misses = run_case(CASES[name], arguments, load_thread)
                status = max(status, int(bool(misses)))
            except Exception:
                traceback.print_exc()
                cells, misses, status = [""] * 7, ["could not be run"], 2
            print("|", " | ".join(map(str, [name, *cells, ", ".join(misses)])), "|", flush=True)
    return status


sys.exit(main())
