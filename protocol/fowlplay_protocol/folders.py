"""The home folder and the files in it through which a client finds this machine's own server."""

import os
from pathlib import Path

import platformdirs
from msgspec import Struct

LOCK_FILE = "server.lock"
"""The file that a server locks, so that only one uses a data folder."""

ADDRESS_FILE = "address.json"
"""The file with the local server's `LocalAddress` while it runs. Only its owner can read it."""

PORT_FILE = "port"
"""The file with the port on which the local server listens when it hosts on the network."""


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
