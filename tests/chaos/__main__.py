"""Plays many games while links are cut and the server is killed, then checks that none suffered."""

import argparse
import asyncio
import sys
import tempfile
import time
from pathlib import Path

from fowlplay_server.running import run as run_loop
from tests.chaos.storm import Plan, run
from tests.chaos.victim import OneServer


def positive(text):
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def show_progress(outcome):
    kills, games, actions = len(outcome.in_flight), outcome.unfinished[-1], outcome.in_flight[-1]
    print(f"kill {kills}: {games} games unfinished, {actions} actions in flight", file=sys.stderr)


async def main():
    parser = argparse.ArgumentParser("python -m tests.chaos", description=__doc__)
    for name in ("duels", "islands", "kills"):
        default = getattr(Plan, name)
        parser.add_argument(f"--{name}", type=positive, default=default, help=f"default {default}")
    parser.add_argument("--seed", type=int, default=Plan.seed)
    parser.add_argument(
        "--send-first",
        type=float,
        metavar="MS",
        help="break the server, so that it commits this long after it sends; the run should fail",
    )
    flags = parser.parse_args()
    plan, began = Plan(flags.duels, flags.islands, flags.kills, flags.seed), time.monotonic()
    with tempfile.TemporaryDirectory(prefix="fowlplay-chaos-") as folder:
        async with asyncio.timeout(60 + 20 * plan.kills + plan.seconds_to_finish):
            outcome = await run(plan, OneServer(Path(folder), flags.send_first), show_progress)
    faults = outcome.faults()
    for error in outcome.errors[:10]:
        print(error, file=sys.stderr)
    for table in ({"seconds": round(time.monotonic() - began), **outcome.figures()}, faults):
        print("\n" + "\n".join(f"{figure:>9,}  {name}" for name, figure in table.items()))
    sys.exit(1 if any(faults.values()) else 0)


if __name__ == "__main__":
    run_loop(main())  # as the server does: it lifts the limit on open sockets
