"""Reads pupils' bots and breeds from a class folder or its zip, and writes such a zip.

For each pupil the folder has `NAME.py`, or `NAME/` with `bot.py`, `breed.py`, helpers and data.
"""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path, PurePosixPath
from posixpath import basename, commonpath, dirname
from typing import NamedTuple

from fowlplay_protocol import hand_ins
from fowlplay_protocol.hand_ins import File, HandIn, is_python, meant_name
from fowlplay_protocol.programs import MOST_BYTES, MOST_FILES, Program
from fowlplay_protocol.text import clean_name, name_key, printable, shortened

NAME_LENGTH = 20

_SIGNS = {
    "bot.py": re.compile(rb"(?m)^\s*def +choose\b|^choose *=|^from .* import .*(\bchoose\b|\*)"),
    "breed.py": re.compile(rb"(?m)^[ \t]+breed *(: *str *)?= *[\"']"),
}
_WINDOWS_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)")


class Entry(NamedTuple):
    """One pupil's programs, or the reason why a file or a folder gives none."""

    name: str  # fit for a player, and unlike the others in the class
    bot: Program | None = None
    breed: Program | None = None
    problem: str | None = None  # a sentence, if there is neither a bot nor a breed
    notes: tuple[str, ...] = ()  # a sentence for each thing that was left out
    source: str = ""  # their file or folder, which stays the same while they mend it
    file: Path | None = None  # the bot's, or else the breed's, unless it is in a zip


def is_class(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() == ".zip"


def read_class(path: Path) -> list[Entry]:
    """Returns an entry for everything in the folder or zip, or for a single Python file.

    Raises a ValueError if there is nothing to read.
    """
    pupils, shared = _find_pupils(path)
    if not pupils:
        raise ValueError(f"There are no .py files in {path}.")
    namesakes = Counter(each.name for each in pupils.values() if not each.is_loose)
    entries = [  # a platform's key has the pupil's number, which tells namesakes apart
        _entry(key if namesakes[each.name] > 1 else each.name, key, each, shared)
        for key, each in pupils.items()
    ]
    by_claim = sorted(entries, key=lambda entry: (not entry.bot, not entry.breed))
    names = dict(
        zip((e.source for e in by_claim), _distinct([e.name for e in by_claim]), strict=True)
    )
    return [entry._replace(name=names[entry.source]) for entry in entries]


def read_again(path: Path, entry: Entry) -> Entry:
    """Returns that entry of `read_class(path)` as its files are now. It raises nothing."""
    with suppress(ValueError):
        pupils, shared = _find_pupils(path)
        if entry.source in pupils:
            return _entry(entry.name, entry.source, pupils[entry.source], shared)
    return Entry(entry.name, problem=f"{printable(entry.source)} is gone.", source=entry.source)


def read_program(file: Path) -> Program:
    """Returns a single bot or breed with its helpers and data, or raises a ValueError."""
    hand_in, shared = _single(file)
    main, files = meant_name(file.name), shared | _as_meant(hand_in.files)
    return _program(main, files, [], only_named=not _SIGNS["bot.py"].search(files[main].data))


def class_zip(entries: Iterable[Entry]) -> bytes:
    """Returns a zip with a folder for each entry, which `read_class` reads back."""
    entries, result = list(entries), io.BytesIO()
    safe = [re.sub(r'[<>:"/\\|?*]', "-", each.name).strip(" ._") for each in entries]
    safe = [f"{name}-" if _WINDOWS_DEVICE.fullmatch(name.split(".")[0]) else name for name in safe]
    with zipfile.ZipFile(result, "w", zipfile.ZIP_DEFLATED) as archive:
        for folder, entry in zip(_distinct(safe), entries, strict=True):
            files: dict[str, bytes] = {}
            for main, program in ("breed.py", entry.breed), ("bot.py", entry.bot):
                if program:
                    files |= {k: v for k, v in program.files.items() if k != program.main}
                    files[main] = program.files[program.main]
            for name, data in files.items():
                if not re.search(r"(^|/)\.*(/|$)|[\\:]", name):  # so that it unzips in its folder
                    archive.writestr(f"{folder}/{name}", data)
    return result.getvalue()


def _find_pupils(path: Path) -> tuple[dict[str, HandIn], dict[str, File]]:
    """Returns the hand-ins by their keys, and the `_` files that loose files share."""
    if not is_class(path):
        hand_in, shared = _single(path)
        return {path.name: hand_in}, shared
    files = hand_ins.list_files(path)
    if wrapper := commonpath([dirname(name) for name in files] or [""]):
        inner = {name.removeprefix(f"{wrapper}/"): file for name, file in files.items()}
        pupils = hand_ins.by_pupil(inner).values()
        bots = [each for each in pupils if _may_have_a_bot(each.files)]
        if len(bots) > 1 and not ("bot.py" in map(meant_name, inner) and len(bots) == 2):
            files = inner  # it is the class in a folder, and not a single pupil's folder
    elif {"bot.py", "breed.py"} <= files.keys() and len(_with_sign("bot.py", files)) <= 1:
        return {path.name: HandIn(path.resolve().stem, files)}, {}
    return hand_ins.by_pupil(files), {k: v for k, v in files.items() if k.startswith("_")}


def _may_have_a_bot(files: dict[str, File]) -> bool:
    return any(name.lower().endswith(".zip") for name in files) or any(_candidates("bot.py", files))


def _single(file: Path) -> tuple[HandIn, dict[str, File]]:
    """Returns a file that the user named, and what it may use. A `bot.py` has its own folder."""
    if not file.is_file():
        raise ValueError(f"There is no such file as {file}.")
    has_folder = meant_name(file.name) in _SIGNS
    beside = hand_ins.list_folder(
        file.parent, lambda name: name.startswith("_") or (has_folder and "/" not in name)
    )
    own = {file.name: File(file.name, lambda: file.open("rb"), file)}  # it may be a link
    shared = {name: each for name, each in beside.items() if name.startswith("_")}
    if has_folder:
        shared |= {name: beside[name] for name in _named(file.name, beside | own)}
    return HandIn(PurePosixPath(meant_name(file.name)).stem, own, True), shared


def _entry(name: str, source: str, hand_in: HandIn, shared: dict[str, File]) -> Entry:
    notes: list[str] = []
    try:
        files = _as_meant(hand_ins.latest_version(hand_ins.unzipped(hand_in.files)))
        bot, breed = (_main(kind, files, notes) for kind in _SIGNS)
        if not (first := bot or breed):
            raise ValueError(_why_nothing(source, files))
        if hand_in.is_loose:
            files = shared | files
        return Entry(
            name,
            _program(bot, files, notes, only_named=False) if bot else None,
            _program(breed, files, notes, only_named=True) if breed else None,
            notes=tuple(map(printable, dict.fromkeys(notes))),
            source=source,
            file=files[first].on_disk,
        )
    except ValueError as error:
        return Entry(name, problem=printable(str(error)), source=source)


def _as_meant(files: dict[str, File]) -> dict[str, File]:
    """Returns the files under their `meant_name`, unless another has it."""
    result: dict[str, File] = {}
    for name, file in files.items():
        meant = meant_name(name)
        result[name if meant in files or meant in result else meant] = file
    return {name: file for name, file in result.items() if basename(name) not in ("", ".")}


def _with_sign(kind: str, files: dict[str, File]) -> list[str]:
    found = []
    for name in [name for name in files if is_python(name)][: 4 * MOST_FILES]:
        with suppress(ValueError):  # which is told if the file turns out to be needed
            if _SIGNS[kind].search(files[name].data):
                found.append(name)
    return found


def _candidates(kind: str, files: dict[str, File]) -> list[str]:
    """Returns the files that have the best claim to be the pupil's `bot.py` or `breed.py`."""
    found = [name for name in files if basename(meant_name(name)) == kind and kind in name.lower()]
    found = [name for name in found if basename(name) == kind] or found or _with_sign(kind, files)
    ranks = {name: (basename(name).startswith("_"), name.count("/")) for name in found}
    return [name for name in found if ranks[name] == min(ranks.values())]


def _main(kind: str, files: dict[str, File], notes: list[str]) -> str | None:
    found = _candidates(kind, files)
    if len(found) > 1:
        paths = " and ".join(files[name].path for name in found[:3])
        raise ValueError(f"{paths} could each be the {kind[:-3]}. Keep one, or call it {kind}.")
    if not found:
        return None
    used = _named(found[0], files)
    for other in _with_sign(kind, files):
        if other not in used:
            notes.append(f"{files[other].path} is not played, since {basename(found[0])} is.")
    return found[0]


def _why_nothing(source: str, files: dict[str, File]) -> str:
    for name, file in files.items():
        if is_python(name) or file.open is None:
            file.read(MOST_BYTES)  # which may raise the better reason
            return f"{file.path} has no function choose(state)."
    if list(files) == [source]:
        return f"{source} is not a Python file."
    found = f", only {', '.join(list(files)[:3])}" if files else ""
    return f"{source} has no Python file{found}."


def _named(main: str, files: dict[str, File]) -> list[str]:
    """Returns the file, and those beside it whose names it has in it, and those that they name."""
    folder, found = main.removesuffix(basename(main)), [main]
    stems = {
        name: name.removeprefix(folder).split("/")[0].split(".")[0]
        for name in files
        if name.startswith(folder)
    }
    for name in found:
        with suppress(ValueError):
            code = files[name].data.decode() if is_python(name) else ""
            lines = "\n".join(re.findall(r"(?m)^[ \t]*(?:import|from) .*$", code))
            imported = set(re.findall(r"\w+", lines))
            for other, stem in stems.items():
                is_named = stem in imported if is_python(other) else basename(other) in code
                if is_named and other not in found and len(found) <= MOST_FILES:
                    found.append(other)
    return found


def _program(main: str, files: dict[str, File], notes: list[str], only_named: bool) -> Program:
    """Returns `main` with the files that it names, and then as many others of its folder as fit.

    A breed takes `only_named`, so that it stays the same version while its author's bot changes.
    """
    folder, needed = main.removesuffix(basename(main)), _named(main, files)
    others = [] if only_named else [name for name in files if name.startswith(folder)]
    taken: dict[str, bytes] = {}
    left_out = []
    for name in dict.fromkeys(needed + sorted(others, key=lambda name: not is_python(name))):
        try:
            room = MOST_BYTES - sum(map(len, taken.values()))
            if len(taken) == MOST_FILES or len(files[name].data) > room:
                raise ValueError(
                    f"{files[name].path} does not fit in the {MOST_BYTES >> 10} KiB "
                    f"and {MOST_FILES} files that a program can have."
                )
            taken[name.removeprefix(folder)] = files[name].data
        except ValueError as error:
            if name in needed:
                raise
            left_out.append(str(error))
    if left_out:
        more = f", like {len(left_out) - 1} more" if len(left_out) > 1 else ""
        notes.append(f"{left_out[0]} It is left out{more}.")
    return Program(basename(main), taken)


def _distinct(names: list[str]) -> list[str]:
    """Returns a different player's name for each: its start, or else its end, or a number too."""
    names = [_cleaned(name) for name in names]
    starts = [name_key(shortened(name, NAME_LENGTH)) for name in names]
    result: dict[str, str] = {}
    for name, start in zip(names, starts, strict=True):
        if starts.count(start) > names.count(name):
            name = _cleaned(name[-NAME_LENGTH:])
        short, number = shortened(name, NAME_LENGTH).strip(), 1
        while name_key(short) in result:
            number += 1
            short = f"{shortened(name, NAME_LENGTH - 1 - len(str(number))).strip()} {number}"
        result[name_key(short)] = short
    return list(result.values())


def _cleaned(name: str) -> str:
    try:
        return clean_name(printable(name), len(name))
    except ValueError:
        return "pupil"
