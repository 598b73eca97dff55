"""Builds the sandbox once, and keeps it in the user's cache folder.

It is CPython with the duel's rules already imported, compiled from WebAssembly to machine code.
"""

import hashlib
import os
import platform
import subprocess
import sys
import tempfile
import time
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import wasmtime

_SOURCES = {
    "fowlplay_sandbox": ["__init__.py", "guest/*.*"],
    "fowlplay_server": ["__init__.py", "duel/__init__.py", "duel_rules/*.py"],
    "fowlplay_protocol": [
        f"{name}.py"
        for name in "__init__ common duel errors events faults hooks island programs".split()  # noqa: SIM905
    ],
}
_KEPT_SECONDS = 7 * 86_400  # of other releases' builds, which are large


class BuildFailed(OSError):
    """The sandbox could not be built. The text says why."""


@cache
def path() -> Path:
    """Returns the built file's path, which changes with anything that goes into it."""
    from importlib.metadata import version  # late, like the rest: a duel seldom needs a sandbox

    import platformdirs

    tools = version("componentize-py"), version("wasmtime"), platform.node()  # for its own CPU
    recipe = hashlib.sha256(repr((tools, _sources())).encode()).hexdigest()[:16]
    return platformdirs.user_cache_path("fowlplay", appauthor=False) / f"sandbox-{recipe}.cwasm"


def is_built() -> bool:
    return path().exists()


def ensure_built() -> None:
    """Builds it if need be, in another process, so that the compiler's memory is given back."""
    if is_built():
        return
    from filelock import FileLock
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TimeElapsedColumn

    console = Console(stderr=True)
    columns = "Building the sandbox, once, in about half a minute", BarColumn(), TimeElapsedColumn()
    bar = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    bar.add_task("", total=None)
    try:
        path().parent.mkdir(parents=True, exist_ok=True)
        with bar, FileLock(path().with_suffix(".lock")):
            if not is_built():
                command = [sys.executable, "-P", "-m", __name__]
                subprocess.run(command, capture_output=True, text=True, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        why = getattr(error, "stderr", str(error)).partition("Stack backtrace")[0].strip()
        raise BuildFailed(f"The sandbox could not be built in {path().parent}: {why}") from None


@cache
def engine() -> "wasmtime.Engine":
    import wasmtime

    config = wasmtime.Config()
    config.consume_fuel = True
    return wasmtime.Engine(config)


def _sources() -> dict[str, bytes]:
    found = {}
    for package, patterns in _SOURCES.items():
        spec = find_spec(package)
        assert spec and spec.origin
        folder = Path(spec.origin).parent
        for file in (file for pattern in patterns for file in sorted(folder.glob(pattern))):
            found[file.relative_to(folder.parent).as_posix()] = file.read_bytes()
    return found


def _build(folder: Path) -> None:
    import componentize_py  # type: ignore[import-untyped]
    import wasmtime.component

    for name, data in _sources().items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    guest, wasm, built = folder / "fowlplay_sandbox/guest", folder / "wasm", folder / "built"
    library = wasmtime.wat2wasm((guest / "hash_seed.wat").read_text())
    (folder / "hash_seed.cpython-314-wasm32-wasi.so").write_bytes(library)
    sys.argv[1:] = ["-d", str(guest / "world.wit"), "componentize", "fowlplay_sandbox.guest.app"]
    sys.argv += ["--stub-wasi", "--python-path", str(folder), "--output", str(wasm)]
    componentize_py.script()
    with built.open("wb") as file:
        file.write(wasmtime.component.Component.from_file(engine(), wasm).serialize())
        file.flush()
        os.fsync(file.fileno())
    built.replace(path())
    for old in path().parent.glob("sandbox-*"):
        if old.stat().st_mtime < time.time() - _KEPT_SECONDS and old.stem != path().stem:
            old.unlink()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(dir=path().parent) as scratch:
        _build(Path(scratch))
