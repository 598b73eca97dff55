"""Measures a turn's cost in a cluster and on a single server, and the time of a takeover.

It needs Linux, Node 20, PostgreSQL and Redis. The load is that of `tests.benchmarks.cost`.
"""

import argparse
import os
import resource
import signal
import sys
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from tests.benchmarks.cost.processes import Load, Running, install_packages
from tests.benchmarks.cost.report import number
from tests.support.engines import Postgres, Redis
from tests.support.processes import ServerProcess

SET_UPS = {"single server": 0, "one node": 1, "three nodes": 3}
PARTS = ("servers", "PostgreSQL", "Redis")
SIGNALS = {"SIGTERM": signal.SIGTERM, "SIGKILL": signal.SIGKILL, "SIGSTOP": signal.SIGSTOP}


class SetUp(ExitStack):
    """The servers for one run. With several nodes, a duel's two players use different ones."""

    name = "fowlplay"

    def __init__(self, nodes):
        super().__init__()
        self._nodes = nodes

    def __enter__(self):
        with ExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="fowlplay-")))
            flags, self.servers = ["--no-limits", "--log-level", "warning"], []
            self.parts = {part: [] for part in PARTS}
            if self._nodes:
                self.postgres = stack.enter_context(Postgres(durable=True))
                redis = stack.enter_context(Redis())
                flags += ["--database", self.postgres.url(), "--redis", redis.url()]
                self.parts["PostgreSQL"].append(Running("", self.postgres.process.pid))
                self.parts["Redis"].append(Running("", redis.process.pid))
            for _ in range(self._nodes or 1):
                self.servers.append(server := ServerProcess(folder, *flags))
                stack.callback(server.kill)
                self.parts["servers"].append(Running(server.url, server.popen.pid))
            self.url = ",".join(server.url for server in self.servers)
            self.push(stack.pop_all())
        return self

    def cpu(self):
        return Counter({part: sum(p.cpu() for p in each) for part, each in self.parts.items()})

    def rss(self):
        return sum(server.rss() for server in self.parts["servers"])

    def sql(self, query):
        return float(self.postgres.run("psql", "-Atc", query, self.postgres.url()))

    def disk(self):
        """Returns the bytes of log that PostgreSQL has written, and the bytes that it keeps."""
        if not self._nodes:
            return Counter()
        wal = self.sql("SELECT pg_current_wal_lsn() - '0/0'")
        return Counter(wal=wal, kept=self.sql("SELECT pg_database_size('postgres')"))


def per_turn(cpu, turns):
    figures = {f"µs a turn, {part}": cpu[part] / turns * 1e6 for part in PARTS}
    return figures | {"µs a turn, in all": cpu.total() / turns * 1e6}


def play_batches(set_up, load, seconds):
    """Plays whole games, and returns their CPU, turns and seconds, with the seating included."""
    before, began, turns = set_up.cpu(), time.monotonic(), 0
    while time.monotonic() - began < seconds:
        load.do("seat", count=200)
        turns += load.do("play")["turns"]
        load.do("clear")
    return set_up.cpu() - before, turns, time.monotonic() - began


def busy(set_up, load, duels):
    play_batches(set_up, load, 1)
    disk = set_up.disk()
    cpu, turns, seconds = play_batches(set_up, load, 6)
    disk = set_up.disk() - disk
    load.do("audit", sample=100)
    return per_turn(cpu, turns) | {
        "turns a second": turns / seconds,
        "bytes of WAL a turn": disk["wal"] / turns,
        "bytes kept a turn": disk["kept"] / turns,
    }


def paced(set_up, load, duels):
    load.do("seat", count=20)
    load.do("play")
    load.do("clear")
    empty = set_up.rss()
    load.do("seat", count=duels)
    load.do("play", turns=1, rate=duels / 2)
    before = set_up.cpu()
    played = load.do("play", turns=6, rate=duels / 2)
    figures = per_turn(set_up.cpu() - before, played["turns"])
    figures["KiB a connection"] = (set_up.rss() - empty) / (2 * duels)
    load.do("audit", sample=100)
    return figures | {f"{p}, ms from action to update": played[f"{p}_ms"] for p in ("p50", "p99")}


def takeover(set_up, load, duels, signal_number):
    """Measures the time from the signal until other nodes own all the node's rooms."""
    load.do("seat", count=duels)
    load.do("play", turns=2)
    load.do("expect_disconnect")
    process = set_up.servers[0].popen
    node = f"(SELECT id FROM nodes WHERE name LIKE '%, process {process.pid}')"
    rooms = set_up.sql(f"SELECT count(*) FROM rooms WHERE owner = {node}")
    left = (
        f"SELECT count(*) FROM rooms WHERE status = 'running' AND (owner = {node} OR owner IS NULL)"
    )
    began = time.monotonic()
    process.send_signal(signal_number)
    while set_up.sql(left):
        assert time.monotonic() - began < 30, "its rooms were never taken over"
        time.sleep(0.05)
    return {"rooms": rooms, "seconds": time.monotonic() - began}


def run_once(nodes, measure, *arguments):
    with SetUp(nodes) as set_up, Load(set_up, core=None) as load:
        figures = measure(set_up, load, *arguments)
    print(measure.__name__, nodes, {k: number(v) for k, v in figures.items()}, file=sys.stderr)
    return figures


def print_table(title, columns):
    """Prints a Markdown table. `columns` maps each heading to its runs."""
    print(f"\n| {title} | {' | '.join(columns)} |\n{'|---' * (len(columns) + 1)}|")
    for figure in next(iter(columns.values()))[0]:
        values = [[run[figure] for run in runs] for runs in columns.values()]
        cells = [
            f"{number(median(v))} ({number(min(v))} to {number(max(v))})" * any(v) for v in values
        ]
        print(f"| {figure} | {' | '.join(cells)} |")


def main():
    parser = argparse.ArgumentParser("python -m tests.benchmarks.cluster", description=__doc__)
    parts = ["busy", "paced", "takeover"]
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--duels", type=int, default=2000, help="in paced and takeover")
    flags = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that no server is left behind
    install_packages()
    print(f"{os.cpu_count()} cores for everything. Medians, with the lowest and highest run.")
    for part in flags.only:
        columns = defaultdict(list)
        for _ in range(flags.runs):
            if part == "takeover":
                for name, signal_number in SIGNALS.items():
                    columns[name].append(run_once(3, takeover, flags.duels, signal_number))
            else:
                for name, nodes in SET_UPS.items():
                    measure = busy if part == "busy" else paced
                    columns[name].append(run_once(nodes, measure, flags.duels))
        print_table(part, columns)


if __name__ == "__main__":
    main()
