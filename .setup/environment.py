"""Builds the clone's own virtual environment on first use, then runs a module in it.

Standard library only, and old syntax only: an old Python has to get as far as the version check.
"""

import hashlib
import os
import sys
from pathlib import Path
from typing import NoReturn

CLONE = Path(__file__).resolve().parent.parent
VENV = CLONE / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def run(module: str, arguments: "list[str]", extra: str = "") -> NoReturn:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"Fowlplay needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    try:
        stamp = VENV / f"installed-{extra or 'game'}"
        recipe = b"".join((CLONE / f).read_bytes() for f in ("pyproject.toml", "requirements.lock"))
        wanted = hashlib.sha256(recipe + os.fsencode(CLONE)).hexdigest()
        if not is_ready(stamp, wanted):
            from installer import set_up  # slow to import, and seldom needed

            set_up(extra, stamp, wanted)
        # -P: a file in the player's folder must not shadow a module of ours.
        command = [str(PYTHON), "-P", "-m", module, *arguments]
        if os.name == "nt":  # where exec would hand the console back to the shell
            import signal
            import subprocess

            # The child gets Ctrl-C too. If `call` saw it, it would kill the child as it stops.
            signal.signal(signal.SIGINT, lambda *_: None)
            sys.exit(subprocess.call(command))
        os.execv(PYTHON, command)
    except KeyboardInterrupt:
        sys.exit(1)
    except Exception as error:
        sys.exit(f"Could not set up {VENV}: {error}")


def is_ready(stamp: Path, wanted: str) -> bool:
    return PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted
