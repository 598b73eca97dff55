"""The ladder, the puzzles and explained hits, on a phone."""

import json
import re

import pytest
from playwright.async_api import expect

from fowlplay_client import Fire, Move, Resign, Turn
from fowlplay_server.duel import puzzles
from fowlplay_server.duel.ladder import RIVALS
from tests.faults.rig import play, until
from tests.support.playing_alone import puzzle_turn
from tests.web.browsers import join, link, press, serious_faults
from tests.web.test_duel import answer, is_sound, room_code, sees
from tests.web.test_faults import HIDE

pytestmark = pytest.mark.long

KEYS = {"fire": " ", "special": "e"}
DOUBLE_TAP = """(button) => new Promise((resolve) => setTimeout(resolve, 700))
    .then(() => [button.click(), button.click()])"""  # once late presses are over


async def follow(page, name):
    await page.get_by_role("link", name=name).click()


async def start(page, button):
    await page.get_by_label("Your name").fill("Ann")
    await press(page, button)


async def catches_up(page, state):
    """Waits until the page shows that state, since a key that is pressed sooner is ignored."""
    for one in state.chickens:
        await sees(page, f"at {one.row},{one.col} facing {one.facing}, {one.hp} HP", ".stage")
    await expect(page.locator(".ending" if state.result else ".side-1.to-move")).to_be_visible()


async def take_turn(page, room, action):
    """Presses the action's key, and waits until the page shows the reply or the end."""
    ply, kind = room.state.ply, action.__struct_config__.tag
    facing = action.direction if kind == "turn" else room.state.chickens[0].facing
    await page.keyboard.press(KEYS.get(kind) or f"Arrow{facing.capitalize()}")
    await until(lambda: room.state.result or room.state.ply == ply + 2, lambda: room.state)
    await catches_up(page, room.state)


async def both(page, key, rival, action):
    """Takes the page's turn and then its rival's."""
    await until(lambda: rival.state.phase == "playing")
    ply = rival.state.ply
    await page.keyboard.press(key)
    await play(rival, action)
    await until(lambda: rival.state.ply == ply + 2)
    await catches_up(page, rival.state)


async def solve(page, eve):
    await sees(page, "turns left")
    room = await eve.watch(await room_code(page))
    while not room.state.result:
        await take_turn(page, room, puzzle_turn(room.state))
        await sees(page, "Solved!" if room.state.result else "Right so far.")


async def test_a_newcomer_fails_and_then_solves_the_daily_puzzle_and_shares_it(web):
    server = await web.server()
    page, eve = await web.page(server, "#/puzzle"), await web.client(server, "Eve")
    await start(page, "Start")
    room = await eve.watch(await room_code(page))
    turns = room.state.puzzle.turns
    await page.reload()
    await sees(page, f"{turns} turns left Bring your rival to 0 HP")
    await expect(page.locator(".bar button")).to_have_text(["?"])
    assert await room_code(page) == room.code and await is_sound(page)

    await take_turn(page, room, puzzle_turn(room.state, is_right=False))
    await sees(page, re.compile("Not solved.*Computer (moves|turns|fires|uses|is blocked)"))
    said = await page.locator(".status").inner_text()  # by the day, it is refuted or knocked out
    assert len(re.findall("no win in time\\. [AI]|Computer wins", said)) == 1, said
    assert await is_sound(page)
    await page.keyboard.press("Enter")
    await solve(page, eve)
    await sees(page, "Solved in 2 tries. Streak: 1 day. A new one comes in ")
    assert await is_sound(page)

    await page.goto(link(server))
    await follow(page, "Today's puzzle Solved · streak 1")
    await expect(page.get_by_text(f"1 of {puzzles.count()} solved")).to_be_visible()
    assert await is_sound(page)
    await press(page, "Share")
    await sees(page, f"🟥🟩 Streak: 1 day. {link(server, '#/puzzle')}", "dialog")


async def test_a_numbered_puzzle_leads_to_the_next_and_one_past_the_last_is_refused(web):
    server = await web.server()
    page = await web.page(server, "#/puzzle/17")
    await start(page, "Start")
    await solve(page, await web.client(server, "Eve"))
    await sees(page, "That makes 1 of")
    await page.get_by_role("button", name="Next puzzle").evaluate(DOUBLE_TAP)
    await sees(page, "Puzzle 18", ".caption")
    assert server.stored("SELECT count(*) FROM rooms WHERE game = 'duel'") == [(2,)]
    await page.goto(link(server, "#/puzzle/99999"))
    await sees(page, f"The puzzles go from 1 to {puzzles.count()}.", "main")


async def test_a_win_on_the_ladder_leads_on_and_follows_the_player_to_another_device(web):
    server = await web.server(tamper="seeded")
    page = await web.page(server)
    await expect(page.get_by_role("link", name="Today's puzzle")).to_be_visible()
    assert await is_sound(page)
    assert await page.evaluate("localStorage.length") == 0  # not even a guest's token
    await follow(page, "Play the computer")
    await sees(page, RIVALS[9].line, ".ladder")
    assert await is_sound(page)
    await start(page, "Play")
    await sees(page, RIVALS[0].line)
    await press(page, "Hint")
    await sees(page, "earns no star", "dialog")
    await answer(page, "Not now")

    profile = await page.evaluate("localStorage['fowlplay /']")
    ann = await web.client(server, token=json.loads(profile)["identity"]["token"])
    room = await ann.watch(await room_code(page))
    assert not room.state.hinted
    while not room.state.result:
        await take_turn(page, room, (await room.hint()).action)
    await sees(page, "Rung 1 is yours, but hints cost the star.")
    assert await is_sound(page)
    await expect(page.get_by_role("button", name=f"Next: {RIVALS[1].name}")).to_be_visible()

    other = await web.page(server)
    await other.evaluate("(profile) => localStorage['fowlplay /'] = profile", profile)
    await other.reload()
    await follow(other, f"Play {RIVALS[1].name} Rung 2 of 10")
    await sees(other, RIVALS[1].line)
    begun = await room_code(other)
    await follow(other, "Home")
    await follow(other, f"Play {RIVALS[1].name} Rung 2 of 10")
    assert await room_code(other) == begun
    await sees(other, RIVALS[1].line)
    await other.keyboard.press("x")
    await answer(other, "Abort")
    await expect(other.get_by_role("button", name="Try again")).to_be_visible()
    await follow(other, "The ladder")
    await expect(other.get_by_role("img", name="beaten", exact=True)).to_have_count(1)
    assert await serious_faults(other) == []


async def test_a_first_duel_on_the_ladder_loads_under_100_kb(web):
    page = await web.page(await web.server())
    await follow(page, "Play the computer")
    await start(page, "Play")
    await page.get_by_role("button", name="Move right").click()
    await expect(page.locator("#announcements")).to_contain_text("Ann moves to")

    loaded = await page.evaluate("performance.getEntries().map((one) => one.encodedBodySize ?? 0)")
    assert 50_000 < sum(loaded) < 100_000, sum(loaded)


async def test_a_start_page_that_was_left_open_catches_up_when_the_player_looks_back(web):
    server = await web.server()
    page = await web.page(server)
    await follow(page, "Puzzles")
    await start(page, "Start")
    await expect(page.get_by_text(f"0 of {puzzles.count()} solved")).to_be_visible()
    await follow(page, "Home")
    await expect(page.get_by_role("link", name=f"Play {RIVALS[0].name}")).to_be_visible()

    tab = await page.context.new_page()
    await tab.goto(link(server, "#/puzzle"))
    await solve(tab, await web.client(server, "Eve"))
    await page.evaluate(HIDE, False)
    await expect(page.get_by_role("link", name="Today's puzzle Solved")).to_be_visible()


async def test_a_guard_and_an_idle_turn_are_still_told_after_the_reply(web):
    server = await web.server()
    bob = await (await web.client(server, "Bob")).create_duel("spring", rules="fuse", seat=1)
    page = await web.page(server, f"#{bob.code}")
    await join(page, "Ann")
    for action in Turn("up"), Move(), Move(), Move():
        await both(page, "ArrowRight", bob, action)
    await both(page, " ", bob, Move())
    await both(page, " ", bob, Turn("left"))
    await sees(page, "Ann idles and loses 1 HP, 4 left. Bob turns left.")
    await both(page, "ArrowDown", bob, Move())
    await both(page, " ", bob, Move())
    await sees(page, "Bob loses 0 HP (1 absorbed), 3 left. Bob moves")


async def test_a_hit_by_a_joined_fuse_is_still_shown_after_the_reply_and_without_motion(web):
    server = await web.server()
    bob = await (await web.client(server, "Bob")).create_duel("plain", rules="fuse", seat=1)
    page = await web.page(server, f"#{bob.code}", reduced_motion="reduce")
    await join(page, "Ann")

    # Ann walks along the top, and Bob up the side, until he stands beside her trail.
    for action in Turn("up"), Move(), Move(), Move():
        await both(page, "ArrowRight", bob, action)
    await both(page, " ", bob, Move())
    await both(page, "ArrowRight", bob, Turn("left"))
    await both(page, "ArrowLeft", bob, Move())  # she is at 0,9, and he at 1,7
    await both(page, " ", bob, Turn("down"))

    await sees(page, "Eggs that touch are one fuse, whoever laid them. The fuse burns from")
    await sees(page, "Bob turns down")
    await expect(page.locator(".trace .burnt").first).to_be_visible()
    assert await is_sound(page)


async def test_a_missed_win_is_played_from_the_review_and_leads_back_to_the_duel(web):
    server = await web.server()
    bob = await (await web.client(server, "Bob")).create_duel("plain", rules="fuse", seat=1)
    page = await web.page(server, f"#{bob.code}")
    await join(page, "Ann")
    keys = ["ArrowRight"] * 5 + ["ArrowDown", "ArrowLeft"]  # the last turns away from a win
    for key, action in zip(keys, [Fire()] * 4 + [Turn("up"), Move(), Move()], strict=True):
        await both(page, key, bob, action)
    await bob.act(Resign())
    await press(page, "Review")
    await sees(page, "Turn 13: you could have forced a win in 2.", "dialog")
    await answer(page, "Try it")
    await solve(page, await web.client(server, "Eve"))
    await expect(page.get_by_role("button", name="Back to the duel")).to_be_visible()
    await page.keyboard.press("Enter")
    await sees(page, "Bob resigned")
