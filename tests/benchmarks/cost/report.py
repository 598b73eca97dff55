"""Formats the runs' figures as a Markdown table, with each target met or missed."""

import json
import os
import platform
import re
import subprocess
from pathlib import Path
from statistics import median

from .processes import HERE

SERVERS = {"fowlplay": "Fowlplay", "colyseus": "Colyseus", "boardgame": "boardgame.io"}
# What "level" and "no slower" allow for, late against early in one long run.
MEMORY_NOISE, TIME_NOISE = 1.05, 1.25


def hardware():
    cpu = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    gib = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGESIZE") / 2**30
    node = subprocess.check_output(["node", "--version"], text=True).strip()
    pinned = json.loads((HERE / "package.json").read_text())["dependencies"]
    return (
        f"{cpu[1] if cpu else platform.machine()}, {os.cpu_count()} cores, {gib:.0f} GiB, "
        f"Linux {platform.release()}, Python {platform.python_version()}, Node {node}, "
        f"Colyseus {pinned['@colyseus/core']}, boardgame.io {pinned['boardgame.io']}"
    )


def number(value):
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


class Table:
    """`results` maps a measure, then a server, to its runs. A failed run has only `failed`."""

    def __init__(self, results):
        self.results = results
        self.missed = False
        self.lines = [f"| measure | {' | '.join(SERVERS.values())} | target |", "|---" * 5 + "|"]

    def row(self, label, measure, figure, *targets):
        """A target is (words, most, reference): a ratio to the reference's median, if any."""
        if measure not in self.results:
            return
        cells = [self._cell(measure, server, figure) for server in SERVERS]
        ours = self._median(measure, "fowlplay", figure)
        verdicts = "; ".join(self._verdict(ours, *target) for target in targets)
        self.lines.append(f"| {label} | {' | '.join(cells)} | {verdicts} |")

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

    def _verdict(self, ours, words, most, reference=None):
        theirs = self._median(*reference) if reference else 1
        if not ours or not theirs or min(ours, theirs) < 0:
            return f"{words}: not measured"
        met = ours / theirs <= most if reference else ours < most
        self.missed |= not met
        ratio = f" ({ours / theirs:.2f})" if reference else ""
        return f"{words}: {'met' if met else '**missed**'}{ratio}"


def tabulate(results, sizes):
    table = Table(results)
    row = table.row

    def against_peers(label, measure, figure, **most):
        targets = [
            (f"{x} x {SERVERS[peer]}", x, (measure, peer, figure)) for peer, x in most.items()
        ]
        row(label, measure, figure, *targets)

    against_peers("200 busy duels: µs a turn", "busy", "us_a_turn", colyseus=1.0, boardgame=0.2)
    row("the same, with seating", "busy", "us_a_turn_with_seating")
    row("the same: share of the core in use", "busy", "core_used")
    against_peers("1,000 turns a second: µs a turn", "paced", "us_a_turn", colyseus=1.5)
    row("the same, with seating", "paced", "us_a_turn_with_seating")
    label = f"{sizes.spectators:,} spectators: µs a message"
    against_peers(label, "fan_out", "us_a_message", colyseus=1.0)
    against_peers("KiB an idle seated connection", "memory", "kib_a_connection", colyseus=0.5)

    many, few = f"{sizes.crowd:,} duels", f"{sizes.crowd // 10:,} duels"
    row(f"{many}: p99 from action to update, ms", "crowd", "p99_ms", ("under 20, no errors", 20))
    row("the same: the load's own longest pause, ms", "crowd", "load_pause_ms")
    for unit, figure in (("µs a turn", "us_a_turn"), ("KiB a connection", "kib_a_connection")):
        row(f"{few}: {unit}", "tenth_of_crowd", figure)
        no_higher = ("no higher", 1, ("tenth_of_crowd", "fowlplay", figure))
        row(f"{many}: {unit}", "crowd", figure, no_higher)
    label = f"{2 * sizes.crowd:,} clients back after a restart, s"
    row(label, "restart", "seconds", ("within 20", 20))

    for what, figure, most in (
        ("MiB", "rss_mib", MEMORY_NOISE),
        ("`list`, in round trips of `info`", "list", TIME_NOISE),
        ("`history`, likewise", "history", TIME_NOISE),
        ("`leaderboard`, likewise", "leaderboard", TIME_NOISE),
    ):
        row(f"{sizes.games:,} games, early: {what}", "lifetime", f"early_{figure}")
        level = (f"{most} x early", most, ("lifetime", "fowlplay", f"early_{figure}"))
        row("the same, late", "lifetime", f"late_{figure}", level)
    row("bytes stored a game of 4 turns", "lifetime", "bytes_a_game")
    row("bytes stored a game of 77 to 80 turns", "storage", "bytes_a_game")
    return table
