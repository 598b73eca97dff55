import gc
import json
import os
import signal
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest
from hypothesis import settings

from fowlplay_sandbox import build
from tests.support import engines
from tests.support.processes import Process, ServerProcess

# Seeded, so that a red run is red for everybody. No deadline: speed is for the benchmarks.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
gc.set_threshold(50_000)  # the default spends a tenth of the run on Textual's widgets
# A shell's background job ignores Ctrl-C, and the processes that tests start would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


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


@pytest.fixture
def browser_log(tmp_path, monkeypatch):
    """Replaces the player's browser with a script that writes what it was given to this file."""
    script, log = tmp_path / "browser", tmp_path / "browser.log"
    script.write_text(f'#!/bin/sh\necho "$1" >"{log}.new" && mv "{log}.new" "{log}"\n')
    script.chmod(0o700)
    monkeypatch.setenv("BROWSER", str(script))
    return log


@pytest.fixture
def cloudflared(start_engine, tmp_path, monkeypatch):
    """Puts the stand-in for cloudflared first on the PATH, and returns its folder."""
    start_engine(lambda: engines.find("caddy", package="caddy"))
    (folder := tmp_path / "cloudflared").mkdir()
    stand_in = Path(__file__).parent / "support/cloudflared.py"
    script = folder / "cloudflared"
    script.write_text(f'#!/bin/sh\nexec "{sys.executable}" "{stand_in}" "{folder}" "$@"\n')
    script.chmod(0o700)
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    yield folder
    (tmp_path / "home/local/tunnel.lease").unlink(missing_ok=True)


def pytest_sessionstart():
    build.ensure_built()  # or the first test that needs it would wait, and might time out


def pytest_addoption(parser):
    parser.addoption(
        "--require-engines", action="store_true", help="Do not skip for want of an engine: fail."
    )
    parser.addoption(
        "--cluster", action="store_true", help="Make the shared server two nodes behind HAProxy."
    )


@pytest.fixture(scope="session")
def start_engine(request):
    """Makes one of `engines`, to be entered with `with`, or skips the test."""

    def start_engine(kind, *arguments):
        try:
            return kind(*arguments)
        except engines.NotInstalled as why:
            (pytest.fail if request.config.getoption("require_engines") else pytest.skip)(str(why))

    return start_engine


@pytest.fixture(scope="session")
def postgres(start_engine):
    with start_engine(engines.Postgres) as engine:
        yield engine


@pytest.fixture(scope="session")
def redis(start_engine):
    with start_engine(engines.Redis) as engine:
        yield engine


@pytest.fixture(scope="session")
def server(request, tmp_path_factory):
    """One server for all the tests that do not mind sharing it."""
    with ExitStack() as stack:

        def serve(*flags):
            quick = "--no-limits", "--sync", "normal"
            process = ServerProcess(tmp_path_factory.mktemp("server"), *quick, *flags)
            stack.callback(process.kill)
            return process

        if request.config.getoption("cluster"):
            postgres, redis = map(request.getfixturevalue, ("postgres", "redis"))
            flags = "--database", postgres.url(postgres.new_database()), "--redis", redis.url()
            yield stack.enter_context(engines.HAProxy([serve(*flags).port for _ in range(2)]))
        else:
            yield serve()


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
