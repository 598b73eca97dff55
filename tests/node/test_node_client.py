"""The protocol is enough to play from another language."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from fowlplay_client import connect


@pytest.fixture
def client(tmp_path):
    if not (shutil.which("node") and (npm := shutil.which("npm"))):
        pytest.skip("Node is not installed")
    folder = shutil.copytree(Path(__file__).parent, tmp_path / "node")
    install = [npm, "ci", "--prefer-offline", "--no-audit", "--no-fund", "--ignore-scripts"]
    subprocess.run(install, cwd=folder, check=True, capture_output=True)
    return folder / "client.mjs"


async def test_a_node_client_finishes_a_duel(client, server):
    done = subprocess.run(["node", client, server.url], capture_output=True, check=True)
    said = json.loads(done.stdout)

    async with connect(server.url, "Referee") as referee:
        state = (await referee.watch(said["room"])).state

    assert state.result.reason in ("knockout", "round_limit")
    assert (state.ply, state.result.winner) == (said["ply"], said["winner"])
