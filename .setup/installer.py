"""Creates the clone's virtual environment, and installs Fowlplay and its libraries there."""

import compileall
import importlib.util
import os
import sqlite3
import subprocess
import sys
import venv
from contextlib import closing
from pathlib import Path

from environment import CLONE, PYTHON, VENV, is_ready


def set_up(extra: str, stamp: Path, wanted: str) -> None:
    VENV.mkdir(exist_ok=True)
    # Two terminals may get here at once. SQLite is the standard library's one portable file lock.
    with closing(sqlite3.connect(VENV / "setup.lock", timeout=900)) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        if not is_ready(stamp, wanted):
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
    # As pip does for what it copies. Python may be set not to write bytecode by itself.
    for package in ("protocol", "server", "client"):
        compileall.compile_dir(CLONE / package, quiet=2)
