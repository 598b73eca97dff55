"""Runs the server under test, alone or as a cluster of two nodes."""

import os
import sqlite3
import subprocess
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

from fowlplay_client.session.server_command import SERVER_COMMAND
from tests.benchmarks.cost.processes import SERVER_CORE
from tests.support.engines import Postgres, Redis
from tests.support.processes import ServerProcess


def environment():
    """Returns the server's PYTHONPATH, in which a checkout stands for its packages' folders."""
    entries = [Path(e).resolve() for e in os.environ.get("PYTHONPATH", "").split(os.pathsep) if e]
    folders = [entry / part for entry in entries for part in ("server", "protocol", "")]
    return {"PYTHONPATH": os.pathsep.join(map(str, folders))}


def source():
    """Returns the folder from which the server is imported."""
    command = [*SERVER_COMMAND[:-2], "-c", "import fowlplay_server as s; print(s.__path__[0])"]
    return subprocess.check_output(command, env=os.environ | environment(), text=True).strip()


class Servers(ExitStack):
    def __init__(self, is_cluster, flags):
        super().__init__()
        self._is_cluster, self._flags, self._nodes = is_cluster, list(flags), []

    def __enter__(self):
        try:
            self._folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="fowlplay-")))
            self._store = ["--data", str(self._folder)]
            if self._is_cluster:
                self._postgres = self.enter_context(Postgres(durable=True))
                self._store = ["--database", self._postgres.url()]
                self._flags += [*self._store, "--redis", self.enter_context(Redis()).url()]
            self.callback(self._stop)
            self._start()
        except BaseException:
            self.close()
            raise
        return self

    @property
    def ports(self):
        """The first node's port, which takes the load, and the last node's."""
        return self._nodes[0].port, self._nodes[-1].port

    @property
    def pid(self):
        """The process of the node that takes the load."""
        return self._nodes[0].popen.pid

    def restart_after(self, sql):
        """Runs SQL while the server is down. `{bytes}` in it stands for a number `n` as bytes."""
        for node in self._nodes:
            node.popen.terminate()
            node.wait()
        self._nodes.clear()
        if self._is_cluster:
            script = sql.format(bytes="int8send(n)") + "; ANALYZE"
            self._postgres.run("psql", "-c", script, self._postgres.url())
        else:
            with closing(sqlite3.connect(self._folder / "fowlplay.db")) as db:
                db.executescript(f"BEGIN; {sql.format(bytes='CAST(n AS BLOB)')}; COMMIT")
        self._start()

    def ban(self, player):
        command = [*SERVER_COMMAND, "ban", *self._store, "--", player]
        subprocess.run(command, env=os.environ | environment(), check=True, stdout=subprocess.PIPE)

    def _start(self):
        # Two nodes and their database do not fit on one core, so a cluster is not pinned.
        under = [] if self._is_cluster else ["taskset", "-c", str(SERVER_CORE)]
        for _ in range(2 if self._is_cluster else 1):
            node = ServerProcess(self._folder, *self._flags, env=environment(), under=under)
            self._nodes.append(node)

    def _stop(self):
        for node in self._nodes:
            node.kill()
