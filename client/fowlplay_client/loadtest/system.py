"""Raises the limit on open files for a load test, and starts its throwaway server."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import platformdirs

from fowlplay_client.library.websocket import Unreachable
from fowlplay_client.session.server_command import SERVER_COMMAND

_SPARE = 50  # descriptors that are not connections, here or in the throwaway server


def raise_open_file_limit(connections: int) -> None:
    """Makes room for that many connections, or raises ValueError."""
    if sys.platform != "win32":
        import resource

        wanted = connections + _SPARE
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if soft == resource.RLIM_INFINITY or soft >= wanted:
            return
        try:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
        except (ValueError, OSError):
            raise ValueError(
                f"Too few file descriptors: {connections:,} connections need {wanted:,}, which the "
                "system does not allow. Raise the hard limit (ulimit -Hn), or ask for fewer."
            ) from None


@contextmanager
def throwaway_server(connections: int) -> Iterator[str]:
    """Starts a server on loopback and yields its URL. Afterwards it removes all its data."""
    # Each flag of `serve` is also a variable, and an operator's shell may have set the real ones.
    clean = {name: value for name, value in os.environ.items() if not name.startswith("FOWLPLAY_")}
    flags = ["--host", "127.0.0.1", "--port", "0", "--no-limits"]
    flags += ["--connections", str(connections + _SPARE)]
    # /tmp is often in memory, where a flush is free and the figures would flatter.
    disk = os.environ.get("TMPDIR") or platformdirs.user_cache_dir(ensure_exists=True)
    with TemporaryDirectory(
        prefix="fowlplay-loadtest-", dir=disk, ignore_cleanup_errors=True
    ) as folder:
        log = Path(folder, "server.log")
        with (
            log.open("wb") as errors,
            subprocess.Popen(
                [*SERVER_COMMAND, "serve", *flags],
                env={**clean, "FOWLPLAY_HOME": folder},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=errors,
                text=True,
                # Ctrl-C is for the generator, which still needs the server for its last turns.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            ) as server,
        ):
            try:
                assert server.stdout
                if not (listening := server.stdout.readline()):
                    last_line = log.read_text(errors="replace").strip().rpartition("\n")[2]
                    raise Unreachable(f"The throwaway server did not start. {last_line}")
                yield listening.split()[-1]
            finally:
                server.terminate()
                with suppress(subprocess.TimeoutExpired):
                    server.wait(10)
                server.kill()
