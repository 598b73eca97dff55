"""The released Fowlplay, installed from git history into a virtual environment of its own.

That environment has the release's own pinned libraries and none of today's code. Tests get it
from the `released` fixture:

    start("play", program=released.fowlplay)
    start(folder, kind=ServerProcess, program=released.server)
"""

import os
import subprocess
import venv
import zipfile
from pathlib import Path

from filelock import FileLock

COMMIT = "09e93d42e16b24d7df45cc0a7e804f331416eb8b"
CLONE = Path(__file__).resolve().parents[2]


class NoHistory(Exception):
    """This copy of the project does not have the released commit. The text says why."""


class Release:
    """Installs the release in `folder`, unless another test process already has."""

    def __init__(self, folder: Path) -> None:
        self.source, self.environment = folder / "source", folder / "venv"
        python = self.environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
        # -I keeps the working folder and PYTHONPATH, and so today's code, off its path.
        self.python = [str(python), "-I"]
        self.fowlplay = [*self.python, "-m", "fowlplay_client"]
        self.server = [*self.python, "-m", "fowlplay_server"]
        folder.mkdir(exist_ok=True)
        with FileLock(folder / "lock"):
            if not (folder / "installed").exists():
                self._export(folder / "source.zip")
                self._install()
                (folder / "installed").touch()

    def _export(self, archive: Path) -> None:
        command = ["git", "-C", CLONE, "archive", "--output", archive, COMMIT]
        try:
            subprocess.run(command, capture_output=True, text=True, check=True)
        except FileNotFoundError:
            raise NoHistory(f"the release is commit {COMMIT}, and git is not installed") from None
        except subprocess.CalledProcessError as error:
            why = error.stderr.strip()
            raise NoHistory(f"the release is commit {COMMIT}, which git lacks ({why})") from None
        with zipfile.ZipFile(archive) as files:
            files.extractall(self.source)

    def _install(self) -> None:
        venv.create(self.environment, with_pip=True, symlinks=os.name != "nt")
        pip = [*self.python, "-m", "pip", "install", "--quiet"]
        subprocess.run(
            [*pip, "--constraint", "requirements.lock", ".[cluster]"], cwd=self.source, check=True
        )
