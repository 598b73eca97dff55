"""Debian's Firefox and WebKit, which Playwright cannot drive, through W3C WebDriver.

Firefox speaks its WebSocket form itself. WebKit has a driver for its HTTP form, and needs Xvfb.
"""

import asyncio
import json
import os
import signal
import socket
from contextlib import asynccontextmanager, suppress
from http.client import HTTPConnection
from subprocess import DEVNULL, PIPE

from websockets.asyncio.client import connect

from tests.cluster.rig import eventually

_CENTRE = """(() => {
    const element = document.querySelector(%s);
    element?.scrollIntoView({block: "nearest"});
    const box = element?.getBoundingClientRect();
    return box?.width && [box.x + box.width / 2, box.y + box.height / 2].map(Math.round);
})()"""


class Browser:
    """A subclass has `goto`, `evaluate` and `perform`."""

    async def click(self, selector):
        x, y = await eventually(lambda: self.evaluate(_CENTRE % json.dumps(selector)))
        presses = [{"type": type, "button": 0} for type in ("pointerDown", "pointerUp")]
        actions = [{"type": "pointerMove", "x": x, "y": y}, *presses]
        await self.perform([{"type": "pointer", "id": "mouse", "actions": actions}])

    async def type(self, text):
        actions = [{"type": type, "value": key} for key in text for type in ("keyDown", "keyUp")]
        await self.perform([{"type": "key", "id": "keys", "actions": actions}])

    async def sees(self, text):
        await eventually(lambda: self.evaluate(f"document.body?.innerText.includes({text!r})"))


class Firefox(Browser):
    program = "firefox-esr"

    @asynccontextmanager
    async def running(self, home):
        flags = "--headless", "--no-remote", "--profile", home, "--remote-debugging-port=0"
        # Its own services get a proxy that is not there. Loopback never goes through one.
        (home / "user.js").write_text(
            'user_pref("network.proxy.type", 1); user_pref("network.proxy.socks", "127.0.0.1");'
            f'user_pref("network.proxy.socks_port", {_free_port()});'
        )
        async with _process(home, self.program, *flags, stderr=PIPE) as process:
            async with asyncio.timeout(60):
                await process.stderr.readuntil(b"WebDriver BiDi listening on ")
                said = await process.stderr.readline()
            async with connect(f"{said.decode().strip()}/session", proxy=None) as self._socket:
                await self._ask("session.new", capabilities={})
                self._tab = await self._ask("browsingContext.create", type="tab")
                yield self

    async def _ask(self, method, **params):
        await self._socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        reply = json.loads(await self._socket.recv())
        assert reply["type"] == "success", reply
        return reply["result"]

    async def goto(self, url):
        await self._ask("browsingContext.navigate", **self._tab, url=url, wait="complete")

    async def evaluate(self, script):
        asked = {"expression": f"JSON.stringify(({script}) ?? null)", "awaitPromise": False}
        reply = await self._ask("script.evaluate", target=self._tab, **asked)
        return json.loads(reply["result"]["value"])

    async def perform(self, actions):
        await self._ask("input.performActions", **self._tab, actions=actions)


class WebKit(Browser):
    program = "WebKitWebDriver"

    @asynccontextmanager
    async def running(self, home):
        async def start_session():
            with suppress(ConnectionRefusedError):
                return await self._ask("", capabilities={})

        self._port, self._path = _free_port(), "/session"
        async with _process(home, "xvfb-run", "-a", self.program, f"--port={self._port}"):
            self._path += "/" + (await eventually(start_session))["sessionId"]
            yield self

    async def _ask(self, command, **params):
        def post():
            http = HTTPConnection("127.0.0.1", self._port, timeout=60)
            try:
                http.request("POST", self._path + command, json.dumps(params))
                reply = http.getresponse()
                assert reply.status == 200, reply.read()
                return json.load(reply)["value"]
            finally:
                http.close()

        return await asyncio.to_thread(post)

    async def goto(self, url):
        await self._ask("/url", url=url)

    async def evaluate(self, script):
        return await self._ask("/execute/sync", script=f"return {script}", args=[])

    async def perform(self, actions):
        await self._ask("/actions", actions=actions)


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as unused:
        return unused.getsockname()[1]


@asynccontextmanager
async def _process(home, *command, stderr=DEVNULL):
    env = {"PATH": os.environ["PATH"], "HOME": str(home), "TMPDIR": str(home)}
    process = await asyncio.create_subprocess_exec(
        *command, env=env, stdout=DEVNULL, stderr=stderr, start_new_session=True
    )
    try:
        yield process
    finally:
        os.killpg(process.pid, signal.SIGTERM)
        await process.wait()
