"""Measures how long `fowlplay serve` takes to start, with and without a long history.

python -m tests.benchmarks.start_up [FINISHED_GAMES]
"""

import random
import sqlite3
import statistics
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from tests.support.in_memory import Server, start_duel
from tests.support.processes import ServerProcess

RUNNING_DUELS = 200
TURNS = 60


def fill(path, finished):
    """Really plays the running duels and one finished one, which is then copied."""
    rng = random.Random(1)
    with closing(Server(path, rooms_per_address=1000)) as server:
        *players, room = start_duel(server)
        for ply in range(TURNS - 1):
            action = rng.choice(players[0].state(room)["legal"])
            assert players[ply % 2].act(room, **action)["type"] == "ok"
        players[0].act(room, "resign")
        for _ in range(RUNNING_DUELS):
            start_duel(server)
    with closing(sqlite3.connect(path)) as db, db:
        db.executemany(
            "INSERT INTO rooms (code, game, status, status_at, seq, saved)"
            " SELECT ?, game, status, status_at, seq, saved FROM rooms WHERE id = 1",
            ((f"{number:08}",) for number in range(finished)),
        )
        db.execute(
            "INSERT INTO bundles SELECT id, last_seq, messages"
            " FROM rooms CROSS JOIN bundles WHERE room = 1 AND id > ?",
            (RUNNING_DUELS + 1,),
        )


def seconds_to_start(folder):
    began = time.perf_counter()
    server = ServerProcess(folder)
    seconds = time.perf_counter() - began
    server.popen.terminate()
    server.wait()
    assert f"with {RUNNING_DUELS} rooms running" in server.stderr
    return seconds


def main(games=100_000):
    for finished in (0, int(games)):
        with tempfile.TemporaryDirectory() as folder:
            fill(path := Path(folder) / "fowlplay.db", finished)
            times = [seconds_to_start(folder) for _ in range(5)]
            print(
                f"{finished:>7,} finished games, {path.stat().st_size / 1e6:,.0f} MB:"
                f" median {statistics.median(times):.2f} s, slowest {max(times):.2f} s"
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
