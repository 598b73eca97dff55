"""Runs the Autobahn suite against an echo server made of our `WebSocket`, on loopback.

The suite needs Python 2.7, so it is no part of the default tests:

    python2.7 -m pip install --target /tmp/ab autobahntestsuite && touch /tmp/ab/zope/__init__.py
    python -m tests.autobahn env PYTHONPATH=/tmp/ab python2.7 /tmp/ab/bin/wstest

Left out are sections 9 (speed, with huge messages), 12 and 13 (compression, likewise).
"""

import asyncio
import json
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from fowlplay_server.commands.startup import run
from fowlplay_server.net.http import Exchange
from fowlplay_server.net.keep_alive import KeepAlive
from fowlplay_server.net.websocket import WebSocket, answer_handshake

SPEC = {"outdir": ".", "cases": ["*"], "exclude-cases": ["9.*", "12.*", "13.*"]}
PASSES = {"OK", "NON-STRICT", "INFORMATIONAL"}
# A close in the middle of a fragmented message: `websockets` answers 1002, where 1000 is expected.
KNOWN = ["7.1.5"]


class Opening(asyncio.Protocol):
    def connection_made(self, transport):
        self.transport, self.exchange = transport, Exchange()

    def data_received(self, data):
        if request := self.exchange.receive(data):
            Echo().take_over(self.transport, response := answer_handshake(request))
            self.transport.write(self.exchange.serialize(response))


class Echo(WebSocket):
    def __init__(self):
        super().__init__(most_bytes=2**20, keep_alive=KeepAlive())

    def on_data(self, data):
        self.parse(data)

    def on_message(self, message):
        if isinstance(message, bytes):
            self.send(message)
        elif not self.protocol.close_sent:  # the game never sends text, so `send` cannot
            self.protocol.send_text(message.encode())
            self._write_out()


async def results_of(wstest, folder):
    async with await asyncio.get_running_loop().create_server(Opening, "127.0.0.1", 0) as server:
        url = f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        spec = {**SPEC, "servers": [{"agent": "fowlplay", "url": url}]}
        (folder / "spec.json").write_text(json.dumps(spec))
        suite = await asyncio.create_subprocess_exec(
            *wstest, "-m", "fuzzingclient", "-s", "spec.json", cwd=folder, stdout=sys.stderr
        )
        await suite.wait()
    return json.loads((folder / "index.json").read_text())["fowlplay"]


async def main():
    folder = Path(tempfile.mkdtemp(prefix="autobahn-"))
    cases = defaultdict(list)
    for case, result in (await results_of(sys.argv[1:], folder)).items():
        cases[result["behavior"], result["behaviorClose"]].append(case)
    for (behaviour, closing), names in sorted(cases.items()):
        listed = "" if behaviour == closing == "OK" else " ".join(names)
        print(f"{len(names):3} {behaviour}, closing {closing} {listed}")
    print(f"The full report is {folder / 'index.html'}")
    failed = [name for said, names in cases.items() if set(said) - PASSES for name in names]
    sys.exit(not cases or bool(set(failed).difference(KNOWN)))


if __name__ == "__main__":
    if not sys.argv[1:]:
        sys.exit(__doc__)
    run(main())
