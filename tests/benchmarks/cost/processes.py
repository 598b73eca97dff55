"""Runs the servers on one core and the load on another, and reads their CPU and memory use."""

import json
import os
import re
import resource
import select
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path

HERE = Path(__file__).parent
TIMEOUT_SECONDS = 180
_CORES = sorted(os.sched_getaffinity(0))
SERVER_CORE, LOAD_CORE = _CORES[0], _CORES[-1]


class Failed(Exception):
    """A run went wrong, so none of its figures count."""


def install_packages():
    lock, stamp = HERE / "package-lock.json", HERE / "node_modules" / ".installed-from"
    if not stamp.exists() or stamp.read_bytes() != lock.read_bytes():
        flags = ["--prefer-offline", "--no-audit", "--no-fund", "--ignore-scripts"]
        subprocess.run(["npm", "ci", *flags], cwd=HERE, check=True, stdout=sys.stderr)
        stamp.write_bytes(lock.read_bytes())


def build_sqlite():
    """Runs better-sqlite3's install script, which compiles it if it cannot fetch a binary."""
    if not (HERE / "node_modules/better-sqlite3/build/Release/better_sqlite3.node").exists():
        env = {"npm_config_nodedir": str(Path(shutil.which("node")).resolve().parents[1])}
        command = ["npm", "rebuild", "better-sqlite3"]
        subprocess.run(command, cwd=HERE, env=os.environ | env, check=True, stdout=sys.stderr)


def most_duels():
    """Returns how many duels the open files and the ephemeral ports leave room for."""
    low, high = map(int, Path("/proc/sys/net/ipv4/ip_local_port_range").read_text().split())
    return (min(resource.getrlimit(resource.RLIMIT_NOFILE)[1], high - low) - 500) // 2


def stolen_ms():
    """Returns for how long a virtual machine's host has kept the server's core from running."""
    line = re.search(rf"^cpu{SERVER_CORE} .*", Path("/proc/stat").read_text(), re.MULTILINE)[0]
    return int(line.split()[8]) * 1000 // os.sysconf("SC_CLK_TCK")


def _start(core, *command, env=None, **pipes):
    env = {**os.environ, "NODE_ENV": "production", **(env or {})}
    pinned = [] if core is None else ["taskset", "-c", str(core)]
    return subprocess.Popen([*pinned, *map(str, command)], env=env, **pipes)


def _process_tree(pid):
    yield pid
    for children in Path(f"/proc/{pid}/task").glob("*/children"):
        for child in children.read_text().split():
            yield from _process_tree(int(child))


class Running:
    """A server that somebody else started. Without its pid, its CPU and memory read as 0."""

    name = "fowlplay"

    def __init__(self, url, pid):
        self.url, self.pid = url, pid

    def __enter__(self):
        return self

    def __exit__(self, *_):
        pass

    def process_tree(self):
        return list(_process_tree(self.pid)) if self.pid else []

    def cpu(self):
        """Returns the user and system seconds of all its threads and children."""
        for _ in range(5):
            with suppress(OSError):  # a child ended as it was read
                return self._cpu()
        return self._cpu()

    def _cpu(self):
        seconds = 0
        for pid in self.process_tree():
            # clock_getcpuclockid(pid): utime + stime of /proc/PID/stat, not rounded to 10 ms.
            seconds += time.clock_gettime(~pid << 3 | 2)
            stat = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
            seconds += (int(stat[13]) + int(stat[14])) / os.sysconf("SC_CLK_TCK")  # ended ones
        return seconds

    def rss(self):
        """Returns its resident KiB, with its children's."""
        statms = (Path(f"/proc/{pid}/statm").read_text() for pid in self.process_tree())
        return sum(int(statm.split()[1]) for statm in statms) * os.sysconf("SC_PAGESIZE") / 1024

    def audit(self, load, sample):
        return load.do("audit", sample=sample)["games"]


class Server(Running):
    """A fresh server with a temporary folder. A peer's name ends with how it stores turns."""

    def __init__(self, name, python=sys.executable):
        self.name, self._python = name, python
        self._peer, _, self._storage = name.partition("-")
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url = f"ws://127.0.0.1:{self.port}"

    def __enter__(self):
        self._folder = tempfile.TemporaryDirectory(prefix="fowlplay-cost-")
        self.home = Path(self._folder.name)
        self.start()
        return self

    def __exit__(self, error, *_):
        self.kill()
        if error:
            print(re.sub(r".* INFO .*\n", "", self._log())[-2000:], file=sys.stderr)
        self._folder.cleanup()

    def start(self):
        if self.name == "fowlplay":
            command = [self._python, "-m", "fowlplay_client", "serve", "--no-limits"]
            command += ["--data", self.home / "data", "--port", self.port]
        else:
            peers = HERE / "peers"
            command = ["node", "--import", peers / "collect.mjs", peers / f"{self._peer}.mjs"]
            command += [self.port, self._storage, self.home / "turns.db"]
        with (self.home / "log").open("w") as log:
            env = {"FOWLPLAY_HOME": str(self.home)}
            self._popen = _start(SERVER_CORE, *command, env=env, stdout=log, stderr=log)
        self.pid = self._popen.pid
        self._wait_for_log("listening on")

    def kill(self):
        if self._popen.poll() is None:
            for pid in self.process_tree():
                os.kill(pid, signal.SIGKILL)
        self._popen.wait()

    def collect_garbage(self):
        """Tells a Node server to collect garbage. Fowlplay is measured as it stands."""
        if self.name != "fowlplay":
            times = self._log().count("collected")
            self._popen.send_signal(signal.SIGURG)
            self._wait_for_log("collected", times + 1)
        time.sleep(0.5)

    def audit(self, load, sample):
        """Kills the server, and counts the games of a sample that come back whole."""
        if self._storage:
            played = load.do("count_turns")["turns"]
            with closing(sqlite3.connect(self.home / "turns.db")) as db:
                (stored,) = db.execute("SELECT count(*) FROM turns").fetchone()
            if stored != played:
                raise Failed(f"{self.name} stored {stored} of {played} turns")
        if self.name != "fowlplay":
            return 0
        load.do("expect_disconnect")
        self.kill()
        self.start()
        return super().audit(load, sample)

    def stored_bytes(self):
        """Returns the bytes in use, without the journal, which is capped and short-lived."""
        self._popen.terminate()
        self._popen.wait(TIMEOUT_SECONDS)
        with closing(sqlite3.connect(self.home / "data/fowlplay.db")) as db:
            db.execute("DELETE FROM journal")  # never committed
            pages, free, size = (
                db.execute(f"PRAGMA {name}").fetchone()[0]
                for name in ("page_count", "freelist_count", "page_size")
            )
        return (pages - free) * size

    def _log(self):
        return (self.home / "log").read_text()

    def _wait_for_log(self, words, times=1):
        give_up_at = time.monotonic() + TIMEOUT_SECONDS
        while len(re.findall(f"^{words}", self._log(), re.MULTILINE)) < times:
            if self._popen.poll() is not None or time.monotonic() > give_up_at:
                self.kill()
                raise Failed(f"{self.name} never said {words!r}:\n{self._log()[-2000:]}")
            time.sleep(0.02)


class Load:
    """The load generator, load/main.mjs, which runs one command at a time."""

    def __init__(self, server, core=LOAD_CORE):
        # A young generation this large keeps the load's own collections rare.
        node = ["node", "--min-semi-space-size=64", "--max-semi-space-size=64"]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        client = server.name.partition("-")[0]
        self._popen = _start(core, *node, HERE / "load/main.mjs", client, server.url, **pipes)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._popen.kill()
        self._popen.communicate()

    def is_running(self):
        return self._popen.poll() is None

    def do(self, command, **fields):
        if self._popen.poll() is None:
            print(json.dumps({"command": command, **fields}), file=self._popen.stdin, flush=True)
        if not select.select([self._popen.stdout], [], [], TIMEOUT_SECONDS)[0]:
            raise Failed(f"the load's {command!r} took more than {TIMEOUT_SECONDS} s")
        if not (reply := self._popen.stdout.readline()):
            raise Failed(f"the load met an error by the end of {command!r}")
        return json.loads(reply)
