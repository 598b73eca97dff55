"""What a load test needs of this machine: file descriptors, and perhaps a server of its own."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from fowlplay_client.library.dial import Unreachable
from fowlplay_client.session.server_command import SERVER_COMMAND

_SPARE = 50  # descriptors that are not connections, here or in the throwaway server


def allow_connections(connections: int) -> None:
    """Raises the limit on open files, or says that it cannot."""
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
    """The URL of a new server on loopback, which goes with all its data afterwards."""
    # Each flag of `serve` is also a variable, and an operator's shell may have set the real ones.
    clean = {name: value for name, value in os.environ.items() if not name.startswith("FOWLPLAY_")}
    flags = ["--host", "127.0.0.1", "--port", "0", "--no-limits"]
    flags += ["--connections", str(connections + _SPARE)]
    own_group = 0
    if sys.platform == "win32":
        own_group = subprocess.CREATE_NEW_PROCESS_GROUP
    with TemporaryDirectory(prefix="fowlplay-loadtest-", ignore_cleanup_errors=True) as folder:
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
                creationflags=own_group,
            ) as server,
        ):
            try:
                assert server.stdout
                if not (listening := server.stdout.readline()):
                    last_words = log.read_text(errors="replace").strip().rpartition("\n")[2]
                    raise Unreachable(f"The throwaway server did not start. {last_words}")
                yield listening.split()[-1]
            finally:
                server.terminate()
                with suppress(subprocess.TimeoutExpired):
                    server.wait(10)
                server.kill()
