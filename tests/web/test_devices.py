"""One player on several devices and tabs, and in browsers that forget or are old."""

import re

import pytest
import segno
import trustme
from playwright.async_api import expect

from fowlplay_client import Resign, Start, connect
from fowlplay_server.commands import admin
from fowlplay_server.net.web_files import web_files
from tests.faults.rig import until
from tests.web.browsers import (
    DESKTOP,
    HOST,
    PHONE,
    join,
    link,
    needs_scrolling,
    press,
    serious_faults,
)
from tests.web.test_faults import duel, fire

BLOCKED = """for (const name of ["localStorage", "sessionStorage"])
    Object.defineProperty(window, name, {get() { throw new DOMException("blocked"); }});"""
# A busy page can be reloaded before it is told that its address has changed.
UNTOLD = """addEventListener("hashchange",
    (event) => location.hash === "#/help" && event.stopImmediatePropagation());"""
TOO_NEW = {
    ".js": r"^(?:(?:export )?(?:const|let) .*= )?await |^for await|static {"
    r"|\(\?<[=!]|AbortSignal\.(any|timeout)|requestSubmit",
    ".css": r"@media[^{]*[<>]|color-mix|light-dark|subgrid|&|@scope",
}


def test_no_file_has_a_top_level_await_or_syntax_that_safari_15_lacks():
    """Newer methods, such as `toSorted`, are kept out by the `lib` in tsconfig.json."""
    for path, file in web_files().items():
        if pattern := TOO_NEW.get(path[path.rfind(".") :]):
            code = re.sub(r"(?s)/\*.*?\*/", "", file.body.decode())
            assert not re.search(pattern, code, re.MULTILINE), path


async def shown_link(page):
    address = await page.locator("dialog[open] .invite-link").text_content()
    assert await serious_faults(page) == []
    drawn = await page.locator("dialog[open] .qr path").get_attribute("d")
    runs = (map(int, run) for run in re.findall(r"M(\d+) (\d+)h(\d+)", drawn))
    assert {(y, x + n) for x, y, length in runs for n in range(length)} == {
        (y, x)
        for y, row in enumerate(segno.make_qr(address, mask=2).matrix)
        for x, is_dark in enumerate(row)
        if is_dark
    }
    return "#" + address.partition("#")[2]


@pytest.mark.long
async def test_a_scanned_code_leads_to_the_board_once_and_the_first_device_goes_on(web):
    server = await web.server()
    first, bob = await duel(web, server)
    await first.goto(link(server, "#/you"))
    await press(first, "Show a code")
    address = await shown_link(first)

    second = await web.page(server, address)
    await fire(second, bob)
    assert second.url == link(server, f"#{bob.code}")
    await first.goto(link(server, f"#{bob.code}"))
    await fire(first, bob)
    await expect((await web.page(server, address)).get_by_text("used or more")).to_be_visible()


@pytest.mark.long
async def test_a_pupil_whose_phone_dies_scans_the_hosts_code_and_is_at_the_board(web):
    server = await web.server()
    teacher = await web.client(server, "Teacher")
    event = await teacher.create_tournament(host_plays=False)
    host = await web.page(server, f"#/code/{await teacher.device_code()}")
    for name in "Bob", "Cy":
        await (await web.client(server, name)).join(event.code)
    await event.act(Start())
    board = await until(lambda: event.state.pairings and event.state.pairings[0].room)
    await press(host, "Players")
    await press(host, "A code for Bob")

    pupil = await web.page(server, await shown_link(host))

    await expect(pupil.locator(".duel .pad")).to_be_visible()
    assert pupil.url == link(server, f"#{board}")
    await pupil.goto(link(server, "#/duel/guide"))
    await pupil.get_by_label("Your name").fill("Dee")  # any other game is a new player's
    await press(pupil, "Start")
    await expect(pupil.locator(".fighters")).to_contain_text("Dee")


@pytest.mark.long
async def test_a_friend_gets_their_seat_back_at_a_new_address_and_is_asked_first(web):
    server = await web.server()
    ann = await web.client(server, "Ann")
    room = await ann.create_duel("plain", seat=1)
    await (await web.client(server, "Bob")).join(room.code)
    host = await web.page(server, f"#/code/{await ann.device_code()}")
    await press(host, "Resign, draw or abort")
    await press(host, "A code for Bob's seat")
    friend, _ = await duel(web, server, relay := await server.relay(), name="Dee")

    await friend.goto(link(relay, await shown_link(host)))
    await press(friend, "Use the code")

    await expect(friend).to_have_url(link(relay, f"#{room.code}"))
    await fire(friend, room)


@pytest.mark.long
async def test_the_operators_code_can_be_typed(web):
    server = await web.server()
    _, bob = await duel(web, server)
    report = await admin.code(server.data / "fowlplay.db", "Ann", False, server.url)
    code = report.text.split()[-1]
    assert f"http://127.0.0.1:{server.process.port}/#/code/{code}" in report.text

    page = await web.page(server, "#/you")
    await press(page, "Use a code or key")
    await page.get_by_label("The code or key").fill(code.lower())
    await press(page, "Be that player")

    await fire(page, bob)


@pytest.mark.long
async def test_two_tabs_are_one_player(web):
    server = await web.server()
    client = await web.client(server, "Bob")
    bob, other = await client.create_duel("plain", seat=1), await client.create_party()
    first = await web.page(server, f"#{bob.code}/watch")
    await expect(first.locator(".room")).to_be_visible()
    await first.goto(link(server, f"#{bob.code}"))
    second = await first.context.new_page()
    await second.goto(link(server, f"#{other.code}"))
    await join(second, "Ann")

    await expect(first.get_by_label("Your name")).to_be_hidden()
    await press(first, "Join")

    await fire(first, bob)
    assert bob.state.chickens[0].name == "Ann"
    await first.reload()
    await fire(first, bob)


@pytest.mark.long
async def test_with_site_data_blocked_a_player_is_warned_and_a_reload_keeps_the_seat(web):
    server = await web.server()
    bob = await (await web.client(server, "Bob")).create_duel("plain", seat=1)
    page = await web.page(server, f"#{bob.code}")
    await page.add_init_script(BLOCKED + UNTOLD)
    await page.reload()
    await expect(page.get_by_text("blocks site data")).to_be_visible()
    await join(page, "Ann")

    await page.reload()
    await fire(page, bob)
    await page.evaluate("location.hash = '/help'")
    await page.reload()
    await page.evaluate(f"location.hash = '{bob.code}'")
    await fire(page, bob)


@pytest.mark.long
async def test_under_https_an_identity_outlasts_the_erasing_of_storage(web, tmp_path):
    authority, ca, pem = trustme.CA(), tmp_path / "ca.pem", tmp_path / "server.pem"
    authority.cert_pem.write_to_path(ca)
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
    server = await web.server("--tls-cert", str(pem), "--tls-key", str(pem))
    client = await web.enter_async_context(connect(server.url, "Bob", ca_file=ca))
    bob = await client.create_duel("plain", seat=1)
    page = await web.browser.new_page(**PHONE, ignore_https_errors=True)
    await page.goto(f"https://{HOST}:{server.process.port}/#{bob.code}")
    await join(page, "Ann")
    await fire(page, bob)
    (cookie,) = await page.context.cookies()
    assert cookie["name"].startswith("__Host-") and cookie["httpOnly"]

    await page.evaluate("localStorage.clear()")
    await page.reload()

    await fire(page, bob)
    assert await page.evaluate("JSON.parse(localStorage['fowlplay /']).identity.name") == "Ann"


@pytest.mark.long
async def test_under_http_safari_has_no_cookie_and_is_offered_the_key_after_a_game(web):
    page, bob = await duel(web, await web.server())
    await page.evaluate("Object.defineProperty(navigator, 'vendor', {value: 'Apple Computer'})")
    await fire(page, bob)

    await bob.act(Resign())

    await press(page.get_by_role("dialog", name="Keep your name"), "Show my key")
    await expect(page.get_by_role("textbox", name="Your key")).to_have_value(re.compile("^fowl"))
    assert await page.context.cookies() == []


@pytest.mark.long
async def test_a_browser_with_safari_15s_gaps_plays_and_an_older_one_is_told(web):
    async def as_safari_15(route):
        body = web_files()["/" + route.request.url.split("/", 3)[3]].body.decode()
        body = re.sub(r"container|(?<=\d)cq", "unknown", body)
        await route.fulfill(body=body, content_type="text/css")

    server = await web.server()
    page, bob = await duel(web, server, device=DESKTOP)
    await page.route("**/*.css", as_safari_15)
    policy = (await page.reload()).headers["content-security-policy"]
    assert f"connect-src 'self' ws://{HOST}:{server.process.port} " in policy
    await fire(page, bob)
    assert (await page.locator(".stage").bounding_box())["height"] > 600
    assert not await needs_scrolling(page)

    await page.add_init_script("delete Object.hasOwn")
    await page.reload()
    await expect(page.get_by_text("This browser is too old")).to_be_visible()
    await until(lambda: web.errors)
    web.errors.clear()  # of main.js, which has stopped


@pytest.mark.long
async def test_a_script_error_is_not_blamed_on_the_server(web):
    page = await web.page(await web.server())
    broken = {"body": "export const show = () => [].missing();", "content_type": "text/javascript"}
    await page.route("**/help.js", lambda route: route.fulfill(**broken))

    await page.evaluate("location.hash = '/help'")

    await expect(page.get_by_text("The fault is in the page")).to_be_visible()
    await until(lambda: web.errors)
    assert "missing" in web.errors.pop()
