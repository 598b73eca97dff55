"""Reads and creates files that a player names. A failure is a ValueError with a sentence."""

import io
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

from fowlplay_protocol.folders import flush_file, flush_folder
from fowlplay_protocol.text import quoted


def expand(path: Path | str) -> Path:
    """Expands `~`. Unlike `Path.expanduser`, it does not raise for a user who does not exist."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def exists(path: Path | str) -> bool:
    """Unlike `Path.exists`, this does not raise for a name that is too long or forbidden."""
    return os.path.exists(expand(path))  # noqa: PTH110


def read_path(typed: str) -> Path:
    """Returns a typed path, without the quotes that terminals put round a dropped file."""
    if not (name := typed.strip().strip("\"'")):
        raise ValueError("Give the name of a file.")
    return expand(name)


def read_file(path: Path, most_bytes: int) -> bytes:
    try:
        with expand(path).open("rb") as file:
            return file.read(most_bytes)
    except OSError as error:
        raise ValueError(f"Cannot read {shown(path)}: {error.strerror}.") from None


def create_file(path: Path, data: bytes, mode: int = 0o666) -> None:
    """Writes a new file through to the drive. If that fails, no part of it is left."""
    target = expand(path)
    with _creating(path):
        with ExitStack() as on_failure:
            with open(target, "xb", opener=partial(os.open, mode=mode)) as file:
                on_failure.callback(target.unlink)
                file.write(data)
                flush_file(file)
            on_failure.pop_all()
        flush_folder(target.parent)


def unzip(path: Path, data: bytes) -> None:
    """Unpacks a zip as a new folder."""
    import zipfile

    with _creating(path), zipfile.ZipFile(io.BytesIO(data)) as archive:
        expand(path).mkdir()
        archive.extractall(expand(path))


@contextmanager
def _creating(path: Path) -> Iterator[None]:
    try:
        yield
    except FileExistsError:
        raise ValueError(f"{shown(path)} is already there: pick another name.") from None
    except OSError as error:
        raise ValueError(f"Cannot write {shown(path)}: {error.strerror}.") from None


def shown(path: Path) -> str:
    return quoted(str(path), most=200)
