"""The ways in which a server gets users' breeds: `serve --breeds`, and the `load_breed` request."""

import asyncio
import logging
import os
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path

import click
import msgspec

from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.folders import write_private
from fowlplay_protocol.replies import LoadedBreed
from fowlplay_protocol.requests import LoadBreed
from fowlplay_protocol.user_code import UserCodeError
from fowlplay_server.duel import BREEDS
from fowlplay_server.duel.breed_checker import BreedChecker
from fowlplay_server.duel.breed_file import BadBreed, BreedFile, files_in, read_breed_file
from fowlplay_server.net.session import Session

log = logging.getLogger(__name__)

_MOST_FILES = 100  # so that `info` fits in a message
_PATHS_FILE = "breeds.json"


def offer_file(path: Path, checker: BreedChecker, offered: dict[str, BreedFile]) -> str:
    """Checks a file, offers its breed and adds it to `offered`, where its name must be free."""
    file = read_breed_file(path)
    for name, other in offered.items():
        if other.code == file.code:
            return name
    name = checker.check(file)
    if name in offered:
        raise BadBreed(
            f"{path} cannot be played: the name {name} is taken by {offered[name].path}."
        )
    BREEDS.offer(file)
    offered[name] = file
    return name


def _offer_all(context: click.Context, flag: click.Parameter, paths: Sequence[Path]) -> None:
    """A bad file in a folder is left out, so that one pupil's slip cannot stop a class's server."""
    BREEDS.paths = list(paths)
    if len(files := files_in(paths)) > _MOST_FILES:
        raise click.BadParameter(f"A server can offer {_MOST_FILES} files, not {len(files)}.")
    offered: dict[str, BreedFile] = {}
    with closing(BreedChecker()) as checker:
        for path in files:
            try:
                log.info("offering the breed %s from %s", offer_file(path, checker, offered), path)
            except (BadBreed, UserCodeError) as error:
                if path in paths:
                    click.echo(error, err=True)
                    context.exit(2 if isinstance(error, BadBreed) else 1)
                log.error("%s is left out:\n%s", path, error)
    if paths and not files:
        log.warning("--breeds has no .py files to offer")


BREEDS_FLAG = click.Option(
    ["--breeds"],
    type=click.Path(exists=True, path_type=Path),
    multiple=True,
    callback=_offer_all,
    expose_value=False,
    help="Offer the breed in this Python file, or those in this folder.",
)


def recall_paths(folder: Path) -> None:
    """Tells the on-demand server where its player's breeds were, for duels that are resumed."""
    BREEDS.paths = []
    with suppress(OSError, msgspec.DecodeError):
        stored = msgspec.json.decode((folder / _PATHS_FILE).read_bytes(), type=list[str])
        BREEDS.paths = list(map(Path, stored))


async def load_breed(session: Session, request: LoadBreed) -> LoadedBreed:
    folder = session.require_owner(request.secret).folder
    try:
        file = await asyncio.to_thread(_read_and_check, Path(request.path))
        breed = BREEDS.offer(file)
    except BadBreed as error:
        raise Refusal(Code.INVALID_OPTIONS, str(error)) from None
    except UserCodeError as error:
        return LoadedBreed(None, str(error).splitlines())
    BREEDS.paths = [file.path, *(path for path in BREEDS.paths if path != file.path)][:_MOST_FILES]
    write_private(folder / _PATHS_FILE, msgspec.json.encode(list(map(os.fspath, BREEDS.paths))))
    return LoadedBreed(BREEDS.key_of(breed))


def _read_and_check(path: Path) -> BreedFile:
    with closing(BreedChecker()) as checker:
        checker.check(file := read_breed_file(path))
    return file
