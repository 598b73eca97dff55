"""Measures what Fowlplay costs to run, beside Colyseus and boardgame.io. Needs Linux and Node 20.

Exits with 2 if a run fails.
"""

import argparse
import json
import os
import re
import resource
import shutil
import signal
import sys
import tempfile
from dataclasses import asdict, replace
from pathlib import Path

from . import measures
from .processes import (
    LOAD_CORE,
    SERVER_CORE,
    Failed,
    Load,
    Running,
    Server,
    build_sqlite,
    install_packages,
)
from .report import SERVERS, describe_python, hardware, number, tabulate

COMPARED = {
    "busy": [measures.busy],
    "paced": [measures.paced],
    "fan-out": [measures.fan_out],
    "memory": [measures.memory],
    "capacity": [measures.capacity],
}
ALONE = {
    "crowd": [measures.tenth_of_crowd, measures.crowd],
    "pauses": [measures.pauses],
    "restart": [measures.restart],
    "lifetime": [measures.lifetime, measures.storage],
}
PARTS = COMPARED | ALONE
RUN_ONCE = ["capacity", "pauses", "lifetime"]
WITH_URL = ["busy", "paced", "fan-out", "crowd"]


def loopback(url):
    if not re.fullmatch(r"ws://127\.0\.0\.1:\d+/?", url):
        raise argparse.ArgumentTypeError("it must be ws://127.0.0.1:PORT")
    return url


def read_arguments():
    parser = argparse.ArgumentParser("python -m tests.benchmarks.cost", description=__doc__)
    add = parser.add_argument
    add("--only", nargs="+", choices=PARTS)
    add("--servers", nargs="+", choices=SERVERS, default=list(SERVERS))
    add("--quick", action="store_true", help="one short run of each, with small crowds")
    add("--runs", type=int, help="runs of each measure")
    add("--seconds", type=float, help="least time measured in busy, paced and fan-out")
    add("--python", default=sys.executable, metavar="PATH", help="runs Fowlplay's server")
    add("--from", type=int, dest="capacity_from", metavar="DUELS", help="capacity's first size")
    add("--crowd", type=int, metavar="DUELS", help="the size of crowd, pauses and restart (5,000)")
    add("--minutes", type=float, help="how long pauses runs (10)")
    add("--url", type=loopback, help="only load your own `fowlplay serve --no-limits`, once")
    add("--pid", type=int, help="that server's process, to read its CPU and memory")
    add("--json", type=Path, default=Path(tempfile.gettempdir(), "fowlplay-cost.json"))
    arguments = parser.parse_args()
    arguments.only = arguments.only or (["busy"] if arguments.url else list(PARTS))
    if arguments.url and (len(arguments.only) > 1 or arguments.only[0] not in WITH_URL):
        parser.error(f"--url goes with one of: --only {', '.join(WITH_URL)}")
    if any(value <= 0 for value in chosen_sizes(arguments).values()):
        parser.error("--runs, --seconds, --from, --crowd and --minutes must be above 0")
    if not shutil.which(arguments.python):
        parser.error(f"--python: {arguments.python} is not a program")
    if SERVER_CORE == LOAD_CORE:
        parser.error("the server and the load need a core each")
    return arguments


def chosen_sizes(arguments):
    names = "runs", "seconds", "capacity_from", "crowd", "minutes"
    return {name: value for name in names if (value := getattr(arguments, name)) is not None}


def allow_connections(count):
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if hard < count + 500:
        sys.exit(f"This needs {count + 500} open files a process, and `ulimit -Hn` is {hard}.")
    resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))


def schedule(arguments, sizes):
    """Yields the runs. Each round takes the servers in another order, so drift favours none."""
    if arguments.url:
        yield PARTS[arguments.only[0]][-1], Running(arguments.url, arguments.pid)
        return
    for part in arguments.only:
        names = [name for name in arguments.servers if part in COMPARED or name == "fowlplay"]
        if part == "capacity":
            names = [name for name in names if name != "boardgame"]
        pairs = [(measure, name) for measure in PARTS[part] for name in names]
        for run in range((arguments.runs or 1) if part in RUN_ONCE else sizes.runs):
            for at in range(len(pairs)):
                measure, name = pairs[(run + at) % len(pairs)]
                yield measure, Server(name, arguments.python)


def run_once(measure, server, sizes):
    try:
        with server, Load(server) as load:
            figures = measure(server, load, sizes)
        words = ", ".join(f"{k} {number(v)}" for k, v in figures.items() if k != "steps")
    except Failed as error:
        figures, words = {"failed": str(error)}, f"FAILED: {error}"
    print(f"{measure.__name__}, {server.name}: {words}", file=sys.stderr)
    return figures


def main():
    arguments = read_arguments()
    sizes = measures.QUICK if arguments.quick else measures.Sizes()
    sizes = replace(sizes, **chosen_sizes(arguments))
    allow_connections(2 * sizes.crowd)
    install_packages()
    if not arguments.url:
        print(f"Fowlplay runs on {describe_python(arguments.python)}", file=sys.stderr)
        if {"colyseus-commit", "colyseus-group"} & set(arguments.servers):
            build_sqlite()
    os.sched_setaffinity(0, {LOAD_CORE})
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that no server is left behind

    results, failed = {}, False
    for measure, server in schedule(arguments, sizes):
        figures = run_once(measure, server, sizes)
        failed |= "failed" in figures
        results.setdefault(measure.__name__, {}).setdefault(server.name, []).append(figures)
    if arguments.url:
        return 2 if failed else 0

    table, machine = tabulate(results, sizes), hardware(arguments.python)
    command = " ".join(["python -m tests.benchmarks.cost", *sys.argv[1:]])
    print(f"`{command}` on {machine}. Medians, with the lowest and highest run.\n")
    print("\n".join(table.lines))
    record = {"command": command, "hardware": machine, "sizes": asdict(sizes), "results": results}
    arguments.json.write_text(json.dumps(record, indent=1))
    print(f"Every run is in {arguments.json}", file=sys.stderr)
    return 2 if failed else 0


sys.exit(main())
