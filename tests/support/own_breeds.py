"""Breeds in files, for tests that load them into this process."""

import re
from pathlib import Path

import pytest

from fowlplay_server.duel import BREEDS
from fowlplay_server.duel.arena import contestants
from fowlplay_server.workers import process_pool

PAGE = Path(__file__).parents[2] / "docs/program/adding-a-breed.md"
NINJA, VAMPIRE = re.findall(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)


def forget_breeds(*paths):
    """Leaves the breeds as a new process would have them."""
    BREEDS.clear()
    BREEDS.__init__()
    BREEDS.paths = list(paths)
    process_pool.SET_UP.clear()
    contestants._offered.clear()


@pytest.fixture
def write_breed(tmp_path):
    def write(code=NINJA, name="ninja.py"):
        (tmp_path / name).write_bytes(code if isinstance(code, bytes) else code.encode())
        return tmp_path / name

    yield write
    forget_breeds()
