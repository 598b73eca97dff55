"""The transport against Node's `ws`, on both event loops, with and without TLS."""

import json
import subprocess
from contextlib import ExitStack
from importlib.util import find_spec

from tests.node.wire import KINDS, PATIENCE, Server, authority

EXPECTED = {
    "fragments": {"type": "ok", "pongs": [0, 1, 2]},
    "textSplitInsideALetter": "Send msgpack in a binary message, not text.",
    "sizeLimit": {"answered": 2, "code": 1009},
    "ping": "p" * 125,
    "clientCloses": [4000, "bye"],
    "pipeline": 2000,
}


def test_ws_agrees_on_fragments_pings_closing_and_pipelining(scripts, tmp_path, caplog):
    authority().cert_pem.write_to_path(ca := tmp_path / "ca.pem")
    kinds = [kind for kind in KINDS if find_spec(kind.split("-")[0])]
    with ExitStack() as stack:
        servers = []
        for kind in kinds:
            (tmp_path / kind).mkdir()
            servers.append(server := Server(kind, tmp_path / kind))
            stack.callback(server.stop)
            stack.enter_context(server.left_clean(caplog))
        command = ["node", scripts / "transport.mjs", ca, *(server.url for server in servers)]
        node = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE))
        stack.callback(node.kill)

        seen = json.loads(node.stdout.readline())
        assert dict(zip(kinds, seen, strict=True)) == dict.fromkeys(kinds, EXPECTED)

        assert b"ready" in node.stdout.readline()
        for stopping in [server.start(server.listener.shut_down()) for server in servers]:
            stopping.result(PATIENCE)
        assert json.loads(node.stdout.readline()) == [["shutdown", 1001, ""]] * len(kinds)
