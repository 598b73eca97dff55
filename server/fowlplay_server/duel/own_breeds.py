"""The ways in which a server gets users' breeds: `serve --breeds`, and the `load_breed` request."""

import hashlib
import logging
from collections.abc import Sequence
from contextlib import closing
from functools import lru_cache, partial
from pathlib import Path

import click

from fowlplay_protocol.class_folder import read_program
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.programs import Crashed, Program
from fowlplay_protocol.replies import LoadedBreed
from fowlplay_protocol.requests import LoadBreed
from fowlplay_sandbox import build
from fowlplay_server.duel import BREEDS, RULE_SETS, breed_rules
from fowlplay_server.duel.native_breeds import files_in
from fowlplay_server.duel.offered_breeds import OFFERED, CheckedBreed, offer
from fowlplay_server.fairness.payer import Payer
from fowlplay_server.net.session import Session
from fowlplay_server.rooms.manager import RoomManager
from fowlplay_server.workers.code_jobs import Attached
from fowlplay_server.workers.process_pool import ProcessPool
from fowlplay_server.workers.programs import FROM_FILES

log = logging.getLogger(__name__)

_MOST_FILES = 100  # so that `info` fits in a message


async def check_breed_program(
    manager: RoomManager, program: Program, payer: Payer | None
) -> CheckedBreed:
    """Stores a breed that keeps to the rules, or raises `Crashed`."""
    checked = await manager.programs.run(partial(_check, program), (), payer)
    await manager.programs.put(program)
    return checked


def _check(program: Program) -> CheckedBreed:
    return _check_once(program.main, tuple(program.files.items()))


@lru_cache(maxsize=256)  # since a breed is checked at every Run, also while only its bot changes
def _check_once(main: str, files: tuple[tuple[str, bytes], ...]) -> CheckedBreed:
    breed_rules.check(key := BREEDS.add(Program(main, dict(files))))
    return CheckedBreed(key, {rules: BREEDS[key].info(rules) for rules in RULE_SETS})


def _read(path: Path) -> Program:
    """Reads a breed's file. A duel stored before 0.2.0 knows it by the hash of its text alone."""
    program = read_program(path)
    FROM_FILES[program.version] = FROM_FILES[_text_hash(program)] = program
    return program


def _text_hash(program: Program) -> str:
    return hashlib.sha256(program.files[program.main]).hexdigest()[:16]


def _why_not(path: Path, error: Crashed | ValueError) -> str:
    if not isinstance(error, Crashed):
        return str(error)
    return "\n".join(filter(None, [error.fault.traceback, f"{path} cannot be played. {error}"]))


def _offer_all(context: click.Context, flag: click.Parameter, paths: Sequence[Path]) -> None:
    """A bad file in a folder is left out, so that one pupil's slip cannot stop a class's server."""
    if len(files := files_in(paths)) > _MOST_FILES:
        raise click.BadParameter(f"A server can offer {_MOST_FILES} files, not {len(files)}.")
    if files:
        build.ensure_built()
    elif paths:
        log.warning("--breeds has no .py files to offer")
    with closing(ProcessPool("breeds", 1)) as pool:
        for path in files:
            try:
                job = Attached(partial(_check, program := _read(path)), {})
                breed: CheckedBreed | Crashed = pool.threads.submit(pool.run, job.__call__).result()
                if isinstance(breed, Crashed):
                    raise breed
                name = breed.key.partition("@")[0]
                if (other := OFFERED.get(name)) and other.key != breed.key:
                    first = FROM_FILES[other.key.partition("@")[2]]
                    if _text_hash(first) != _text_hash(program):
                        raise ValueError(
                            f"{path} cannot be played: {first.main} has the name {name}."
                        )
                offer(breed)
                log.info("offering the breed %s from %s", name, path)
            except (Crashed, ValueError) as error:
                if path in paths:
                    click.echo(_why_not(path, error), err=True)
                    context.exit(1 if isinstance(error, Crashed) and error.fault.traceback else 2)
                log.error("%s is left out:\n%s", path, _why_not(path, error))


BREEDS_FLAG = click.Option(
    ["--breeds"],
    type=click.Path(exists=True, path_type=Path),
    multiple=True,
    callback=_offer_all,
    expose_value=False,
    help="Offer the breed in this Python file, or those in this folder.",
)


async def load_breed(session: Session, request: LoadBreed) -> LoadedBreed:
    session.require_owner(request.secret)
    path = Path(request.path)
    try:
        program = _read(path)
        await session.manager.programs.get(_text_hash(program))  # which stores it, for old duels
        offer(breed := await check_breed_program(session.manager, program, session.payer))
    except (Crashed, ValueError) as error:
        if isinstance(error, Crashed) and error.fault.traceback:
            return LoadedBreed(None, _why_not(path, error).splitlines())
        raise Refusal(Code.INVALID_OPTIONS, _why_not(path, error)) from None
    return LoadedBreed(breed.key)
