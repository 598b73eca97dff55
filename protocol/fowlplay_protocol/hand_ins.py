"""Lists the files of a folder or a zip, and tells whose they are by learning platforms' names."""

import io
import os
import re
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import IO

from fowlplay_protocol.programs import MOST_BYTES
from fowlplay_protocol.user_files import decode

_MOST_LISTED = 50_000
_MOST_ZIP_BYTES = 20 << 20  # of a pupil's own zip, which may have pictures beside the code
_UNREADABLE = (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error)
_CLUTTER = re.compile(
    r"(^|/)(\.|(__MACOSX|__pycache__|venv|Working files|Thumbs\.db|desktop\.ini)(/|$))"
    r"|\.errors\.txt$"
)
_PYTHON = re.compile(r"(?i)( ?\([^()/]*\))?(\.py)+( ?\(\d+\))?(\.txt)?$")
_PLATFORMS = [
    re.compile(pattern)
    for pattern in (
        r"(?P<who>(?P<name>[^/]+?)_\d+)_assignsubmission_[a-z]+_?/?(?P<file>.+)",  # Moodle
        r"(?P<who>(?P<name>[^/_]+)_(LATE_|late_)?\d+)_\d{4,}_"  # Canvas
        r"(?P<file>.+?)(-\d+)?(?P<end>\.\w+)",
        r"[^/_]+_(?P<name>[^/]+)_attempt_[\d-]{19}_?(?P<file>.+)",  # Blackboard
        r"(.+/)?Submitted files/(?P<name>[^/]+)/(?P<file>.+)",  # Teams
        r"(?i)(?P<name>[^/]+) - (?P<file>(bot|breed)\b[^/]*)",  # Google Classroom
        r"(?i)(?P<file>(my)?bot|breed) - (?P<name>[^/]+?)(?P<end>\.py(\.txt)?)",  # Google Forms
        r"(?P<name>[^/]+)/(?P<file>.+)",
    )
]


@dataclass
class File:
    """A file that is read only when it is needed, and only as far as its limit."""

    path: str  # as the teacher sees it, from the class's folder
    open: Callable[[], IO[bytes]] | None  # None for a link, or for what is not a plain file
    on_disk: Path | None = None

    def read(self, most: int) -> bytes:
        """Returns the file's bytes, or raises a ValueError that names the cause."""
        if self.open is None:
            raise ValueError(f"{self.path} is a link or a device, and only real files are read.")
        try:
            with self.open() as stream:
                data = stream.read(most + 1)
        except _UNREADABLE as error:
            raise ValueError(f"{self.path} cannot be read: {_cause(error)}.") from None
        if len(data) > most:
            raise ValueError(f"{self.path} is larger than {most >> 10} KiB.")
        return data

    @cached_property
    def data(self) -> bytes:
        """What a program gets, which for Python code is UTF-8."""
        data = self.read(MOST_BYTES)
        return decode(data).encode() if is_python(self.path) else data


@dataclass
class HandIn:
    """All that one pupil handed in."""

    name: str
    files: dict[str, File] = field(default_factory=dict)  # by the names that the pupil gave them
    is_loose: bool = False  # a single file, which shares the class's `_` files


def is_python(path: str) -> bool:
    return _PYTHON.search(path) is not None


def meant_name(path: str) -> str:
    """Returns `bot.py` for `BOT.PY`, `bot (1).py`, `bot.py.txt` and the like."""
    meant = PurePosixPath(_PYTHON.sub(".py", path))
    is_main = meant.name.lower() in ("bot.py", "breed.py")
    return str(meant.with_name(meant.name.lower()) if is_main else meant)


def list_files(path: Path) -> dict[str, File]:
    """Returns the files of a folder or a zip by their paths, without systems' and editors' own."""
    if path.is_dir():
        return list_folder(path)
    if not path.is_file():
        raise ValueError(f"There is no such file or folder as {path}.")
    return _list_zip(path, path.name, "")


def list_folder(root: Path, may_enter: Callable[[str], bool] = bool) -> dict[str, File]:
    """Returns the folder's files by their paths. It follows no link."""
    files: dict[str, File] = {}
    waiting = [""]
    while waiting:
        folder = waiting.pop()
        try:
            with os.scandir(root / folder) as found:
                items = [item for item in found if not _CLUTTER.search(item.name)]
        except OSError:
            items = []
        if folder and not items:  # which is listed, so that its pupil is not forgotten
            files[f"{folder}."] = File(folder, io.BytesIO)
        for item in items:
            name, path = folder + item.name, Path(item.path)
            if not item.is_dir(follow_symlinks=False):
                is_plain = item.is_file(follow_symlinks=False)
                files[name] = File(name, partial(_open, path) if is_plain else None, path)
            elif may_enter(name):
                waiting.append(f"{name}/")
        if len(files) + len(waiting) > _MOST_LISTED:
            raise ValueError(f"{root} has more than {_MOST_LISTED:,} files. Is it a class's?")
    return dict(sorted(files.items()))


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def _list_zip(source: Path | IO[bytes], name: str, prefix: str) -> dict[str, File]:
    try:
        archive = zipfile.ZipFile(source)
    except _UNREADABLE as error:
        raise ValueError(f"{name} cannot be unzipped: {_cause(error)}.") from None
    if len(archive.filelist) > _MOST_LISTED:
        raise ValueError(f"{name} has more than {_MOST_LISTED:,} files.")
    files = {}
    for member in archive.filelist:
        path = re.sub(r"[/\\]+", "/", member.filename).lstrip("/").removeprefix("./")
        if path and not path.endswith("/") and not _CLUTTER.search(path):  # nor has it a `..`
            files[path] = File(prefix + path, partial(archive.open, member))
    return dict(sorted(files.items()))


def unzipped(files: dict[str, File]) -> dict[str, File]:
    """Returns a pupil's files with each zip replaced by what is in it."""
    result: dict[str, File] = {}
    for name, file in files.items():
        if name.lower().endswith(".zip"):
            inner = _list_zip(io.BytesIO(file.read(_MOST_ZIP_BYTES)), file.path, f"{file.path}/")
            result |= {f"{name[:-4]}/{path}": each for path, each in inner.items()}
        else:
            result[name] = file
    return result


def by_pupil(files: dict[str, File]) -> dict[str, HandIn]:
    """Returns the hand-ins by a key that stays the same while their files change."""
    hand_ins: dict[str, HandIn] = {}
    for path, file in files.items():
        if path.startswith("_"):
            continue
        if match := next(filter(None, (each.fullmatch(path) for each in _PLATFORMS)), None):
            parts = match.groupdict("")
            key = parts.get("who") or parts["name"]
            hand_in = hand_ins.setdefault(key, HandIn(parts["name"]))
            hand_in.files[parts["file"] + parts.get("end", "")] = file  # a later attempt wins
        else:
            hand_ins[path] = HandIn(PurePosixPath(meant_name(path)).stem, {path: file}, True)
    return hand_ins


def latest_version(files: dict[str, File]) -> dict[str, File]:
    """Returns the files with Teams's `Version 1`, `Version 2` and so on laid over each other."""
    version = re.compile(r"(?<![^/])Version (\d{1,4})/")
    oldest_first = sorted(files, key=lambda name: [int(n) for n in version.findall(name)])
    return {version.sub("", name): files[name] for name in oldest_first}


def _cause(error: Exception) -> str:
    return error.strerror or "" if isinstance(error, OSError) else str(error)
