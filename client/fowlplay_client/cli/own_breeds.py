"""`--breed FILE.py`: has this machine's own server load a breed from the player's file."""

import os
from pathlib import Path

from fowlplay_client import Invite
from fowlplay_client.session.files import expand
from fowlplay_client.session.launcher import Launcher
from fowlplay_client.session.local_server import build_sandbox, local_server
from fowlplay_protocol.programs import Program
from fowlplay_protocol.user_code import UserCodeError


def read_breed(text: str) -> str:
    return text if _is_file(text) else text.lower()


async def load_if_file(
    launcher: Launcher, breed: str | None, invite: Invite | None = None
) -> str | None:
    """Returns the breed as the server knows it. Only a path is sent, and to no other server."""
    if breed is None or not _is_file(breed):
        return breed
    if launcher.server_of(invite) is not None:
        raise ValueError(
            f"{breed} can be played only on this machine's own server, since it is not sent to"
            " others. Host the duel yourself without --server, or have that server's operator offer"
            " it with `fowlplay serve --breeds`."
        )
    build_sandbox()
    async with launcher.connect(invite) as client:
        loaded = await client.load_breed(_path(breed), (await local_server()).secret)
    if loaded.breed is None:
        raise UserCodeError("\n".join(loaded.traceback))
    return loaded.breed


def show_to_bots(*breeds: str | None) -> None:
    """Lets `Game.from_state` find these files, in the bots that are loaded afterwards."""
    files = [str(_path(breed)) for breed in breeds if breed and _is_file(breed)]
    if files:
        os.environ["FOWLPLAY_BREEDS"] = os.pathsep.join(files)


def program_of(breed: str | None) -> Program | None:
    """Returns a breed's file as a bot in the sandbox needs it, to look ahead exactly."""
    from fowlplay_protocol.class_folder import read_program

    return read_program(_path(breed)) if breed and _is_file(breed) else None


def _is_file(breed: str) -> bool:
    return breed.lower().endswith(".py")


def _path(breed: str) -> Path:
    return expand(breed).absolute()
