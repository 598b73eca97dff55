"""A browser keeps its seat through the faults that other web clients have had."""

import asyncio
import json
import re
from signal import SIGKILL

import msgspec
import pytest
import trustme
from playwright.async_api import expect

from fowlplay_client import Fire, Move, PlanRoute, Start, connect
from fowlplay_protocol.narration import narrate
from fowlplay_server.net.web_files import web_files
from tests.cluster.rig import Cluster, play_out
from tests.faults.rig import JOIN_LINE, play, until
from tests.support.relay import DOWN, UP
from tests.web.browsers import DESKTOP, HOST, PHONE, join, link, serious_faults

HIDE = """(hidden) => {
    Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
    document.dispatchEvent(new Event("visibilitychange"));
}"""


async def duel(web, server, way=None, name="Ann", device=PHONE):
    """Returns the page of a player who is to move, and the room of Bob, her rival."""
    bob = await (await web.client(server, "Bob")).create_duel("plain", seat=1)
    page = await web.page(way or server, f"#{bob.code}", device)
    await join(page, name)
    return page, bob


async def fire(page, bob):
    """The page fires, and Bob answers. A key is ignored until the page knows of its turn."""
    await expect(page.locator(".room")).to_be_visible()
    await until(lambda: not bob.my_turn)
    ply = bob.state.ply
    for _ in range(150):
        await page.keyboard.press("Space")
        await asyncio.sleep(0.1)
        if bob.state.ply > ply:
            break
    assert bob.state.ply == ply + 1
    await play(bob, Fire())


def heard(page, words):
    return page.locator("#announcements p", has_text=words)


async def test_a_link_takes_no_seat_and_a_browser_plays_from_an_insecure_origin(web):
    server = await web.server()
    bob = await (await web.client(server, "Bob")).create_duel(seat=1)
    page, seen = await web.page(server), []
    page.on("request", lambda request: seen.append(request.url))
    page.on("websocket", lambda socket: seen.append(socket.url))
    await page.goto(link(server, f"#{bob.code}"))
    await expect(page.get_by_label("Your name")).to_be_visible()
    assert (bob.state.phase, server.stored("SELECT name FROM players")) == ("waiting", [("Bob",)])
    assert await page.evaluate("[isSecureContext, typeof crypto.randomUUID]") == [
        False,
        "undefined",
    ]
    assert (
        await page.evaluate("getComputedStyle(document.documentElement).touchAction")
        == "manipulation"
    )

    await join(page, "<b>Ann</b>")
    await fire(page, bob)
    await fire(page, bob)
    await expect(heard(page, "<b>Ann</b> fires and misses.")).to_have_count(2)  # a repeat is read
    assert await page.locator("#page b", has_text=re.compile("^Ann$")).count() == 0
    stored = json.loads(await page.evaluate("Object.values(localStorage)[0]"))
    assert not any(stored["identity"]["token"] in url for url in [*seen, page.url])
    assert all(f"//{HOST}:" in url for url in seen)


@pytest.mark.long
async def test_a_browser_plays_a_terminal(web):
    server = await web.server()
    ann = await web.terminal("host", "--server", server.url, "--name", "Ann", "--breed", "plain")
    code = (await ann.sees(JOIN_LINE))[1].rpartition("/")[2]
    await join(page := await web.page(server, f"#{code}", DESKTOP), "Bob")
    await ann.sees("Your turn")
    ann.type("move")
    await expect(heard(page, "Ann moves to 0,2.")).to_have_count(1)
    await page.keyboard.press("ArrowLeft")
    await ann.sees("Bob moves to 9,7")


@pytest.mark.long
async def test_a_reload_back_and_a_second_tab_all_lead_to_the_seat(web):
    page, bob = await duel(web, server := await web.server())
    await page.reload()
    await fire(page, bob)

    await page.goto(f"http://127.0.0.1:{server.process.port}/healthz")
    await until(lambda: bob.presence.away)
    await page.go_back()
    await fire(page, bob)

    await page.get_by_label("Home").click()
    await page.go_back()
    await fire(page, bob)

    await (twin := await page.context.new_page()).goto(page.url)
    await fire(twin, bob)
    await page.bring_to_front()
    await fire(page, bob)
    await expect(heard(twin, "Ann fires")).to_have_count(2)  # both have stayed


@pytest.mark.long
@pytest.mark.parametrize("lost", [UP, DOWN])
async def test_an_action_in_flight_happens_once_and_a_restart_needs_no_tap(web, lost):
    relay = await (server := await web.server()).relay()
    page, bob = await duel(web, await server.relay(), relay)
    await fire(page, bob)
    await expect(heard(page, "Bob fires")).to_have_count(1)
    relay.drop(lost)
    await page.keyboard.press("ArrowRight")
    await until(lambda: relay.dropped[lost] and (lost == UP or bob.state.ply == 3))
    await server.stop(SIGKILL)
    relay.cut()
    await expect(page.locator("#link-status")).to_contain_text("Reconnecting")
    await server.start()

    await play(bob, Move())
    await expect(page.locator("#link-status")).to_be_empty()
    await fire(page, bob)
    assert (bob.state.ply, bob.state.chickens[0].col) == (6, 2)


@pytest.mark.long
async def test_a_hidden_page_never_times_out_and_a_woken_one_replaces_its_dead_socket(web):
    relay = await (server := await web.server()).relay()
    page, bob = await duel(web, server, relay)
    await page.clock.install()
    await fire(page, bob)
    await page.evaluate(HIDE, True)
    await stall_for(page, relay, seconds=120)

    (dead,) = relay.links
    dead.client.transport.pause_reading()  # it stays open, and says nothing
    await page.evaluate(HIDE, False)
    await until(lambda: len(relay.links) == 2)
    await fire(page, bob)


async def stall_for(page, relay, seconds):
    arrivals = len(relay.arrivals)
    relay.stall()
    for _ in range(seconds // 10):
        await page.clock.fast_forward(10_000)
    relay.restore()
    assert len(relay.arrivals) == arrivals


@pytest.mark.long
async def test_a_wrong_code_a_stranger_server_and_one_that_has_gone_are_explained(web):
    relay = await (server := await web.server()).relay()
    page, bob = await duel(web, server, relay)
    await page.goto(link(relay, "#00000000"))
    await expect(page.get_by_role("heading")).to_have_text("No such room")
    assert await serious_faults(page) == []

    await page.clock.install()
    await page.go_back()
    await expect(page.locator(".room")).to_be_visible()
    relay.refuse()
    relay.cut()
    await expect(page.locator("#link-status")).to_contain_text("Reconnecting")
    await page.clock.fast_forward(11_000)
    await expect(page.locator("#link-status")).to_contain_text("not answering")

    relay.target_port = (await web.server()).process.port
    relay.restore()
    await expect(page.get_by_role("heading")).to_have_text("Not known here")
    relay.target_port = server.process.port
    await page.reload()  # its identity was kept
    await fire(page, bob)


@pytest.mark.long
async def test_it_works_behind_a_proxys_sub_path(web):
    server = await web.server()

    async def proxy(reader, writer):
        async def copy(source, sink):
            while data := await source.read(65_536):
                sink.write(data)
            sink.close()

        if not (line := await reader.readline()).startswith(b"GET /games/farm/"):
            outside.append(line)
            writer.close()
            return
        answers, onward = await asyncio.open_connection("127.0.0.1", server.process.port)
        onward.write(line.replace(b"/games/farm", b""))
        await asyncio.gather(copy(reader, onward), copy(answers, writer), return_exceptions=True)

    outside, listener = [], await asyncio.start_server(proxy, "127.0.0.1", 0)
    web.callback(listener.close)
    bob = await (await web.client(server, "Bob")).create_duel(seat=1)
    page = await web.page(server)
    await page.goto(f"http://{HOST}:{listener.sockets[0].getsockname()[1]}/games/farm/#{bob.code}")
    await join(page, "Ann")
    await fire(page, bob)
    assert not any(outside)


@pytest.mark.long
async def test_it_works_over_https(web, tmp_path):
    authority, ca, pem = trustme.CA(), tmp_path / "ca.pem", tmp_path / "server.pem"
    authority.cert_pem.write_to_path(ca)
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
    server = await web.server("--tls-cert", str(pem), "--tls-key", str(pem))
    async with connect(server.url, "Bob", ca_file=ca) as client:
        bob = await client.create_duel(seat=1)
        page = await web.browser.new_page(**PHONE, ignore_https_errors=True)
        await page.goto(f"https://{HOST}:{server.process.port}/#{bob.code}")
        await join(page, "Ann")
        await fire(page, bob)


@pytest.mark.long
async def test_it_plays_through_a_node_that_does_not_own_the_room(web, postgres, redis, tmp_path):
    async with Cluster(tmp_path, postgres, redis) as cluster:
        owner, other = await cluster.nodes(2)
        bob = await (await cluster.client(owner, "Bob")).create_duel(seat=1)
        page = await web.page(other, f"#{bob.code}")
        await join(page, "Ann")
        await fire(page, bob)
        assert await cluster.owner(bob.code) == owner.id


@pytest.mark.long
async def test_the_browser_says_what_the_terminal_says(web):
    server = await web.server("--no-limits")
    ann, bob = await web.duel(server, rules="fuse")
    await play_out(ann, bob)
    host = await web.client(server, "Cy")
    party = await host.create_party(rounds=1, tick_ms=0)
    await party.act(Start())
    await until(lambda: party.state.stage)
    await party.act(PlanRoute(1, "RRRRRRRR"))
    await until(lambda: party.state.phase == "over")

    updates = [*await host.history(ann.code), *await host.history(party.code)]
    pairs = [(event, update.state) for update in updates for event in update.events]
    module = next(path for path in web_files() if path.endswith("/narration.js"))
    said = await (await web.page(server)).evaluate(
        "async ([module, pairs]) => { const {narrate} = await import(module);"
        " return JSON.parse(pairs).map((pair) => narrate(...pair)); }",
        [module, msgspec.json.encode(pairs).decode()],
    )
    assert said == [narrate(*pair) for pair in pairs] and len(set(said)) > 15
