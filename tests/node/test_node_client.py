"""The protocol is enough to play from another language."""

import json
import subprocess

from fowlplay_client import connect


async def test_a_node_client_finishes_a_duel(scripts, server):
    client = scripts / "client.mjs"
    done = subprocess.run(["node", client, server.url], capture_output=True, check=True)
    said = json.loads(done.stdout)

    async with connect(server.url, "Referee") as referee:
        state = (await referee.watch(said["room"])).state

    assert state.result.reason in ("knockout", "round_limit")
    assert (state.ply, state.result.winner) == (said["ply"], said["winner"])
