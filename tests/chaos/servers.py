"""The servers under test.

`inject_fault` kills or freezes a process and returns the label that it is counted under.
`start` starts every process that is down.
"""

import asyncio
import re
import signal
import sys
from contextlib import ExitStack

from tests.support.engines import HAProxy, Postgres, Redis, free_port


class OneServer:
    """A server process that comes back on the same data and port. Its log is kept in `folder`."""

    def __init__(self, folder, send_first_ms=None, flags=(), port=0):
        self.port = port
        self.process = None
        self._folder, self._flags = folder, flags
        send_first = ["tests.chaos.hasty_server", str(send_first_ms)]
        self._program = ["fowlplay_server"] if send_first_ms is None else send_first

    async def start(self):
        if self.process and self.process.returncode is None:
            return
        # Everybody comes from one address, so the per-address limits have to go.
        flags = ["--host", "127.0.0.1", "--port", self.port, "--data", self._folder, "--no-limits"]
        self._folder.mkdir(exist_ok=True)
        log = self._folder / "server.log"
        with log.open("ab") as stderr:
            self.process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-m", *self._program, "serve", *map(str, flags), *self._flags),
                stdout=asyncio.subprocess.PIPE,
                stderr=stderr,
            )
        line = await asyncio.wait_for(self.process.stdout.readline(), 40)
        listening = re.match(rb"listening on \S+:(\d+)", line)
        assert listening, f"the server did not start:\n{log.read_text()[-2000:]}"
        self.port = int(listening[1])

    async def inject_fault(self):
        self.process.kill()
        await self.process.wait()
        return "servers killed"

    async def stop(self):
        """Kills the server, so that only what was stored is left."""
        if self.process and self.process.returncode is None:
            await self.inject_fault()

    close = stop


class ThreeNodes:
    """A cluster behind HAProxy. It goes through every kind of fault before it repeats one."""

    def __init__(self, folder, rng, send_first_ms=None, longest_seconds=12):
        self._rng, self._longest = rng, longest_seconds
        self._faults_left = []
        with ExitStack() as engines:
            self._postgres = engines.enter_context(Postgres(durable=True))
            self._redis = engines.enter_context(Redis())
            flags = "--database", self._postgres.url(), "--redis", self._redis.url()
            self._nodes = [OneServer(folder / n, send_first_ms, flags, free_port()) for n in "abc"]
            self.port = engines.enter_context(HAProxy([node.port for node in self._nodes])).port
            self._engines = engines.pop_all()

    async def start(self):
        for engine in (self._postgres, self._redis):
            if engine.process.poll() is not None:
                await asyncio.to_thread(engine.start)
        await asyncio.gather(*(node.start() for node in self._nodes))
        async with asyncio.timeout(40):
            for port in [*(node.port for node in self._nodes), self.port]:
                while not await _is_healthy(port):
                    await asyncio.sleep(0.1)

    async def inject_fault(self):
        if not self._faults_left:
            self._faults_left = [self._kill_node, self._freeze_node, self._stop_node]
            self._faults_left += [self._crash_postgres, self._crash_redis]
            self._rng.shuffle(self._faults_left)
        return await self._faults_left.pop()(self._rng.choice(self._nodes))

    async def _kill_node(self, node):
        await node.stop()
        return "nodes killed"

    async def _freeze_node(self, node):
        """Freezes a node until its lease runs out, so that it wakes with rooms it has lost."""
        node.process.send_signal(signal.SIGSTOP)
        await asyncio.sleep(self._rng.uniform(3.5, max(3.5, self._longest)))
        node.process.send_signal(signal.SIGCONT)
        return "nodes frozen"

    async def _stop_node(self, node):
        node.process.terminate()
        assert await node.process.wait() == 0
        return "nodes stopped by SIGTERM"

    async def _crash_postgres(self, node):
        await self._crash(self._postgres)
        return "crashes of PostgreSQL"

    async def _crash_redis(self, node):
        await self._crash(self._redis)
        return "crashes of Redis"

    async def _crash(self, engine):
        """Stops PostgreSQL or Redis. Half the time, it is restarted at once."""
        await asyncio.to_thread(engine.stop)
        await asyncio.sleep(max(0, self._rng.uniform(-self._longest, self._longest)))

    async def stop(self):
        for node in self._nodes:
            await node.stop()
        self._postgres.stop()
        self._redis.stop()

    async def close(self):
        await self.stop()
        self._engines.close()


async def _is_healthy(port):
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    writer.write(b"GET /healthz HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n")
    try:
        return b" 200 " in await reader.readline()
    finally:
        writer.close()
