"""Finds this machine's own server, and starts it if it is not running."""

import asyncio
import subprocess
import sys
import threading
import time
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from fowlplay_client.library.websocket import Unreachable
from fowlplay_client.session.server_command import SERVER_COMMAND
from fowlplay_protocol.folders import (
    ADDRESS_FILE,
    LOCK_FILE,
    LOOPBACK_PORT_FILE,
    PORT_FILE,
    LocalAddress,
    home,
    make_private_folder,
    read_port,
)

_START_SECONDS = 30


async def local_server() -> LocalAddress:
    folder = local_folder()
    log = folder / "server.log"
    give_up_at, child = time.monotonic() + _START_SECONDS, None
    try:
        make_private_folder(folder)
        while (address := _running(folder)) is None:
            if child is None or child.returncode == 0:  # 0: it met one that was on its way out
                child = _start(folder, log)
            elif child.returncode is not None:
                last_line = log.read_text(errors="replace").strip().rpartition("\n")[2]
                raise Unreachable(f"This machine's server did not start. {last_line}")
            if time.monotonic() > give_up_at:
                raise Unreachable(f"This machine's server did not start: see {log}.")
            await asyncio.sleep(0.02)
    except Unreachable:
        raise
    except OSError as error:
        raise Unreachable(
            f"Cannot keep data in {folder}: {error.strerror}."
            " Set FOWLPLAY_HOME to another folder, or use --server."
        ) from None
    return address


def build_sandbox() -> None:
    """Builds this machine's sandbox if need be, so that the wait has a progress bar."""
    from fowlplay_sandbox import build

    try:
        build.ensure_built()
    except build.BuildFailed as error:
        raise Unreachable(str(error)) from None


def local_ports() -> set[int]:
    """Returns the ports that the local server has used: on loopback, and for hosting."""
    ports = (read_port(local_folder() / name) for name in (LOOPBACK_PORT_FILE, PORT_FILE))
    return {port for port in ports if port}


def local_folder() -> Path:
    return home() / "local"


def _running(folder: Path) -> LocalAddress | None:
    try:
        address = msgspec.json.decode((folder / ADDRESS_FILE).read_bytes(), type=LocalAddress)
    except (FileNotFoundError, msgspec.DecodeError):
        return None
    try:
        # A killed server leaves its address behind, and that port may be a stranger's by now.
        with FileLock(folder / LOCK_FILE, timeout=0):
            (folder / ADDRESS_FILE).unlink(missing_ok=True)
            return None
    except Timeout:
        return address


def _start(folder: Path, log: Path) -> subprocess.Popen[bytes]:
    """Starts the server detached, because other clients share it and it outlives this terminal."""
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    is_long = log.exists() and log.stat().st_size > 1_000_000
    log.touch(mode=0o600)  # it has the codes of private rooms
    with log.open("wb" if is_long else "ab") as output:
        child = subprocess.Popen(
            [*SERVER_COMMAND, "local", str(folder)],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            cwd=folder,
            start_new_session=True,
            creationflags=flags,
        )
    threading.Thread(target=child.wait, daemon=True).start()
    return child
