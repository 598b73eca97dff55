"""Builds the clone's own virtual environment on first use, then runs a module in it.

Standard library only, and old syntax only: an old Python has to get as far as the version check.
"""

import compileall
import hashlib
import importlib.util
import os
import sqlite3
import subprocess
import sys
import venv
from contextlib import closing
from pathlib import Path
from typing import NoReturn

CLONE = Path(__file__).resolve().parent.parent
VENV = CLONE / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def run(module: str, arguments: "list[str]", extra: str = "") -> NoReturn:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"Fowlplay needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    try:
        _prepare(extra)
        # -P: a file in the player's folder must not shadow a module of ours.
        command = [str(PYTHON), "-P", "-m", module, *arguments]
        if os.name == "nt":  # where exec would hand the console back to the shell
            sys.exit(subprocess.call(command))
        os.execv(PYTHON, command)
    except KeyboardInterrupt:
        sys.exit(1)
    except (OSError, sqlite3.Error, subprocess.CalledProcessError) as error:
        sys.exit(f"Could not set up {VENV}: {error}")


def _prepare(extra: str) -> None:
    stamp = VENV / f"installed-{extra or 'game'}"
    recipe = b"".join((CLONE / f).read_bytes() for f in ("pyproject.toml", "requirements.lock"))
    wanted = hashlib.sha256(recipe + os.fsencode(CLONE)).hexdigest()

    def ready() -> bool:
        return PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted

    if ready():
        return
    VENV.mkdir(exist_ok=True)
    # Two terminals may get here at once. SQLite is the standard library's one portable file lock.
    with closing(sqlite3.connect(VENV / "setup.lock", timeout=900)) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        if not ready():
            print("Setting up Fowlplay in .venv (first run only)...", file=sys.stderr)
            _install(extra)
            stamp.write_text(wanted)


def _install(extra: str) -> None:
    if importlib.util.find_spec("ensurepip"):
        with_pip, pip = True, [str(PYTHON), "-m", "pip"]
    elif importlib.util.find_spec("pip"):  # Debian and Ubuntu package ensurepip separately
        with_pip, pip = False, [sys.executable, "-m", "pip", "--python", str(PYTHON)]
    else:
        sys.exit("This Python has no pip. On Debian or Ubuntu: sudo apt install python3-venv")
    if not (PYTHON.exists() and any(VENV.glob("installed-*"))):
        venv.create(VENV, with_pip=with_pip, symlinks=os.name != "nt")
    target = f".[{extra}]" if extra else "."
    done = subprocess.run(
        [*pip, "install", "--quiet", "--constraint", "requirements.lock", "--editable", target],
        cwd=CLONE,
        stdin=subprocess.DEVNULL,  # piped input is for the game
        capture_output=True,
        text=True,
        errors="replace",
    )
    if done.returncode:
        sys.exit(f"{done.stdout}{done.stderr}\nCould not install Fowlplay's libraries: see above.")
    # As pip does for what it copies. Where Python may not write bytecode, this halves each start.
    for package in ("protocol", "server", "client"):
        compileall.compile_dir(CLONE / package, quiet=2)
