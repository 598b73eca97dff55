"""A seat belongs to the player and not to a page, and nobody loses to an unseen deadline."""

import asyncio
import re
import time

import pytest
from playwright.async_api import expect

from fowlplay_client import Fire, Move, Resign, Start
from fowlplay_protocol.duel import USUAL_CLOCK
from fowlplay_protocol.events import Fired, Moved, Turned
from tests.faults.rig import play, until
from tests.web.browsers import PHONE, code_of, join, link, no_time_passing, press
from tests.web.test_duel import BETWEEN_TAPS, answer, is_sound, room_code, sees
from tests.web.test_faults import HIDE, duel, fire

pytestmark = pytest.mark.long

# Notes what the page asks of the device. An insecure origin has no wake lock and no sharing.
DEVICE = """
    window.did = [];
    const {start} = OscillatorNode.prototype;
    OscillatorNode.prototype.start = function () { did.push("sound"); start.call(this); };
    navigator.vibrate = () => did.push("vibration");
    navigator.share = async (what) => { window.shared = what; };
    navigator.wakeLock = {request: async () => {
        window.isAwake = true;
        return {release: () => { window.isAwake = false; }};
    }};
"""
KEY = """(press) => document.body.dispatchEvent(
    new KeyboardEvent("keydown", {...press, bubbles: true}))"""


async def comes_to(page, expression, value):
    for _ in range(150):
        if (found := await page.evaluate(expression)) == value:
            break
        await asyncio.sleep(0.1)
    assert found == value


async def hosting(web, server):
    page = await web.page(server, "#/duel/host")
    await page.evaluate(DEVICE)
    await page.get_by_label("Your name").fill("Ann")
    await press(page, "Host")
    return page, await code_of(page)


async def test_a_host_on_the_start_page_is_called_and_can_turn_the_sound_off(web):
    page, code = await hosting(web, server := await web.server())
    await page.get_by_label("Home").click()
    await sees(page, "Waiting", ".unfinished")
    bob = await (await web.client(server, "Bob")).join(code)
    await sees(page, re.compile(r"Your turn Duel v Bob, fuse \d:\d\d"), ".unfinished")
    await expect(page).to_have_title("● Your turn · Fowlplay")
    await comes_to(page, "[did, isAwake]", [["vibration", "sound"], True])

    await page.get_by_role("link", name="You: Ann").click()
    await page.get_by_label("Off", exact=True).check()
    await page.locator("#seats a").tap()
    await page.locator(".pad .ahead").tap()
    await expect(page).to_have_title("Duel · Fowlplay")
    await play(bob, Move())
    await expect(page).to_have_title("● Your turn · Duel · Fowlplay")
    await bob.act(Resign())
    await comes_to(page, "[did, isAwake]", [["vibration", "sound"], False])


async def test_a_duel_that_begins_on_a_hidden_page_costs_no_time_until_it_is_seen(web):
    server = await web.server()
    page, code = await hosting(web, server)
    await page.evaluate(HIDE, True)
    bob = await (await web.client(server, "Bob")).join(code)
    await expect(page).to_have_title(re.compile("Your turn"))
    await until(lambda: bob.state.phase == "playing")
    await asyncio.sleep(1.5)
    looked_at = time.monotonic()
    await page.evaluate(HIDE, False)
    full = bob.state.clocks[1]
    await page.locator(".pad .ahead").tap()
    await until(lambda: bob.my_turn)
    charged = (full - bob.state.clocks[0]) / 1000 + USUAL_CLOCK.increment
    assert charged <= time.monotonic() - looked_at


async def test_reading_the_rules_is_not_being_away(web):
    page, bob = await duel(web, await web.server("--away-seconds", "1"))
    await fire(page, bob)
    await press(page, "Rules, breeds and keys")
    await page.get_by_role("link", name="All the rules").click()
    await sees(page, re.compile(r"Your turn Duel v Bob.*\d:\d\d"), "#seats")
    await page.reload()
    shown = await page.locator("#seats [role=timer]").text_content()
    await asyncio.sleep(2)
    assert await page.locator("#seats [role=timer]").text_content() < shown
    assert (bob.state.phase, bob.presence.away) == ("playing", ())
    await page.locator("#seats a").tap()
    await fire(page, bob)
    await expect(page.locator("#seats")).to_be_hidden()


async def test_a_party_calls_its_player_from_another_page_and_shows_its_timer(web):
    party = await (await web.client(server := await web.server(), "Bob")).create_party()
    await join(page := await web.page(server, f"#{party.code}"), "Ann")
    await page.goto(link(server, "#/help"))
    await sees(page, "Waiting Party", "#seats")
    await party.act(Start())
    await sees(page, re.compile(r"Your turn Party, round 1 of \d+ [01]:\d\d"), "#seats")
    await expect(page).to_have_title("● Your turn · Help · Fowlplay")


async def test_a_closed_page_loses_nothing_until_the_friend_claims_the_win(web):
    server = await web.server("--away-seconds", "3")
    room = await (await web.client(server, "Bob")).create_duel("plain", seat=1, clock=None)
    await join(page := await web.page(server, f"#{room.code}"), "Ann")
    await fire(page, room)
    await page.close()
    await until(lambda: room.presence.away)
    await asyncio.sleep(3.5)
    await (page := await page.context.new_page()).goto(link(server))
    await page.get_by_role("link", name="Your turn").tap()
    await fire(page, room)

    await room.leave()
    await sees(page, re.compile(r"Bob is away. You can claim the win in 0:0\d"))
    await sees(page, "Claim the win, or wait.")
    assert await is_sound(page)
    await press(page, "Claim the win")
    await sees(page, "You win!")


async def test_the_limit_on_an_untimed_turn_is_shown_when_it_is_near(web):
    server = await web.server()
    bob = await (await web.client(server, "Bob")).create_duel("plain", seat=1, clock=None)
    page = await web.page(server, f"#{bob.code}")
    await page.clock.install()
    await join(page, "Ann")
    await sees(page, "Your turn")
    await expect(page.locator(".clock")).to_have_count(0)
    await page.clock.fast_forward("56:00")
    await sees(page, re.compile(r"Take your turn within [34]:\d\d, or you lose"))


async def test_a_cut_off_player_is_told_the_truth_and_sees_their_countdown(web):
    relay = await (server := await web.server()).relay()
    page = await web.page(relay, "#/duel/match")
    await page.get_by_label("Your name").fill("Ann")
    await press(page, "Find a rival")
    await sees(page, "Looking for a rival", ".searching")
    await page.evaluate(DEVICE)
    bob = await (await web.client(server, "Bob")).quick_match("plain", "fuse")
    await comes_to(page, "did", ["vibration", "sound"])  # whoever moves first
    if bob.my_turn:
        await bob.act(Fire())
    await sees(page, "Your turn")
    relay.refuse()
    relay.cut()
    await sees(page, re.compile(r"Be back within 0:5\d, or you may lose"), "#link-status")
    await until(lambda: bob.presence.away and bob.presence.away[0].ms_left > 50_000)
    clock = page.locator(".to-move .clock")
    await expect(clock).not_to_have_text(await clock.text_content())
    await expect(clock).not_to_contain_text("held")
    await page.context.set_offline(True)
    await sees(page, "This device is offline.", "#link-status")


async def test_a_woken_page_does_not_take_old_messages_for_a_live_socket(web):
    relay = await (server := await web.server()).relay()
    page, bob = await duel(web, server, relay)
    await page.clock.install()
    await fire(page, bob)
    async with no_time_passing(page):
        await asyncio.sleep(0.3)  # for the answer to any ping
        (dead,) = relay.links
        dead.client.transport.pause_reading()
        await page.evaluate(HIDE, False)
        await bob.act(Resign())
        await sees(page, "You win!")
        await page.clock.run_for(1000)
        await until(lambda: len(relay.links) == 2)


async def test_the_replay_leaves_a_rematch_on_offer_and_shows_the_rivals(web):
    client = await web.client(server := await web.server(), "Bob")
    bob = await client.create_duel("plain", seat=1)
    await join(page := await web.page(server, f"#{bob.code}"), "Ann")
    await fire(page, bob)
    await bob.act(Resign())
    await page.get_by_role("link", name="Replay").wait_for()
    await asyncio.sleep(1)  # a press just after the end is taken for a late turn
    await page.get_by_role("link", name="Replay").click()
    await press(page, "Share")
    await sees(page, f"Replay: Ann v Bob {link(server, f'#{bob.code}/replay')}", "dialog")
    await sees(page, "It is copied.", "dialog")
    await press(page, "Close")
    offer = await client.rematch(bob.code)
    await sees(page, "Bob offers a rematch.", "#seats")
    assert bob.presence.away == () and await is_sound(page)

    await offer.leave()
    await page.go_back()
    await press(page, "Rematch")
    await page.get_by_role("link", name="Replay").click()
    await sees(page, "Waiting", "#seats")
    again = await client.rematch(bob.code)
    await sees(page, "Their turn", "#seats")
    await expect(page).to_have_title(re.compile("It has begun"))
    await page.locator("#seats a").tap()
    assert await room_code(page) == again.code


async def test_slow_duels_are_listed_on_any_device_and_a_move_is_shared(web):
    client = await web.client(server := await web.server(), "Bob")
    theirs, mine = [await client.create_duel(seat=seat, days=3) for seat in (0, 1)]
    page = await web.page(server, f"#{theirs.code}")
    await sees(page, "3 days a turn", ".note")
    await join(page, "Ann")
    await page.goto(link(server, f"#{mine.code}"))
    await press(page, "Join")
    await sees(page, "2 d 23 h", ".to-move")

    other = await web.browser.new_page(**PHONE, storage_state=await page.context.storage_state())
    await other.goto(link(server))
    await other.evaluate(DEVICE)
    rows = other.locator(".unfinished a")
    await expect(rows).to_contain_text([re.compile("Your turn.*2 d 23 h"), "Their turn"])
    await rows.first.tap()
    await other.locator(".pad .ahead").tap()
    await press(other, "Share “your move”")
    shared = {"text": "Your move in Ann v Bob:", "url": link(server, f"#{mine.code}")}
    await comes_to(other, "window.shared", shared)
    assert await is_sound(other)
    await other.get_by_label("Home").click()
    await theirs.act(Move())
    await expect(rows.first).to_have_attribute("href", f"#{theirs.code}")
    await expect(other).to_have_title(re.compile("Your turn"))


async def test_typing_is_never_a_turn_when_the_tournament_opens_a_duel(web):
    server = await web.server()
    room = await (await web.client(server, "Tess")).create_tournament()
    pages = [await web.page(server, f"#{room.code}") for _ in range(2)]
    for page, name in zip(pages, ["Ann", "Bob"], strict=True):
        await join(page, name)
        await press(page, "Chat")
        await page.keyboard.type("good lu")
    await room.act(Start())
    for page in pages:
        await room_code(page)
        await page.keyboard.type("ck, lads")
        await expect(page.get_by_label("Message")).to_have_value("good luck, lads")
        await press(page, "To the game")
    eve, code = await web.client(server, "Eve"), await room_code(page)
    events = {type(event) for update in await eve.history(code) for event in update.events}
    assert not events & {Moved, Turned, Fired}
    await expect(page.locator("#seats")).to_be_hidden()

    await press(page, "Resign, draw or abort")
    await answer(page, "Resign")
    await answer(page, "Resign")
    await press(page.locator(".room:has(.tournament)"), "Chat")
    await expect(page.get_by_label("Message")).to_have_value("good luck, lads")


@pytest.mark.parametrize(
    "keys",
    [
        [("ы", "KeyS"), ("ф", "KeyA"), ("ц", "KeyW")],
        [("s", "KeyS"), ("q", "KeyA"), ("z", "KeyW")],
        [("Process", "KeyS"), ("Process", "KeyA"), ("Process", "KeyW")],
        [("S", "KeyS"), ("A", "KeyA"), ("W", "KeyW")],
        [("s", "Semicolon"), ("a", "KeyA"), ("w", "Comma")],
    ],
    ids=["Cyrillic", "AZERTY", "input method", "Caps Lock", "Dvorak"],
)
async def test_a_key_is_a_key_on_any_keyboard(web, keys):
    page, bob = await duel(web, await web.server())
    for (key, code), facing in zip(keys, ["down", "left", "up"], strict=True):
        await sees(page, "Your turn")
        await page.evaluate(KEY, {"key": key, "code": code})
        await sees(page, "Bob to move")
        await play(bob, Fire())
        assert bob.state.chickens[0].facing == facing


async def test_the_guide_states_the_goal_goes_on_after_a_break_and_explains_a_hit(web):
    server = await web.server(tamper="seeded")
    page = await web.page(server, "#/duel/guide")
    await page.get_by_label("Your name").fill("Ann")
    await press(page, "Start")
    room = await (await web.client(server, "Eve")).watch(await room_code(page))
    await page.get_by_label("Home").click()
    await page.get_by_role("link", name="Your turn").tap()
    await sees(page, "down to 0 HP to win")
    while not room.state.chickens[0].hits_taken:
        ply, advised = room.state.ply, page.locator(".advised")
        await expect(advised).to_be_visible()
        is_shot = "fire" in await advised.get_attribute("class")
        others = page.locator(".pad button:not(.fire, .hint, [aria-disabled])")
        await (others.last if is_shot else advised).tap()
        await until(lambda ply=ply: room.state.ply == ply + 2, lambda: room.state)
        await asyncio.sleep(BETWEEN_TAPS)
    await sees(page, "You were hit")


async def test_a_guest_can_quit_a_running_party(web):
    party = await (await web.client(server := await web.server(), "Bob")).create_party()
    await join(page := await web.page(server, f"#{party.code}"), "Ann")
    await party.act(Start())
    await press(page, "Players")
    await press(page, "Quit the party")
    await answer(page, "Quit")
    await expect(page).to_have_title("Fowlplay")
    await expect(page.locator(".own-game")).to_have_count(0)
    assert "Ann" not in party.state.members


async def test_a_wrong_date_on_the_device_changes_no_countdown(web, monkeypatch):
    server = await web.server()
    monkeypatch.setattr(time, "time", lambda real=time.time: real() + 2 * 86400)
    bob = await (client := await web.client(server, "Bob")).create_duel(seat=1, days=3)
    page = await web.page(server, f"#{bob.code}")
    await page.clock.set_system_time(time.time())
    await join(page, "Ann")
    await sees(page, re.compile("2 d 23 h|3 d 0 h"), ".to-move")
    assert bob.due_ms() / 1000 == pytest.approx(3 * 86400, abs=60)
    assert (await client.games())[0].due - time.time() == pytest.approx(3 * 86400, abs=60)


async def test_a_guest_is_offered_no_code_for_the_hosts_seat(web):
    bob = await (await web.client(server := await web.server(), "Bob")).create_duel()
    await join(page := await web.page(server, f"#{bob.code}"), "Ann")
    await press(page, "Resign, draw or abort")
    await sees(page, "Resign", "dialog")
    await expect(page.locator("dialog")).not_to_contain_text("A code")
