"""Breeds in files, for tests that load them into this process."""

import re
from pathlib import Path

import pytest

from fowlplay_protocol.programs import Program
from fowlplay_server.duel import BREEDS
from fowlplay_server.duel.offered_breeds import OFFERED
from fowlplay_server.workers import code_jobs, process_pool
from fowlplay_server.workers.programs import FROM_FILES

PAGE = Path(__file__).parents[2] / "docs/program/adding-a-breed.md"
NINJA, VAMPIRE = re.findall(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)


def program(code, main="breed.py", **files):
    return Program(main, {main: code.encode(), **files})


def forget_breeds():
    """Leaves the breeds as a new process would have them."""
    BREEDS.__init__()
    for kept in OFFERED, FROM_FILES, process_pool.SET_UP, code_jobs.kept, code_jobs._rooms:
        kept.clear()


@pytest.fixture
def write_breed(tmp_path):
    def write(code=NINJA, name="ninja.py"):
        (tmp_path / name).write_bytes(code if isinstance(code, bytes) else code.encode())
        return tmp_path / name

    yield write
    forget_breeds()
