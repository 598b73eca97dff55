"""Reads a breed from a user's own file. The folder's other modules decide whether to play it."""

import hashlib
import sys
from collections.abc import Iterable
from contextlib import redirect_stdout
from pathlib import Path
from typing import NamedTuple

from fowlplay_protocol import user_code, user_files
from fowlplay_server.duel_rules.chicken import Chicken

_MOST_BYTES = 256 * 1024


class BadBreed(ValueError):
    """The file is not a breed that can be played. The text is a sentence for its author."""


class BreedFile(NamedTuple):
    """A file as it was when it was read, so that what is checked is also what is played."""

    path: Path
    code: str

    @property
    def version(self) -> str:
        return hashlib.sha256(self.code.encode()).hexdigest()[:16]

    def define(self) -> type[Chicken]:
        """Runs the code and returns its breed. Raises `BadBreed` or `UserCodeError`."""
        with redirect_stdout(sys.stderr):
            module = user_code.run_module(self.path, self.code)
        found = {
            each
            for each in vars(module).values()
            if isinstance(each, type)
            and issubclass(each, Chicken)
            and each.__module__ == module.__name__
            and "breed" in vars(each)
        }
        if not found:
            raise BadBreed(
                f'{self.path} has no breed. It needs a subclass of Chicken with breed = "its name".'
            )
        if len(found) > 1:
            names = " and ".join(sorted(each.__name__ for each in found))
            raise BadBreed(f"{self.path} has several breeds, {names}. Give each its own file.")
        return found.pop()


def read_breed_file(path: Path) -> BreedFile:
    try:
        if not path.is_file():
            raise BadBreed(f"There is no such file as {path}.")
        if path.stat().st_size > _MOST_BYTES:
            raise BadBreed(
                f"{path} is larger than the {_MOST_BYTES >> 10} KiB that a breed can be."
            )
        return BreedFile(path, user_files.decode(path.read_bytes()))
    except OSError as error:
        raise BadBreed(f"Cannot read {path}: {error.strerror}.") from None


def files_in(paths: Iterable[Path]) -> list[Path]:
    """Returns the paths, with each folder replaced by the Python files in it."""
    return [
        file
        for path in paths
        for file in (sorted(path.glob("[!._]*.[pP][yY]")) if path.is_dir() else [path])
    ]
