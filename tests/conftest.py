import json
import os
import signal
from contextlib import suppress

import pytest
from hypothesis import settings

from tests.support.processes import Process, ServerProcess

# Seeded, so that a red run is red for everybody. No deadline: speed is for the benchmarks.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Keeps every test away from the real profile, and stops any server that it started there."""
    for variable in [name for name in os.environ if name.startswith("FOWLPLAY_")]:
        monkeypatch.delenv(variable)
    folder = tmp_path / "home"
    monkeypatch.setenv("FOWLPLAY_HOME", str(folder))
    monkeypatch.setenv("FOWLPLAY_LISTEN", "127.0.0.1")
    yield folder
    with suppress(OSError):
        os.kill(json.loads((folder / "local/address.json").read_text())["pid"], signal.SIGTERM)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One server process for all the tests that do not mind sharing it."""
    process = ServerProcess(tmp_path_factory.mktemp("server"), "--no-limits")
    yield process
    process.kill()


@pytest.fixture
def start(home):
    """Starts a `fowlplay` command, or another kind of process, and ends it with the test."""
    started = []

    def start(*arguments, kind=Process, **options):
        started.append(kind(*arguments, **options))
        return started[-1]

    yield start
    for process in started:
        process.kill()
