from contextlib import closing

import pytest

from fowlplay_sandbox import build
from tests.server.workshop.rig import WorkshopServer
from tests.support.in_memory import start_server  # noqa: F401


@pytest.fixture
def server(tmp_path, request, monkeypatch):
    if request.node.get_closest_marker("long"):
        build.ensure_built()
    else:  # it runs no code, and must not start a build
        monkeypatch.setattr(build, "is_built", lambda: True)
    with closing(WorkshopServer(tmp_path / "workshop.db")) as server:
        yield server
