"""Browser pages beside the servers, relays and terminals of `tests.faults.rig`."""

import subprocess
import time
from contextlib import asynccontextmanager
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

from filelock import FileLock
from playwright.async_api import async_playwright, expect

from tests.faults.rig import Rig
from tests.support.processes import PATIENCE

HERE = Path(__file__).parent
HOST = "farm.test"  # it resolves to loopback, and unlike localhost it is an insecure origin
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
_FLAGS = (
    f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1,"
    " EXCLUDE localhost",
    "--no-proxy-server",
    "--disable-gpu",
    "--disable-quic",
)

expect.set_options(timeout=PATIENCE * 1000)


class WebRig(Rig):
    """Collects every uncaught error and breach of the Content-Security-Policy in `errors`."""

    async def launch(self, chromium):
        self.errors = []
        playwright = await self.enter_async_context(async_playwright())
        self.browser = await playwright.chromium.launch(executable_path=chromium, args=_FLAGS)
        self.push_async_callback(self.browser.close)

    async def page(self, way, address="", device=PHONE, **options):
        """Opens a server or a relay in a new browser profile. `address` is as in "#CODE"."""
        context = await self.browser.new_context(**device, **options)
        context.on("weberror", lambda error: self.errors.append(error.error.stack))
        context.on("console", self._note_breach)
        context.set_default_timeout(PATIENCE * 1000)
        page = await context.new_page()
        await page.goto(link(way, address))
        return page

    def _note_breach(self, message):
        if "Content Security Policy" in message.text:
            self.errors.append(message.text)


def link(way, address=""):
    return f"http://{HOST}:{urlsplit(way.url).port}/{address}"


async def press(page, button):
    await page.get_by_role("button", name=button, exact=True).click()


async def join(page, name):
    """Answers the page that a link to a room opens."""
    await page.get_by_label("Your name").fill(name)
    await press(page, "Join")
    await expect(page.locator(".room")).to_be_visible()


@asynccontextmanager
async def no_time_passing(page):
    """Holds the page's new timers, so that a slow machine can still be as quick as a thumb."""
    await page.clock.set_fixed_time(now := time.time())  # or it could not pause at a past time
    await page.clock.pause_at(now)
    yield
    await page.clock.set_system_time(time.time())
    await page.clock.resume()


async def code_of(page):
    await expect(page.locator(".room")).to_be_visible()
    return page.url.partition("#")[2]


async def downloaded(page, button):
    """Presses a button, and returns the bytes of the file that it saves."""
    async with page.expect_download() as saving:
        await press(page, button)
    return (await (await saving.value).path()).read_bytes()


async def serious_faults(page):
    """Returns what axe-core finds serious or critical on the page as it stands."""
    await page.evaluate(_axe())
    found = await page.evaluate("axe.run({preload: false}).then((run) => run.violations)")
    serious = (each for each in found if each["impact"] in ("serious", "critical"))
    return [(each["id"], [node["html"] for node in each["nodes"]]) for each in serious]


async def needs_scrolling(page):
    return await page.evaluate(
        "document.documentElement.scrollWidth > innerWidth"
        " || document.documentElement.scrollHeight > innerHeight"
    )


@cache
def _axe():
    script = HERE / "node_modules/axe-core/axe.min.js"
    with FileLock(HERE / "npm.lock"):
        if not script.exists():
            subprocess.run(["npm", "ci", "--no-audit", "--no-fund"], cwd=HERE, check=True)
    return script.read_text(encoding="utf-8")
