"""The home folder and the files in it through which a client finds this machine's own server."""

import hmac
import os
import stat
import sys
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

import msgspec
import platformdirs
from msgspec import Struct

LOCK_FILE = "server.lock"
"""The file that a server locks, so that only one uses a data folder."""

ADDRESS_FILE = "address.json"
"""The file with the local server's `LocalAddress` while it runs. Only its owner can read it."""

PORT_FILE = "port"
"""The file with the port on which the local server listens when it hosts on the network."""

LOOPBACK_PORT_FILE = "loopback-port"
"""The file with its port on loopback. That is kept, since a browser ties its storage to a port."""

PAGE_FILE = "page.json"
"""The file with the `PageAccess`. `fowlplay web` writes it each time that it opens the page."""

TICKET_FILE = "page-ticket"
"""The file with the ticket for which that page is given the key, once."""


class PageAccess(Struct, frozen=True):
    """What lets the player's own page host. Unlike `LocalAddress.secret`, it loads no code."""

    key: str
    listen: str | None = None  # the one address to host on, or None for all
    internet: bool = False
    public_url: str | None = None
    cloudflared: str = "cloudflared"  # as the player's PATH has it, which the server's may not

    def opens(self, room: str, key: str) -> bool:
        """Says whether that is the key, or what a page has made of it for this room."""
        for_room = hmac.digest(self.key.encode(), room.encode(), "sha256").hex()
        return any(hmac.compare_digest(key.encode(), k.encode()) for k in (self.key, for_room))


class LocalAddress(Struct, frozen=True):
    url: str
    secret: str  # whoever can read it may ask the server to listen on the network
    pid: int


def home() -> Path:
    """Returns the folder named by `FOWLPLAY_HOME`, or else the platform's folder for user data."""
    chosen = os.environ.get("FOWLPLAY_HOME")
    if chosen:
        return Path(chosen).expanduser().absolute()
    return platformdirs.user_data_path("fowlplay", appauthor=False)


def read_port(path: Path) -> int | None:
    try:
        port = int(path.read_text())
    except (OSError, ValueError):
        return None
    return port if 0 < port < 65_536 else None


def read_page_access(folder: Path) -> PageAccess | None:
    try:
        return msgspec.json.decode((folder / PAGE_FILE).read_bytes(), type=PageAccess)
    except (OSError, msgspec.DecodeError):
        return None


def make_output_private() -> None:
    """Closes the file behind `> FILE` to other users, for a command that will print a key."""
    if sys.platform != "win32" and stat.S_ISREG(os.fstat(1).st_mode):
        try:
            os.fchmod(1, 0o600)
        except OSError as error:
            raise ValueError(f"Cannot keep that file from other users: {error.strerror}.") from None


def write_private(path: Path, data: bytes) -> None:
    """Replaces a file in one step with one that only its owner can read."""
    draft = path.with_name(f"{path.name}.{os.getpid()}.new")
    draft.touch(mode=0o600)
    with draft.open("wb") as file:
        file.write(data)
        flush_file(file)
    draft.replace(path)
    flush_folder(path.parent)


def make_private_folder(folder: Path) -> None:
    """Creates a folder that only its owner can enter, and that outlasts a power cut."""
    missing = [each for each in (folder, *folder.parents) if not each.exists()]
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for each in missing:
        flush_folder(each.parent)


def flush_file(file: BinaryIO) -> None:
    """Waits until the drive has the file's bytes. A new file's name also needs `flush_folder`."""
    file.flush()
    os.fsync(file.fileno())


def flush_folder(folder: Path) -> None:
    """Waits until the drive has the names in a folder."""
    with suppress(OSError):  # Windows and some network drives cannot be asked to
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
