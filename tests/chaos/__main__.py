"""Plays many games while links are cut and the server is killed, then checks every game's log."""

import argparse
import asyncio
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from random import Random

from fowlplay_server.commands.startup import run as run_loop
from tests.chaos.runner import Plan, run
from tests.chaos.servers import OneServer, ThreeNodes


def positive(text):
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def show_progress(outcome):
    kills, games, actions = len(outcome.in_flight), outcome.unfinished[-1], outcome.in_flight[-1]
    print(f"kill {kills}: {games} games unfinished, {actions} actions in flight", file=sys.stderr)


async def main():
    parser = argparse.ArgumentParser("python -m tests.chaos", description=__doc__)
    for name in ("duels", "islands", "tournaments", "kills"):
        default = getattr(Plan, name)
        parser.add_argument(f"--{name}", type=positive, default=default, help=f"default {default}")
    parser.add_argument("--seed", type=int, default=Plan.seed)
    parser.add_argument(
        "--send-first",
        type=float,
        metavar="MS",
        help="break the server, so that it commits this long after it sends; the run should fail",
    )
    parser.add_argument("--cluster", action="store_true", help="three nodes behind HAProxy")
    parser.add_argument("--logs", type=Path, help="keep the servers' logs in this new folder")
    flags = parser.parse_args()
    plan = Plan(flags.duels, flags.islands, flags.kills, flags.tournaments, flags.seed)
    began = time.monotonic()
    with tempfile.TemporaryDirectory(prefix="fowlplay-chaos-") as folder:
        if flags.logs:
            (folder := flags.logs).mkdir()
        if flags.cluster:
            # A fault affects only some of the games, so most clocks run for the whole run.
            plan = replace(plan, clock={"initial": 3600, "increment": 3})
            servers = ThreeNodes(Path(folder), Random(plan.seed), flags.send_first)
        else:
            servers = OneServer(Path(folder), flags.send_first)
        async with asyncio.timeout(60 + 30 * plan.kills + plan.seconds_to_finish):
            outcome = await run(plan, servers, show_progress)
    faults = outcome.faults()
    for error in outcome.errors[:10]:
        print(error, file=sys.stderr)
    for table in ({"seconds": round(time.monotonic() - began), **outcome.figures()}, faults):
        print("\n" + "\n".join(f"{figure:>9,}  {name}" for name, figure in table.items()))
    sys.exit(1 if any(faults.values()) else 0)


if __name__ == "__main__":
    run_loop(main())  # as the server does: it lifts the limit on open sockets
