"""Runs real PostgreSQL, Redis and HAProxy servers, on loopback and in temporary folders."""

import itertools
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from tests.support.processes import PATIENCE

# PostgreSQL refuses to run as root.
_UNPRIVILEGED = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None


class NotInstalled(Exception):
    """A program is not installed."""


def find(*names, package):
    debians = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    path = os.pathsep.join([os.environ.get("PATH", ""), "/usr/sbin", *map(str, debians)])
    for name in names:
        if found := shutil.which(name, path=path):
            return Path(found).resolve() if name == "initdb" else Path(found)
    raise NotInstalled(f"{names[0]} is not installed. On Debian: apt install {package}")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Engine:
    """A server process in a temporary folder. It keeps its port when it is restarted."""

    user = None
    quick_exit = signal.SIGKILL

    def __init__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="fowlplay-engine-"))
        self.port = free_port()
        self.process = None
        if self.user:
            shutil.chown(self.folder, self.user)

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)

    def start(self):
        log = self.folder / "log"
        with log.open("ab") as output:
            self.process = subprocess.Popen(
                list(map(str, self.command())),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                user=self.user,
                cwd=self.folder,
            )
        give_up_at = time.monotonic() + PATIENCE
        while not self.is_ready():
            assert self.process.poll() is None and time.monotonic() < give_up_at, log.read_text()
            time.sleep(0.02)

    def stop(self):
        """Kills the process, as a crash would."""
        if self.process and self.process.poll() is None:
            self.process.send_signal(self.quick_exit)
            self.process.wait(PATIENCE)

    def is_ready(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True
        return False


class Postgres(Engine):
    """A PostgreSQL server. Unless `durable`, it skips fsync, which matters only in a power cut."""

    user = _UNPRIVILEGED
    quick_exit = signal.SIGQUIT  # no checkpoint, so the next start is a crash recovery

    def __init__(self, durable=False):
        self._programs = find("initdb", package="postgresql").parent
        self._settings = [] if durable else ["--fsync=off", "--shared_buffers=16MB"]
        self._numbers = itertools.count()
        super().__init__()

    def command(self):
        data = self.folder / "data"
        if not data.exists():
            setup = ["--auth=trust", "--username=fowlplay", "--encoding=UTF8", "--locale=C"]
            self.run("initdb", *setup, "--no-sync", data)
        listen = ["-h", "127.0.0.1", "-p", self.port, "-k", ""]
        return [self._programs / "postgres", "-D", data, *listen, *self._settings]

    def is_ready(self):
        with suppress(OSError, IndexError):
            lines = (self.folder / "data/postmaster.pid").read_text().split("\n")
            return lines[7].strip() == "ready"
        return False

    def start(self):
        (self.folder / "data/postmaster.pid").unlink(missing_ok=True)
        super().start()

    def url(self, name="postgres", port=None):
        return f"postgresql://fowlplay@127.0.0.1:{port or self.port}/{name}?sslmode=disable"

    def new_database(self, *options):
        """Creates an empty database, and returns its name."""
        name = f"test{next(self._numbers)}"
        self.run("createdb", "-h", "127.0.0.1", "-p", self.port, "-U", "fowlplay", *options, name)
        return name

    def run(self, program, *arguments, **options):
        command = [self._programs / program, *map(str, arguments)]
        done = subprocess.run(
            command, user=self.user, cwd=self.folder, capture_output=True, text=True, **options
        )
        assert done.returncode == 0, done.stderr
        return done.stdout


class Redis(Engine):
    def __init__(self):
        self._program = find("redis-server", "valkey-server", package="redis-server")
        super().__init__()

    def command(self):
        return [self._program, "--bind", "127.0.0.1", "--port", self.port, "--save", ""]

    def url(self, port=None):
        return f"redis://127.0.0.1:{port or self.port}"


class HAProxy(Engine):
    """A load balancer with the manual's configuration, and no sticky sessions."""

    def __init__(self, ports):
        self._program, self._ports = find("haproxy", package="haproxy"), ports
        super().__init__()
        self.url = f"ws://127.0.0.1:{self.port}"

    def command(self):
        manual = (Path(__file__).parents[2] / "docs/host/cluster.md").read_text(encoding="utf-8")
        given = manual.partition("```haproxy\n")[2].partition("```")[0].splitlines()
        lines = [
            line for line in given if line.split()[:1] not in (["server"], ["user"], ["group"])
        ]
        lines = [f"bind 127.0.0.1:{self.port}" if " bind " in line else line for line in lines]
        lines += [f"server node{port} 127.0.0.1:{port}" for port in self._ports]
        (self.folder / "haproxy.cfg").write_text("\n".join(lines) + "\n")
        return [self._program, "-f", self.folder / "haproxy.cfg"]
