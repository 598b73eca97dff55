"""One address keeps 300 HTTP requests unfinished, and opens another for each that is closed."""

import asyncio
from collections import Counter
from contextlib import closing
from pathlib import Path

from .trial import SCHOOL

SOCKETS = 300
TARGET_MB = 10
START = b"GET / HTTP/1.1\r\nHost: 127.0.0.1\r\n"
HEADER = b"X-Padding: %s\r\n" % (b"a" * 8_000)


def resident_mb(pid):
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.partition("VmRSS:")[2].split()[0]) * 1024 / 1e6


async def requests(trial, headers):
    """Each request has that many headers of 8 KB. Two fit the server's limit, and 125 are 1 MB."""
    head, pid, done = START + HEADER * headers, trial.servers.pid, Counter()

    async def stall():
        reader, writer = await asyncio.open_connection(
            "127.0.0.1", trial.port, local_addr=(SCHOOL, 0)
        )
        done["sockets"] += 1
        with closing(writer):
            writer.write(head)
            await reader.read()

    async def keep_stalling():
        while True:  # with a pause, so that the closed ones do not use up the address's ports
            await asyncio.gather(stall(), asyncio.sleep(1), return_exceptions=True)

    async def weigh_and_then_the_class():
        """The class comes afterwards, because its duels take memory too."""
        for _ in range(200):
            await asyncio.sleep(0.01)
            done["MB"] = max(done["MB"], resident_mb(pid) - before)
        await trial.classmates()

    before = resident_mb(pid)
    loads = (keep_stalling() for _ in range(SOCKETS))
    await trial.measure(*loads, during=weigh_and_then_the_class())
    trial.misses += ["memory"] * (done["MB"] >= TARGET_MB)
    return f"{done['sockets']:,} sockets opened, and at most {done['MB']:.1f} MB held"
