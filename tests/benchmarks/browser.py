"""Measures the browser client: its size, its speed, and a class that opens it."""

import asyncio
import json
import shutil
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import median

from playwright.async_api import expect
from websockets.asyncio.client import connect

from fowlplay_client import Move
from fowlplay_sandbox.build import ensure_built
from fowlplay_server.net.web_files import web_files
from tests.web.browsers import PHONE, WebRig, join, link
from tests.web.test_faults import HIDE
from tests.web.test_workshop import editor, pupil

CLASS_SIZE = 60
SOCKETS = 6  # that a browser uses at once
JSON = ["fowlplay.json"]
NOTE_WHEN_USABLE = """new MutationObserver(() => {
    if (document.querySelector("form button")) window.usableAt ??= performance.now();
}).observe(document, {childList: true, subtree: true})"""
NOTE_WHEN_BACK = """void (window.backAt = new Promise((resolve) => new MutationObserver(() => {
    if (document.querySelector(".chip").textContent === "Your turn") resolve(Date.now());
}).observe(document, {childList: true, characterData: true, subtree: true})))"""

TIME_A_RUN = """new Promise((resolve) => {
    const [began, old] = [performance.now(), document.querySelector(".replaying")];
    new MutationObserver(() => {
        const now = document.querySelector(".replaying");
        if (now && now !== old) requestAnimationFrame(() => resolve(performance.now() - began));
    }).observe(document, {childList: true, subtree: true});
    document.querySelector("#running .primary").click();
})"""


async def first_duel(web, server):
    """Returns the ms until a link's form is shown on a slowed CPU, and the kB of a first turn."""
    bob = await (await web.client(server, "Bob")).create_duel(rules="fuse", seat=1)
    async with await web.browser.new_context(**PHONE) as context:
        page, responses = await context.new_page(), []
        page.on("response", lambda response: responses.append(response))
        await page.add_init_script(NOTE_WHEN_USABLE)
        await asyncio.sleep(2)  # until Chromium has finished starting the new profile
        devtools = await context.new_cdp_session(page)
        await devtools.send("Emulation.setCPUThrottlingRate", {"rate": 4})
        await page.goto(link(server, f"#{bob.code}"))
        await join(page, "Ann")
        await page.keyboard.press("ArrowRight")
        await expect(page.locator("#announcements")).to_contain_text("moves to")
        sizes = {each.url: int(each.headers["content-length"]) for each in responses}
        return await page.evaluate("usableAt"), sum(sizes.values()) / 1000, len(sizes)


async def waking(web, server):
    """Returns the seconds from a frozen page's waking, with a dead socket, to its rival's move."""
    relay = await server.relay()
    bob = await (await web.client(server, "Bob")).create_duel()
    await join(page := await web.page(relay, f"#{bob.code}"), "Ann")
    devtools = await page.context.new_cdp_session(page)
    await page.evaluate(HIDE, True)
    await page.evaluate(NOTE_WHEN_BACK)
    await devtools.send("Page.setWebLifecycleState", {"state": "frozen"})
    for each in relay.links:
        each.orphaned = True  # it stays open, and carries nothing
    await bob.act(Move())
    await asyncio.sleep(3)
    began = time.time()
    await devtools.send("Page.setWebLifecycleState", {"state": "active"})
    await page.evaluate(HIDE, False)
    seconds = await page.evaluate("backAt") / 1000 - began
    await page.context.close()
    return seconds


async def whole_class(web, server):
    """Returns how many got a seat on one island, and in how many seconds."""
    island = await (await web.client(server, "Teacher")).create_island()
    address = "127.0.0.1", server.process.port

    async def fetch(paths):
        for path in paths:
            reader, writer = await asyncio.open_connection(*address)
            with closing(writer):
                headers = "Host: localhost\r\nAccept-Encoding: gzip\r\n"
                writer.write(f"GET {path} HTTP/1.1\r\n{headers}\r\n".encode())
                assert (await reader.read()).startswith(b"HTTP/1.1 200")

    async def visit(number):
        _, spare = await asyncio.open_connection(*address)  # which browsers open, and never use
        web.callback(spare.close)
        await fetch(["/"])
        await asyncio.gather(*(fetch(list(web_files())[at::SOCKETS]) for at in range(SOCKETS)))
        socket = await web.enter_async_context(
            connect(server.url, proxy=None, subprotocols=JSON, close_timeout=0)
        )
        for request in (
            {"type": "preview", "room": island.code},
            {"type": "hello", "protocol": 1, "name": f"Pupil {number}"},
            {"type": "join", "room": island.code},
        ):
            await socket.send(json.dumps({"id": 1, **request}))
            assert json.loads(await socket.recv())["type"] == "ok"

    began = time.monotonic()
    ends = await asyncio.gather(*map(visit, range(CLASS_SIZE)), return_exceptions=True)
    return ends.count(None), time.monotonic() - began


async def run_to_replay(web, server):
    """Returns the seconds from each press of Run to its replay, with the manual's first bot."""
    manual = (Path(__file__).parents[2] / "docs/program/bots.md").read_text(encoding="utf-8")
    bot, times = manual.split("```python\n")[1].split("```")[0], []
    page = await pupil(web, server)
    await page.get_by_label("Against").select_option("v normal")
    for number in range(5):
        await editor(page).fill(f"{bot}# {number}")  # as after an edit, it has to be saved first
        times.append(await page.evaluate(TIME_A_RUN) / 1000)
        await expect(page.locator(".fault")).to_have_count(0)
        await asyncio.sleep(3)
    await page.context.close()
    return times


async def main():
    with tempfile.TemporaryDirectory() as folder:
        async with WebRig(Path(folder)) as web:
            await web.launch(shutil.which("chromium"))
            server = await web.server()
            times, sizes, files = zip(
                *[await first_duel(web, server) for _ in range(5)], strict=True
            )
            print(f"A first duel loads {max(sizes):.1f} kB gzipped, in {max(files)} files.")
            print(f"Usable after {median(times):.0f} ms ({min(times):.0f} to {max(times):.0f}).")
            wakings = [await waking(web, server) for _ in range(5)]
            print(f"Back at the board after {median(wakings):.2f} s, at most {max(wakings):.2f}.")
            seated, seconds = await whole_class(web, server)
            print(f"{seated} of {CLASS_SIZE} simulated browsers got in, in {seconds:.1f} s.")
            print(f"Connections refused: {await server.metric('fowlplay_dropped_total'):.0f}")
            ensure_built()
            runs = await run_to_replay(web, await web.server("--workshop"))
            print("From Run to the replay:", ", ".join(f"{each:.2f} s" for each in runs))


if __name__ == "__main__":
    asyncio.run(main())
