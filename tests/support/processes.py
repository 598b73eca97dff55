"""Real server and client processes, on loopback."""

import os
import queue
import re
import subprocess
import sys
import threading

from fowlplay_client.session.server_command import SERVER_COMMAND

FOWLPLAY = [sys.executable, "-m", "fowlplay_client"]
PATIENCE = 120  # since a server's workers have low priority, and starve beside other tests


class Process:
    """A `fowlplay` command on pipes, whose output can be waited for line by line."""

    def __init__(self, *arguments, env=None, under=(), program=FOWLPLAY, **popen):
        self.popen = subprocess.Popen(
            [*under, *program, *map(str, arguments)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            env={**os.environ, **(env or {})},
            **popen,
        )
        self.stdout = self.stderr = ""
        self._lines = queue.Queue()
        self._readers = [threading.Thread(target=r, daemon=True) for r in (self._out, self._err)]
        for reader in self._readers:
            reader.start()

    def _out(self):
        with self.popen.stdout as lines:
            for line in lines:
                self.stdout += line
                self._lines.put(line)
        self._lines.put(None)

    def _err(self):
        with self.popen.stderr as lines:
            for line in lines:
                self.stderr += line

    def expect(self, pattern):
        """Reads on to the next line that matches, and returns the match."""
        while True:
            try:
                line = self._lines.get(timeout=PATIENCE)
            except queue.Empty:
                line = None
            assert line is not None, f"no {pattern!r} in:\n{self.stdout}\n{self.stderr}"
            if found := re.search(pattern, line):
                return found

    def type(self, *lines):
        self.popen.stdin.write("".join(f"{line}\n" for line in lines))
        self.popen.stdin.flush()

    def wait(self):
        """Its exit status, once all its output has been read."""
        status = self.popen.wait(PATIENCE)
        for reader in self._readers:
            reader.join(PATIENCE)
        return status

    def kill(self):
        self.popen.kill()
        self.popen.wait(PATIENCE)


class ServerProcess(Process):
    def __init__(self, data, *flags, port=0, **popen):
        popen.setdefault("program", SERVER_COMMAND)  # what `fowlplay serve` becomes, but sooner
        super().__init__("serve", "--port", port, "--data", data, *flags, **popen)
        self.data = data
        self.url, port = self.expect(r"^listening on (wss?://\S+:(\d+))$").groups()
        self.port = int(port)


def run(*arguments, input="", env=None):
    """Runs a `fowlplay` command to its end."""
    return subprocess.run(
        [*FOWLPLAY, *map(str, arguments)],
        input=input,
        capture_output=True,
        encoding="utf-8",
        env={**os.environ, **(env or {})},
        timeout=PATIENCE,
    )
