"""What the client remembers between runs, in one private file."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
from filelock import FileLock
from msgspec import Struct

from fowlplay_protocol.folders import home

_VERSION = 1


class ProfileError(Exception):
    pass


class Identity(Struct, frozen=True):
    server: str | None  # None is this machine's own, whichever port it has today
    name: str  # as asked for; the server may have given a variant
    player: str
    token: str
    bot: bool = False

    def __repr__(self) -> str:
        return f"Identity({self.server!r}, {self.name!r})"  # no traceback gets to show the token


class Bookmark(Struct, frozen=True):
    """A seat in a game that was not over when last seen."""

    server: str | None
    code: str
    player: str
    title: str
    hosted: bool = False


class Profile(Struct):
    """A stored format. Fields can be added with a default, and never renamed or removed."""

    version: int = _VERSION
    name: str | None = None
    breed: str | None = None
    look: str = "night"
    animations: bool = True
    bell: bool = True
    guided: bool = False  # has had the guided first duel, or has turned it down
    servers: list[str] = []  # the latest first
    identities: list[Identity] = []
    bookmarks: list[Bookmark] = []  # the newest last


class _AnyVersion(Struct):
    version: int


def read_profile() -> Profile:
    path = _path()
    try:
        data = path.read_bytes().removeprefix(b"\xef\xbb\xbf")  # in case Notepad has had it
        if msgspec.json.decode(data, type=_AnyVersion).version > _VERSION:
            raise ProfileError(f"{path} was written by a newer Fowlplay: please upgrade.")
        return msgspec.json.decode(data, type=Profile)
    except FileNotFoundError:
        return Profile()
    except OSError as error:
        raise ProfileError(f"Cannot read {path}: {error.strerror}.") from None
    except (msgspec.DecodeError, UnicodeError):
        raise ProfileError(f"{path} is damaged: mend it, or move it away to start anew.") from None


@contextmanager
def edit_profile() -> Iterator[Profile]:
    """Several clients run at once, so each edit starts from the file, under a lock."""
    path = _path()
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock"), timeout=10):
            profile = read_profile()
            before = msgspec.json.encode(profile)
            yield profile
            if (after := msgspec.json.encode(profile)) != before:
                _replace(path, msgspec.json.format(after))
    except OSError as error:
        raise ProfileError(f"Cannot write {path}: {error.strerror or 'it is locked'}.") from None


def _replace(path: Path, data: bytes) -> None:
    draft = path.with_suffix(".new")
    draft.touch(mode=0o600)
    with draft.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


def _path() -> Path:
    return home() / "profile.json"
