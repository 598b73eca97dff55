"""Whole duels in a browser, by touch and by keyboard, at the size of a phone and of a desktop."""

import asyncio
import json
import re
from collections import Counter

import pytest
from playwright.async_api import expect

from fowlplay_client import Draw, Fire, Move, Resign, Turn
from tests.faults.rig import play, until
from tests.web.browsers import DESKTOP, join, link, needs_scrolling, press, serious_faults

pytestmark = pytest.mark.long

BETWEEN_TAPS = 0.4  # any closer, and two taps on one button are a double tap
TAP_AT = """(button, value) => button.dispatchEvent(
    Object.defineProperty(new MouseEvent("click"), "timeStamp", {value}))"""


async def is_sound(page):
    return await serious_faults(page) == [] and not await needs_scrolling(page)


async def sees(page, text, where=".status"):
    await expect(page.locator(where)).to_contain_text(text)


async def hears(page, text):
    await sees(page, text, "#announcements")


async def answer(page, button):
    await press(page.get_by_role("dialog"), button)


async def room_code(page):
    await expect(page.locator(".duel")).to_be_visible()
    return re.search(r"#(\w+)", page.url)[1]


async def test_a_newcomer_follows_the_guide_by_touch_and_reviews_the_duel(web):
    server = await web.server(tamper="seeded")
    page = await web.page(server, "#/duel/guide")
    await page.get_by_label("Your name").fill("Ann")
    await press(page, "Start")
    room = await (await web.client(server, "Eve")).watch(await room_code(page))
    await sees(page, "You are chicken 1")
    assert await is_sound(page)

    while not room.state.chickens[1].hits_taken:
        ply, advised = room.state.ply, page.locator(".advised")
        await expect(advised).to_be_visible()
        marks = await page.locator(".ground .egg text").all_text_contents()
        first, second = (set(chicken.fuse) for chicken in room.state.chickens)
        assert Counter(marks) == Counter(
            {"1": len(first - second), "2": len(second - first), "&": len(first & second)}
        )
        await advised.tap()
        await until(lambda ply=ply: room.state.ply == ply + 2, lambda: room.state)
        await asyncio.sleep(BETWEEN_TAPS)

    await expect(advised).to_be_visible()
    await page.keyboard.press("g")
    await expect(advised).to_be_hidden()
    await press(page, "Hint")
    await sees(page, "Hint: ")
    await press(page, "Rules, breeds and keys")
    await sees(page, "idle: its free idle turn is used", "dialog[open]")
    await answer(page, "Close")
    await press(page, "Resign, draw or abort")
    await answer(page, "Resign")
    await answer(page, "Resign")
    await sees(page, "Ann resigned")
    assert await is_sound(page)
    await press(page, "Review")
    await sees(page, "Ann", "dialog[open]")


async def test_a_double_tap_a_held_key_and_a_second_tab_each_play_one_turn(web):
    server = await web.server()
    bob = await (await web.client(server, "Bob")).create_duel("plain", seat=1)
    page = await web.page(server, f"#{bob.code}")
    await expect(page.get_by_role("button", name="Join")).to_be_visible()
    assert await is_sound(page)
    await join(page, "Ann")

    # Bob answers between the taps, as the computer can. Their times are set, since a test is slow.
    fire, soon = page.locator(".pad .fire"), await page.evaluate("performance.now() + 60_000")
    await fire.evaluate(TAP_AT, soon)
    await play(bob, Fire())
    await hears(page, "Bob fires")
    await fire.evaluate(TAP_AT, soon + 200)
    await page.keyboard.down("ArrowRight")
    await play(bob, Move())
    await hears(page, "Bob moves")
    assert (bob.state.ply, bob.state.chickens[0].col) == (4, 2)
    await page.keyboard.down("ArrowRight")

    tab = await page.context.new_page()
    await tab.goto(link(server, f"#{bob.code}"))
    await sees(tab, "Your turn")
    await asyncio.gather(page.keyboard.press("s"), tab.keyboard.press("s"))
    await play(bob, Move())
    await hears(tab, "You are at 0,2 facing down")
    assert bob.state.ply == 6


async def test_a_host_plays_by_keyboard_and_ear_draws_and_changes_breed_for_the_rematch(web):
    server = await web.server()
    page = await web.page(server, "#/duel/host", DESKTOP)
    await page.get_by_label("Your name").fill("Ann")
    await page.get_by_label("fried").check()
    assert await serious_faults(page) == []
    await press(page, "Host")
    code = await room_code(page)
    await expect(page.locator(".inviting")).to_be_visible()
    client = await web.client(server, "Bob")
    bob = await client.join(code)
    assert (bob.state.rules, bob.state.chickens[0].breed) == ("fuse", "fried")
    watcher = await web.page(server, f"#{code}")

    await hears(page, "Your turn. You are at 0,0 facing right")
    await hears(page, "Your shot would miss. Bob is at 9,9 facing left")
    await sees(page, "The eggs joined to a chicken are its fuse")
    await page.keyboard.press("ArrowRight")
    await play(bob, Turn("up"))
    await hears(page, "Bob is at 9,9 facing up")
    await sees(watcher, "Ann to move")
    await expect(watcher.locator(".pad")).to_be_hidden()
    assert await is_sound(page)

    await page.keyboard.press("r")
    await page.keyboard.press("Enter")  # the safe answer has the focus
    await bob.act(Draw())
    await hears(page, "Bob offers a draw.")
    await page.keyboard.press("o")
    await answer(page, "Accept draw")
    await sees(page, "A draw, by agreement.")

    await page.keyboard.press("b")
    await page.get_by_label("rubber").check()
    await answer(page, "Rematch")
    await sees(page, "Waiting for Bob to accept")
    await page.reload()
    await sees(page, "Waiting for Bob to accept")
    again = await client.rematch(code)
    assert again.state.chickens[1].breed == "rubber"
    await sees(page, "Bob to move")
    await sees(watcher, "Bob to move")


async def test_a_quick_match_survives_a_cut_and_a_reload_and_is_rated(web):
    server = await web.server()
    relay = await server.relay()
    page = await web.page(relay, "#/duel/match")
    await page.get_by_label("Your name").fill("Ann")
    await press(page, "Find a rival")
    await sees(page, "Looking for a rival", ".searching")
    await page.reload()
    await sees(page, "Looking for a rival", ".searching")
    assert await is_sound(page)
    relay.cut()

    bob = await (await web.client(server, "Bob")).quick_match("plain", "fuse")
    assert await room_code(page) == bob.code
    if bob.my_turn:
        await bob.act(Fire())
    await sees(page, "Your turn")
    await page.locator(".pad .ahead").tap()
    await play(bob, Move())
    await bob.act(Resign())
    await sees(page, "You win!")
    await sees(page, re.compile(r"Rating \d+ \(\+\d+\), provisional"))


async def test_a_seeker_is_offered_one_who_waits_under_other_rules(web):
    server = await web.server()
    seeking = asyncio.create_task((await web.client(server, "Bob")).quick_match("plain", "eggs"))
    page = await web.page(server, "#/duel/match")
    await page.get_by_label("Your name").fill("Ann")
    await press(page, "Find a rival")

    await press(page, "Somebody is waiting under egg rules. Play them")

    assert await room_code(page) == (await seeking).code


async def test_a_certain_winner_an_own_breed_and_a_held_clock_are_shown(web):
    """The server's messages are edited on their way, to save playing a duel that comes to this."""
    server = await web.server()
    bob = await (await web.client(server, "Bob")).create_duel("fried", rules="eggs")
    page, sent = await web.page(server), []
    edits = {
        '"certain_winner":null': '"certain_winner":1',
        '"draw","say"': '"draw","play_out","say"',
        '"breed":"fried"': '"breed":"<b>ninja"',
        '"clock_held":false': '"clock_held":true',
    }

    def relay(socket):
        def pass_down(text):
            socket.send(re.sub("|".join(edits), lambda found: edits[found[0]], text))

        def pass_up(text):
            sent.append(json.loads(text).get("action"))
            to_server.send(text)

        to_server = socket.connect_to_server()
        to_server.on_message(pass_down)
        socket.on_message(pass_up)

    await page.route_web_socket(re.compile(""), relay)
    await page.goto(link(server, f"?again#{bob.code}"))
    await join(page, "Ann")
    await sees(page, "Walled off: you are certain to win.")
    await sees(page, "<b>ninja", ".fighters")
    await bob.leave()
    await sees(page, re.compile(r"held \d:\d\d.*away"), ".fighter.to-move")
    assert await is_sound(page)
    await page.keyboard.press("f")
    await until(lambda: {"kind": "play_out"} in sent)
