"""What the client remembers between runs, in one private file."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from copy import deepcopy
from pathlib import Path
from typing import Annotated, NamedTuple, TypeVar

import msgspec
from filelock import FileLock
from msgspec import Meta, Struct

from fowlplay_client.library.invite import server_url
from fowlplay_protocol.folders import flush_file, flush_folder, home, make_private_folder
from fowlplay_protocol.text import printable

T = TypeVar("T")

MOST_BOOKMARKS = 20
_VERSION = 1
_MOST_BYTES = 4 * 1024 * 1024


class ProfileError(Exception):
    pass


class Identity(Struct, frozen=True):
    server: str | None  # None is this machine's own, whichever port it has today
    name: str  # as asked for; the server may have given a variant
    player: str
    token: str
    bot: bool = False
    renamed: str | None = None  # by the server's operator; both names stand for this player
    bot_file: str | None = None  # the stem of the file that plays as it in tournaments
    room: str | None = None  # the only one in which it is good, if it came from a host's code

    def __repr__(self) -> str:
        return f"Identity({self.server!r}, {self.name!r})"  # no traceback gets to show the token


class Bookmark(Struct, frozen=True):
    """Where the player has a seat, and what its server cannot know of it."""

    server: str | None
    code: str
    player: str
    hosted: bool = False
    bots: str | None = None  # the path of the bots that a tournament's host has entered


class Profile(Struct):
    """A stored format. Fields can be added with a default, and never renamed or reused."""

    version: int = _VERSION
    name: str | None = None
    breed: str | None = None
    rules: str | None = None  # the last that were picked in a menu
    introduced: list[str] = []  # the rule sets that a first duel has explained
    look: str = "night"
    animations: bool = True
    bell: bool = True
    guided: bool = False  # has had the guided first duel, or has turned it down
    guided_room: str | None = None  # the duel whose lessons go on when it is resumed
    servers: Annotated[list[str], Meta(max_length=100)] = []  # the latest first
    identities: list[Identity] = []
    bookmarks: Annotated[list[Bookmark], Meta(max_length=100)] = []  # the newest last


class _AnyVersion(Struct):
    version: int


class _Unsaved(NamedTuple):
    profile: Profile
    warning: str


_unsaved: dict[Path, _Unsaved] = {}
"""Edits that could not be written. They hold for this run, so that a player stays one player."""


def read_profile() -> Profile:
    """Returns the stored profile with this run's unsaved edits. Raises `ProfileError`."""
    path = _path()
    stored = _load(path)
    if path not in _unsaved:
        return stored
    profile = deepcopy(_unsaved[path].profile)
    # Another client may have stored a token since, and our next write must not erase it.
    profile.identities = list(dict.fromkeys(profile.identities + stored.identities))
    return profile


@contextmanager
def edit_profile() -> Iterator[Profile]:
    """Yields the profile and saves any change to it, under a lock that other clients share.

    A failure to save is not raised, because it must not stop a game: see `save_warning`.
    """
    path, failure = _path(), None
    with ExitStack() as stack:
        try:
            make_private_folder(path.parent)
            stack.enter_context(FileLock(path.with_suffix(".lock"), timeout=10))
        except OSError as error:
            failure = error
        profile = read_profile()
        before = msgspec.json.encode(profile)
        yield profile
        if (after := msgspec.json.encode(profile)) == before and path not in _unsaved:
            return
        if failure is None:
            try:
                _replace(path, msgspec.json.format(after))
                _unsaved.pop(path, None)
                return
            except OSError as error:
                failure = error
        warning = f"Cannot write {path}: {failure.strerror or 'it is locked'}."
        _unsaved[path] = _Unsaved(profile, warning)


def save_warning() -> str | None:
    """Returns a sentence that says why this run's edits are not saved, or None if they are."""
    unsaved = _unsaved.get(_path())
    return unsaved.warning if unsaved else None


def _load(path: Path) -> Profile:
    try:
        with _retry_if_in_use(lambda: path.open("rb")) as file:
            data = file.read(_MOST_BYTES + 1)
    except (FileNotFoundError, NotADirectoryError):
        return Profile()
    except OSError as error:
        raise ProfileError(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > _MOST_BYTES:
        raise ProfileError(f"{path} is larger than the {_MOST_BYTES >> 20} MiB that it can be.")
    try:
        text = data.decode("utf-8-sig")  # Notepad may have added a byte-order mark
        if msgspec.json.decode(text, type=_AnyVersion).version > _VERSION:
            raise ProfileError(f"{path} was written by a newer Fowlplay: please upgrade.")
        profile = msgspec.json.decode(text, type=Profile)
        used = [i.server for i in profile.identities] + [b.server for b in profile.bookmarks]
        for server in {*profile.servers, *used}:
            if server is not None:
                server_url(server)
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        cause = "it is nested too deeply" if isinstance(error, RecursionError) else str(error)
        raise ProfileError(
            f"{path} is damaged ({printable(cause[:200]).rstrip('.')}). It holds your identities:"
            " mend it, or move it away to start anew."
        ) from None
    return profile


def _replace(path: Path, data: bytes) -> None:
    draft = path.with_suffix(".new")
    draft.touch(mode=0o600)
    with draft.open("wb") as file:
        file.write(data)
        flush_file(file)
    _retry_if_in_use(lambda: draft.replace(path))
    flush_folder(path.parent)


def _retry_if_in_use(operation: Callable[[], T]) -> T:
    """Runs a file operation, and tries again for half a second if it is denied.

    Windows denies replacing a file that is open, and opening one that is being replaced.
    """
    for _ in range(25):
        with suppress(PermissionError):
            return operation()
        time.sleep(0.02)
    return operation()


def _path() -> Path:
    return home() / "profile.json"
