"""Measures the browser client: its size, its time to a usable page, and a class that opens it."""

import asyncio
import shutil
import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.async_api import expect

from tests.web.browsers import PHONE, WebRig, join, link, press

CLASS_SIZE = 60
NOTE_WHEN_USABLE = """new MutationObserver(() => {
    if (document.querySelector("form button")) window.usableAt ??= performance.now();
}).observe(document, {childList: true, subtree: true})"""


async def first_duel(web, server):
    """Returns the ms until a link's form is shown on a slowed CPU, and the kB of a first turn."""
    bob = await (await web.client(server, "Bob")).create_duel(rules="fuse", seat=1)
    async with await web.browser.new_context(**PHONE) as context:
        page, responses = await context.new_page(), []
        page.on("response", lambda response: responses.append(response))
        await page.add_init_script(NOTE_WHEN_USABLE)
        devtools = await context.new_cdp_session(page)
        await devtools.send("Emulation.setCPUThrottlingRate", {"rate": 4})
        await page.goto(link(server, f"#{bob.code}"))
        await join(page, "Ann")
        await page.keyboard.press("ArrowRight")
        await expect(page.locator("#announcements")).to_contain_text("moves to")
        sizes = {each.url: int(each.headers["content-length"]) for each in responses}
        return await page.evaluate("usableAt"), sum(sizes.values()) / 1000, len(sizes)


async def whole_class(web, server):
    """Returns how many got a seat on one island, and in how many seconds."""
    island = await (await web.client(server, "Teacher")).create_island()
    pages = [await (await web.browser.new_context(**PHONE)).new_page() for _ in range(CLASS_SIZE)]

    async def pupil(number, page):
        page.set_default_timeout(120_000)  # the browsers share the machine's few cores
        await page.goto(link(server, f"#{island.code}"))
        await page.get_by_label("Your name").fill(f"Pupil {number}")
        await press(page, "Join")
        await page.locator(".room").wait_for()

    began = time.monotonic()
    await asyncio.gather(*map(pupil, range(CLASS_SIZE), pages), return_exceptions=True)
    return sum(map(bool, island.state.members[1:])), time.monotonic() - began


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
            seated, seconds = await whole_class(web, server)
            print(f"{seated} of {CLASS_SIZE} browsers got in, in {seconds:.0f} s.")
            print(f"Connections refused: {await server.metric('fowlplay_dropped_total'):.0f}")


if __name__ == "__main__":
    asyncio.run(main())
