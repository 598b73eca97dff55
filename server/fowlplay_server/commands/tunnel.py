"""A quick tunnel of `cloudflared`, and the keeper: the process that runs it.

A tunnel's name changes with every run, and a browser keeps its identity by name. So the tunnel is
not the server's child. The server holds a lease, a file that it keeps touching, and a server that
starts again in time takes that over. The keeper ends the tunnel once the lease is gone or stale.
"""

import ctypes
import os
import re
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from fowlplay_protocol.folders import write_private

_LEASE, _LOCK, _STATUS = "tunnel.lease", "tunnel.lock", "tunnel.json"
_LEASE_SECONDS = 30
_OPENING_SECONDS = 45  # cloudflared itself waits 15 s for a name, and then dials for ever
_TICK_SECONDS = 0.5
_PR_SET_PDEATHSIG = 1
_CUT_OFF = "The tunnel has lost its link to Cloudflare. Is this machine online?"
_MISSING = (
    "Playing across the internet needs Cloudflare's free program `cloudflared` on the PATH."
    " Get it from https://github.com/cloudflare/cloudflared/releases, or with"
    " `brew install cloudflared` or `winget install Cloudflare.cloudflared`."
)


class Status(msgspec.Struct, frozen=True):
    """How a tunnel stands. It is still opening while both fields are empty."""

    page: str = ""
    problem: str = ""


class Tunnel:
    """The server's side of the tunnel of one data folder."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._keeper: subprocess.Popen[bytes] | None = None

    def start(self, program: str, port: int) -> None:
        (self._folder / _STATUS).unlink(missing_ok=True)
        (self._folder / _LEASE).touch(mode=0o600)
        flags = 0
        if sys.platform == "win32":
            flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
        command = [sys.executable, "-P", "-m", __name__, str(self._folder), program, str(port)]
        self._keeper = subprocess.Popen(command, start_new_session=True, creationflags=flags)
        threading.Thread(target=self._keeper.wait, daemon=True).start()

    def renew(self) -> Status:
        """Renews the lease, and returns how the tunnel stands."""
        is_running = self.is_running  # asked first, since a keeper's last act is its status
        with suppress(OSError):
            os.utime(self._folder / _LEASE)
        status = Status()
        with suppress(OSError):
            status = msgspec.json.decode((self._folder / _STATUS).read_bytes(), type=Status)
        return status if is_running else Status(problem=status.problem or "The tunnel has closed.")

    def stop(self) -> None:
        (self._folder / _LEASE).unlink(missing_ok=True)

    @property
    def is_leased(self) -> bool:
        return (self._folder / _LEASE).exists()

    @property
    def is_running(self) -> bool:
        if self._keeper:
            return self._keeper.returncode is None
        try:
            with FileLock(self._folder / _LOCK, timeout=0):
                return False
        except Timeout:
            return True


def keep(folder: Path, program: str, port: int, lease_seconds: float = _LEASE_SECONDS) -> None:
    """Runs cloudflared for as long as the lease holds, and stores how it stands."""

    def store(status: Status) -> None:
        write_private(folder / _STATUS, msgspec.json.encode(status))

    with FileLock(folder / _LOCK), socket.create_server(("127.0.0.1", 0)) as free:
        metrics_port = free.getsockname()[1]
        free.close()
        try:
            child = _start_cloudflared(folder, program, port, metrics_port)
        except OSError as error:
            is_missing = isinstance(error, FileNotFoundError)
            problem = _MISSING if is_missing else f"Cannot run {program}: {error.strerror}."
            return store(Status(problem=problem))
        try:
            page, has_opened, give_up_at = "", False, time.monotonic() + _OPENING_SECONDS
            renewed_at, stale_ticks = 0, 0  # ticks, so that a laptop's sleep does not count
            while child.poll() is None and (has_opened or time.monotonic() < give_up_at):
                if (latest := _ready_page(metrics_port)) != page:
                    page, has_opened = latest, True
                    store(Status(page, "" if page else _CUT_OFF))
                try:
                    touched_at = (folder / _LEASE).stat().st_mtime_ns
                except FileNotFoundError:
                    return None
                stale_ticks = stale_ticks + 1 if touched_at == renewed_at else 0
                renewed_at = touched_at
                if stale_ticks * _TICK_SECONDS > lease_seconds:
                    return None
                time.sleep(_TICK_SECONDS)
            what = "cannot reach Cloudflare on port 7844" if child.poll() is None else "has stopped"
            return store(Status(problem=f"cloudflared {what}: {_last_words(folder)}"))
        finally:
            child.terminate()
            with suppress(subprocess.TimeoutExpired):
                child.wait(1)  # and not for its 30 s of grace
            child.kill()
            child.wait()


def _start_cloudflared(
    folder: Path, program: str, port: int, metrics_port: int
) -> subprocess.Popen[bytes]:
    """Starts it with none of the user's settings, whose rules could expose other services."""
    write_private(config := folder / "cloudflared.yml", b"{}\n")
    command = [program, "tunnel", "--config", str(config), "--no-autoupdate"]
    command += ["--protocol", "auto"]  # some releases otherwise insist on UDP
    command += ["--url", f"http://127.0.0.1:{port}", "--metrics", f"127.0.0.1:{metrics_port}"]
    env = {name: value for name, value in os.environ.items() if not name.startswith("TUNNEL_")}
    (log := folder / "cloudflared.log").touch(mode=0o600)
    with log.open("wb") as output:
        tie = _die_with_parent if sys.platform == "linux" else None
        return subprocess.Popen(command, stdout=output, stderr=output, env=env, preexec_fn=tie)


def _die_with_parent() -> None:
    """Has Linux kill this process when the keeper dies, even of SIGKILL."""
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, 9)


def _ready_page(metrics_port: int) -> str:
    """Returns the tunnel's address while it is connected. Its log names it before that."""
    server = HTTPConnection("127.0.0.1", metrics_port, timeout=5)
    with suppress(OSError, HTTPException, msgspec.DecodeError), closing(server):
        server.request("GET", "/ready")
        (ready := server.getresponse()).read()
        server.request("GET", "/quicktunnel")
        name = msgspec.json.decode(server.getresponse().read()).get("hostname")
        if ready.status == 200 and name:
            return f"https://{name.removeprefix('https://')}/"
    return ""


def _last_words(folder: Path) -> str:
    """Returns the last line of cloudflared's log that is more than information."""
    lines = (folder / "cloudflared.log").read_text(errors="replace").splitlines()
    errors = [line for line in lines if line.strip() and " INF " not in line]
    return re.sub(r"^\S+ (ERR|WRN|FTL) ", "", errors[-1])[:300] if errors else "it gave no reason."


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    keep(Path(sys.argv[1]), sys.argv[2], int(sys.argv[3]))
