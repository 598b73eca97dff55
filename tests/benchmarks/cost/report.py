"""Formats the figures as a Markdown table, with ratios to the Colyseus that does equal work."""

import json
import os
import platform
import re
import subprocess
from pathlib import Path
from statistics import median

from .processes import HERE, most_duels

SERVERS = {
    "fowlplay": "Fowlplay",
    "colyseus-commit": "Colyseus, a commit a turn",
    "colyseus-group": "Colyseus, group commit",
    "colyseus": "Colyseus in memory",
    "boardgame": "boardgame.io",
}
REFERENCE = "colyseus-commit"
_DESCRIBE_PYTHON = """
import platform, sysconfig
flags = sysconfig.get_config_var("CONFIG_ARGS") or ""
build = "an optimised" if "--enable-optimizations" in flags else "not an optimised"
print(f"Python {platform.python_version()} ({build} build)")
"""


def describe_python(python):
    return subprocess.check_output([python, "-c", _DESCRIBE_PYTHON], text=True).strip()


def hardware(python):
    cpu = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    gib = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGESIZE") / 2**30
    node = subprocess.check_output(["node", "--version"], text=True).strip()
    pinned = json.loads((HERE / "package.json").read_text())["dependencies"]
    return (
        f"{cpu[1] if cpu else platform.machine()}, {os.cpu_count()} cores, {gib:.0f} GiB, "
        f"Linux {platform.release()}, {describe_python(python)}, Node {node}, "
        f"Colyseus {pinned['@colyseus/core']}, better-sqlite3 {pinned['better-sqlite3']}, "
        f"boardgame.io {pinned['boardgame.io']}"
    )


def number(value):
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


class Table:
    """`results` maps a measure, then a server, to its runs. A failed run has only `failed`."""

    def __init__(self, results):
        self.results = results
        headings = ["measure", *SERVERS.values(), f"Fowlplay / {SERVERS[REFERENCE]}"]
        self.lines = [f"| {' | '.join(headings)} |", "|---" * len(headings) + "|"]

    def row(self, label, measure, figure):
        if measure not in self.results:
            return
        cells = [self._cell(measure, server, figure) for server in SERVERS]
        ours, theirs = (self._median(measure, name, figure) for name in ("fowlplay", REFERENCE))
        ratio = f"{ours / theirs:.2f}" if ours and theirs else ""
        self.lines.append(f"| {label} | {' | '.join(cells)} | {ratio} |")

    def _values(self, measure, server, figure):
        runs = self.results.get(measure, {}).get(server, [])
        return None if any("failed" in run for run in runs) else [run[figure] for run in runs]

    def _median(self, *which):
        return median(values) if (values := self._values(*which)) else None

    def _cell(self, *which):
        values = self._values(*which)
        if not values:
            return "failed" if values is None else ""
        spread = f" ({number(min(values))} to {number(max(values))})" if len(values) > 1 else ""
        return number(median(values)) + spread


def tabulate(results, sizes):
    table = Table(results)
    row = table.row
    row("200 busy duels: µs a turn", "busy", "us_a_turn")
    row("the same, with seating", "busy", "us_a_turn_with_seating")
    row("the same: share of the core in use", "busy", "core_used")
    row("1,000 turns a second: µs a turn", "paced", "us_a_turn")
    row("the same, with seating", "paced", "us_a_turn_with_seating")
    row(f"{sizes.spectators:,} spectators: µs a message", "fan_out", "us_a_message")
    row("KiB an idle seated connection", "memory", "kib_a_connection")

    row(f"most duels with p99 under 20 ms, from {sizes.capacity_from:,}", "capacity", "duels")
    row(f"the last step: duels, of at most {most_duels():,}", "capacity", "last_duels")
    row("the last step: p99, ms", "capacity", "last_p99_ms")
    row("the last step: share of the server's core in use", "capacity", "core_used")
    row("the last step: share of the load's core in use", "capacity", "load_core_used")

    many, few = f"{sizes.crowd:,} duels", f"{sizes.crowd // 10:,} duels"
    row(f"{many}: p99 from action to update, ms", "crowd", "p99_ms")
    row("the same: the load's own longest pause, ms", "crowd", "load_pause_ms")
    for unit, figure in (("µs a turn", "us_a_turn"), ("KiB a connection", "kib_a_connection")):
        row(f"{few}: {unit}", "tenth_of_crowd", figure)
        row(f"{many}: {unit}", "crowd", figure)
    row(f"{many} for {sizes.minutes:g} minutes: longest pause, ms", "pauses", "longest_ms")
    row("the same: pauses over 50 ms", "pauses", "over_50_ms")
    row("the same: turns a second", "pauses", "turns_a_second")
    row("the same: duels replaced", "pauses", "games")
    row(f"{2 * sizes.crowd:,} clients back after a restart, s", "restart", "seconds")

    for what, figure in (
        ("MiB", "rss_mib"),
        ("`list`, in round trips of `info`", "list"),
        ("`history`, likewise", "history"),
        ("`leaderboard`, likewise", "leaderboard"),
    ):
        row(f"{sizes.games:,} games, early: {what}", "lifetime", f"early_{figure}")
        row("the same, late", "lifetime", f"late_{figure}")
    row("bytes stored a game of 4 turns", "lifetime", "bytes_a_game")
    row("bytes stored a game of 77 to 80 turns", "storage", "bytes_a_game")
    return table
