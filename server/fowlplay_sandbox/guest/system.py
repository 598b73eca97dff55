"""What a program sees in place of an operating system: its own files, a clock and dice.

None of this is a guard. The sandbox has no system calls at all, and an attempt at one ends it.
These stand-ins only let ordinary code work, and give a plain error where it cannot.
"""

import builtins
import io
import linecache
import os
import random
import stat
import sys
import time
from collections.abc import Callable
from importlib.machinery import BuiltinImporter, ModuleSpec
from importlib.util import module_from_spec
from types import BuiltinFunctionType, ModuleType
from typing import IO, Any, NoReturn

FILES: dict[str, bytes] = {}
_HARMLESS = "fspath", "strerror", "putenv", "unsetenv"
_OWN_FILES_ONLY = "A program here can only read its own files."
_dice = random.Random()  # for those who ask the system for a seed
_plain_seed = random.Random.seed


def install(seconds: Callable[[], float]) -> None:
    """Puts the stand-ins in place. Nothing can be imported from the disk afterwards."""
    sys.meta_path[:] = [BuiltinImporter, _Importer()]
    for name, function in list(vars(os).items()):
        if isinstance(function, BuiltinFunctionType) and name not in _HARMLESS:
            setattr(os, name, _refusal(_OWN_FILES_ONLY))
    vars(os).update(stat=_stat, lstat=_stat, listdir=_list, urandom=_dice.randbytes)
    vars(os).update(getcwd=lambda: "/", _exit=sys.exit)
    for name in "time", "monotonic", "perf_counter", "process_time":
        vars(time).update({name: seconds, f"{name}_ns": lambda: int(seconds() * 1e9)})
    vars(time).update(sleep=_refusal("A program here cannot wait. Leave out the sleep."))
    vars(io).update(open=_open)
    vars(linecache).update(updatecache=lambda *_: [])  # it has the program's lines already
    vars(builtins).update(open=_open, exit=sys.exit, quit=sys.exit, breakpoint=lambda: None)
    vars(builtins).update(input=_refusal("Nobody can type here, so input() does not work."))
    sys.addaudithook(_refuse_to_open)
    setattr(random.Random, "seed", _seed_dice)  # noqa: B010
    vars(random).update(seed=vars(random)["_inst"].seed, _urandom=_dice.randbytes)


def seed(text: str) -> None:
    _dice.seed(text)
    random.seed(text)


def run(file: str) -> ModuleType:
    """Runs a bot's or a breed's own file, under a name that no import can mean."""
    spec = ModuleSpec(f"user code {file}", _Importer(), origin=file)  # type: ignore[arg-type]
    module = sys.modules[spec.name] = module_from_spec(spec)
    _Importer().exec_module(module)
    return module


class _Importer:
    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        path = name.replace(".", "/")
        if is_package := _is_folder(path):
            path += "/__init__"
        if is_package or f"{path}.py" in FILES:
            return ModuleSpec(name, self, origin=f"{path}.py", is_package=is_package)  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: Any) -> None:
        file = module.__spec__.origin
        module.__file__, code = f"/{file}", FILES.get(file, b"").decode("utf-8-sig", "replace")
        linecache.cache[file] = (len(code), None, code.splitlines(keepends=True), file)
        exec(compile(code, file, "exec"), vars(module))


def _seed_dice(dice: random.Random, a: Any = None, version: int = 2) -> None:
    _plain_seed(dice, _dice.random() if a is None else a, version)


def _refuse_to_open(event: str, _: object) -> None:
    """Python itself opens a file, to quote the line of a syntax error."""
    if event == "open":
        raise PermissionError(_OWN_FILES_ONLY)


def _refusal(reason: str) -> Callable[..., NoReturn]:
    def refuse(*_: object, **__: object) -> NoReturn:
        raise PermissionError(reason)

    return refuse


def _is_folder(name: str) -> bool:
    return not name or any(file.startswith(f"{name}/") for file in FILES)


def _find(path: Any) -> str:
    name = os.path.normpath("/" + os.fsdecode(path).replace("\\", "/")).lstrip("/")
    if name not in FILES and not _is_folder(name):
        raise FileNotFoundError(f"You have no file called {os.fspath(path)}.")
    return name


def _open(
    file: Any, mode: str = "r", buffering: int = -1, encoding: Any = None, *more: Any, **named: Any
) -> IO[Any]:
    if set(mode) - set("rbt"):
        raise PermissionError("A program here cannot write files. Use print, or a variable.")
    data = io.BytesIO(FILES[_find(file)])
    if "b" in mode:
        return data
    return io.TextIOWrapper(
        data, "utf-8" if encoding in (None, "locale") else encoding, *more, **named
    )


def _stat(path: Any, **_: object) -> os.stat_result:
    kind = stat.S_IFREG if (name := _find(path)) in FILES else stat.S_IFDIR
    return os.stat_result((kind, 0, 0, 1, 0, 0, len(FILES.get(name, b"")), 0, 0, 0))


def _list(path: Any = ".") -> list[str]:
    folder = f"{_find(path)}/".lstrip("/")
    return sorted({f.removeprefix(folder).split("/")[0] for f in FILES if f.startswith(folder)})
