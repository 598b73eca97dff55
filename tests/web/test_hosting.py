"""Hosting on a machine's own server: from the page of `fowlplay web`, and for a friend's page."""

import asyncio
import os
import re
from signal import SIGKILL
from urllib.parse import urlsplit

import pytest
from playwright.async_api import expect

from fowlplay_client.session.local_server import local_server
from fowlplay_protocol.folders import read_page_access
from tests.e2e.test_hosting import is_listening
from tests.faults.rig import until
from tests.support.processes import run
from tests.web.browsers import DESKTOP, PHONE, join, needs_scrolling, press, serious_faults

pytestmark = pytest.mark.long


async def visit(web, address, device=PHONE):
    context = await web.browser.new_context(**device)
    context.on("weberror", lambda error: web.errors.append(error.error.stack))
    await (page := await context.new_page()).goto(address)
    return page


async def host_duel(page, name):
    await page.goto(f"{page.url.partition('#')[0]}#/duel/host")
    await page.get_by_label("Your name").fill(name)
    await press(page, "Host")
    return await page.locator(".invite-link").inner_text()


async def test_the_own_page_hosts_a_friend_through_a_reload_and_a_restart(web, home, browser_log):
    address = (await asyncio.to_thread(run, "web")).stdout.strip()
    await until(browser_log.exists)
    ann = await visit(web, browser_log.read_text().strip())
    await expect(ann).to_have_url(own_page := address.partition("#")[0])

    stranger = await visit(web, own_page, DESKTOP)
    assert (await host_duel(stranger, "Eve")).startswith(own_page)
    assert not (home / "local/port").exists()
    await stranger.close()

    sent = []
    ann.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    link = await host_duel(ann, "Ann")
    key = read_page_access(home / "local").key
    assert '"type":"invite"' in str(sent) and key not in str(sent)
    port = int((home / "local/port").read_text())
    assert urlsplit(link).port == port != urlsplit(own_page).port
    assert (await serious_faults(ann), await needs_scrolling(ann)) == ([], False)
    await press(ann, "Copy link")
    await expect(ann.locator("#toast")).to_have_text("The link is copied.")
    await join(bob := await visit(web, link), "Bob")
    await ann.reload()
    await expect(ann.locator(".room")).to_be_visible()

    await ann.goto(own_page)  # so that no page asks for the port again
    os.kill((await local_server()).pid, SIGKILL)
    await until(lambda: not is_listening(port))
    assert (await asyncio.to_thread(run, "web")).stdout.startswith(own_page)
    await until(lambda: is_listening(port))
    await bob.reload()
    await expect(bob.locator(".room")).to_be_visible()
    await ann.goto(f"{own_page}#{link.partition('#')[2]}")
    await expect(ann.locator(".room")).to_be_visible()
    await ann.keyboard.press("ArrowRight")
    await expect(bob.locator("#announcements")).to_contain_text("Ann moves")


async def test_the_own_page_invites_from_anywhere_with_one_tap(web, browser_log, cloudflared):
    ann = await visit(web, (await asyncio.to_thread(run, "web")).stdout.strip())
    await host_duel(ann, "Ann")
    await press(ann, "Invite from anywhere")
    await expect(ann.locator(".invite-link")).to_contain_text("https://")
    await expect(ann.locator(".invite")).to_contain_text("passes through Cloudflare")
    assert (await serious_faults(ann), await needs_scrolling(ann)) == ([], False)

    link = await ann.locator(".invite-link").inner_text()
    await join(bob := await visit(web, link, PHONE | {"ignore_https_errors": True}), "Bob")
    await expect(bob.locator(".room")).to_contain_text("Ann")


async def test_links_work_as_chat_apps_deliver_them(web, home):
    ann = await web.terminal("host", "--name", "Ann", home=home)
    link = (await ann.sees(r"http://\S+"))[0]
    start = link.partition("#")[0]
    for opened in (f"{link}.", f"{link})!", f"{link}?utm=1", link.replace("#", "%23") + "."):
        await expect((await visit(web, opened)).get_by_text("Only watch")).to_be_visible()
    for pasted in (f"Join me: {link}. Now!", f"[play]({link}?utm=1)"):
        await (page := await visit(web, start)).get_by_label("Room code or invite").fill(pasted)
        await press(page, "Go")
        await expect(page).to_have_url(link)


async def test_a_friends_page_outlasts_the_game_a_rematch_and_the_host(web, home):
    ann = await web.terminal("host", "--name", "Ann", home=home)
    link = (await ann.sees(r"http://\S+"))[0]
    await join(bob := await visit(web, link), "Bob")
    await ann.sees("Your turn")
    ann.type("resign")
    await ann.sees("rematch")
    ann.type("rematch")
    await bob.reload()
    await bob.get_by_role("button", name=re.compile("rematch", re.I)).first.click()
    await expect(bob).not_to_have_url(link)
    await ann.sees("Bob's turn")
    ann.type("resign", "quit")
    await ann.exit_status()

    rematch = bob.url
    await bob.goto("about:blank")  # as a locked phone does, it drops its socket
    await asyncio.sleep(6)  # longer than the server waits for a terminal
    await bob.goto(rematch)
    await expect(bob.locator(".room")).to_contain_text("resigned")
