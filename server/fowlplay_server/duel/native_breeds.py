"""Runs a breed in this process, with its author's packages and debugger. No server does."""

import os
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import msgspec

from fowlplay_protocol import user_code, user_files
from fowlplay_protocol.faults import explain
from fowlplay_protocol.hooks import Call
from fowlplay_protocol.own_folder import OwnFolder
from fowlplay_protocol.programs import Crashed, Program
from fowlplay_sandbox.breed import SandboxedBreed
from fowlplay_sandbox.sandbox import Sandbox
from fowlplay_server.duel_rules.breed_server import BreedServer, find_breed
from fowlplay_server.duel_rules.chicken import Chicken

T = TypeVar("T")


def running(folder: Path, program: Program) -> SandboxedBreed:
    """Returns the breed behind the same checks as in a sandbox, so that practice is true."""
    return SandboxedBreed(program, lambda program: cast(Sandbox, _NoSandbox(folder, program)))


def files_in(paths: Iterable[Path]) -> list[Path]:
    """Returns the paths, with each folder replaced by the Python files in it."""
    return [
        file
        for path in paths
        for file in (sorted(path.glob("[!._]*.[pP][yY]")) if path.is_dir() else [path])
    ]


@cache
def in_files(paths: str) -> dict[str, type[Chicken]]:
    """Returns the breeds in a list of files and folders such as PATH is, by name."""
    files = files_in(map(Path, paths.split(os.pathsep)))
    modules = (user_code.run_module(file, user_files.decode(file.read_bytes())) for file in files)
    return {breed.breed: breed for breed in map(find_breed, modules)}


class _NoSandbox:
    fuel_used = 0
    ask_rival: Callable[[str], object]

    def __init__(self, folder: Path, program: Program) -> None:
        self._folder, self._program = OwnFolder(folder), program

    def request(self, request: Sequence[Any], fuel: int, kind: type[T]) -> T:
        try:
            with self._folder.entered():
                return msgspec.convert(msgspec.to_builtins(self._answer(*request)), kind)
        except (Exception, SystemExit) as error:
            raise Crashed(explain(error, self._program.files)) from None

    load = request

    def take_printed(self) -> str:
        return ""

    def _answer(self, name: str, *arguments: Any) -> object:
        if name == "load_breed":
            file = self._program.main
            module = user_code.run_as_it_is(Path(file), self._program.files[file].decode())
            self._server = BreedServer(module, file, self._ask)
            return self._server.describe()
        if name == "call":
            return self._server.call(Call(*msgspec.to_builtins(arguments)))
        self._server.audit()
        return None

    def _ask(self, call: Call) -> Any:
        return self.ask_rival(msgspec.json.encode(call).decode())
