"""A page that stays open gives nothing to another server that takes its address."""

import hashlib
import hmac

import pytest
from playwright.async_api import expect

from tests.faults.rig import until
from tests.support.stranger import kinds, stranger
from tests.web.browsers import join, press, serious_faults
from tests.web.test_faults import duel, fire

TOKEN = "JSON.parse(localStorage['fowlplay /']).identity.token"
DIGESTS = """async (inputs) => {
    const main = document.querySelector("script[src]").src;
    const { sha256, hmac } = await import(new URL("lib/sha256.js", main));
    return inputs.map((bytes) => [sha256(bytes), hmac(bytes.slice(0, 64), bytes)]);
}"""


@pytest.mark.long
async def test_an_open_page_shows_its_token_to_nobody_and_finds_its_way_back(web):
    relay = await (server := await web.server()).relay()
    page, bob = await duel(web, server, relay)
    token = await page.evaluate(TOKEN)
    not_known = page.get_by_role("heading", name="Not known here")

    def hand_address_to(port):
        relay.target_port = port
        relay.cut()

    between = await web.enter_async_context(stranger(passes_to=server.url))
    hand_address_to(between.port)
    await until(lambda: "watch" in kinds(between.heard) or "join" in kinds(between.heard))
    await fire(page, bob)
    assert token not in repr(between.heard) and await page.evaluate(TOKEN) == token

    other = await web.enter_async_context(stranger())
    hand_address_to(other.port)
    await expect(not_known).to_be_visible()
    assert kinds(other.heard) == {"challenge"}

    hand_address_to(server.process.port)
    await press(page, "Try again")
    await fire(page, bob)

    second = await web.server()
    elsewhere = await (await web.client(second, "Cy")).create_party()
    hand_address_to(second.process.port)
    await expect(not_known).to_be_visible()
    await page.evaluate(f"history.replaceState(null, '', '#{elsewhere.code}')")
    await press(page, "Play as a new player")
    await join(page, "Anew")

    hand_address_to(server.process.port)
    await expect(not_known).to_be_visible()
    assert await serious_faults(page) == []
    await page.evaluate(f"history.replaceState(null, '', '#{bob.code}')")
    await press(page, "Switch to Ann")
    await fire(page, bob)


@pytest.mark.long
async def test_the_pages_hashes_are_pythons_at_every_length(web):
    page = await web.page(await web.server())
    inputs = [bytes((251 * i + size) % 256 for i in range(size)) for size in range(200)]

    digests = await page.evaluate(DIGESTS, [list(data) for data in inputs])

    assert [[bytes(each) for each in pair] for pair in digests] == [
        [hashlib.sha256(data).digest(), hmac.digest(data[:64], data, "sha256")] for data in inputs
    ]
