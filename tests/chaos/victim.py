"""The thing being killed. The run needs only its `port`, `start`, `kill` and `stop`."""

import asyncio
import re
import sys


class OneServer:
    """A server process that comes back on the same data and port. Its log is kept in `folder`."""

    def __init__(self, folder, send_first_ms=None):
        self.port = 0
        self._folder = folder
        self._process = None
        hasty = ["tests.chaos.hasty_server", str(send_first_ms)]
        self._program = ["fowlplay_server"] if send_first_ms is None else hasty

    async def start(self):
        """Returns once all that was killed is serving again."""
        # Everybody comes from one address, so the per-address limits have to go.
        flags = ["--host", "127.0.0.1", "--port", self.port, "--data", self._folder, "--no-limits"]
        log = self._folder / "server.log"
        with log.open("ab") as stderr:
            self._process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-m", *self._program, "serve", *map(str, flags)),
                stdout=asyncio.subprocess.PIPE,
                stderr=stderr,
            )
        line = await asyncio.wait_for(self._process.stdout.readline(), 40)
        listening = re.match(rb"listening on \S+:(\d+)", line)
        assert listening, f"the server did not start:\n{log.read_text()[-2000:]}"
        self.port = int(listening[1])

    async def kill(self):
        self._process.kill()
        await self._process.wait()

    async def stop(self):
        """Ends everything, and as rudely, so that only what was stored is left."""
        if self._process and self._process.returncode is None:
            await self.kill()
