"""What thumbs, zoom and projectors do to the pages of rooms that have a host."""

import pytest
from playwright.async_api import expect

from fowlplay_client import AddAnimal, Finish, SetEntry, Start
from tests.faults.rig import until
from tests.web.browsers import DESKTOP, PHONE, code_of, join, link, no_time_passing, press
from tests.web.test_islands import drag, start_of

pytestmark = pytest.mark.long
PROJECTOR = {"viewport": {"width": 1280, "height": 720}}
NAMES = [f"{['Alexandra Smith', 'Bartholomew Jones', 'Chloé'][n % 3]} {n}" for n in range(30)]
CUT_OFF = "(all) => all.filter((e) => e.scrollWidth > e.clientWidth + 1).map((e) => e.innerText)"


async def host_page(web, server, game, device=PHONE, *choices):
    page = await web.page(server, f"#/{game}/host", device)
    await page.get_by_label("Your name").fill("Tess")
    for choice in choices:
        await page.get_by_label(choice).check()
    await press(page, f"Open the {game}")
    return page, await code_of(page)


async def bring(web, server, code, *names):
    return [await (await web.client(server, name)).join(code) for name in names]


async def middle(page, button):
    await (found := page.get_by_role("button", name=button, exact=True)).click(trial=True)
    box = await found.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


async def tap_twice(page, button, between, x=None):
    """The second tap comes as soon as the first has changed the page."""
    at = await middle(page, button)
    async with no_time_passing(page):
        await page.touchscreen.tap(x or at[0], at[1])
        await page.wait_for_function(f"() => {between}")
        await page.touchscreen.tap(x or at[0], at[1])
    await page.wait_for_timeout(300)  # for a second action to show, if there was one


async def click_twice(page, at):
    async with no_time_passing(page):
        await page.mouse.dblclick(*at, delay=60)


def shows(text):
    return f"document.body.innerText.includes({text!r})"


async def test_a_double_tap_on_start_or_come_back_acts_once(web):
    server = await web.server()
    host, code = await host_page(web, server, "party", PHONE, "I only run it")
    (party,) = await bring(web, server, code, "Ann")
    await tap_twice(host, "Start", shows("Pause"), x=90)
    assert (party.state.phase, party.state.paused) == ("playing", False)

    room = await (await web.client(server, "Sir")).create_tournament(rounds=5)
    await bring(web, server, room.code, "Bob", "Cy")
    await room.act(Start())
    await join(page := await web.page(server, f"#{room.code}"), "Dot")
    await press(page, "Sit out")
    await tap_twice(page, "Come back", shows("Sit out"))
    assert not any(each.sits_out for each in room.state.standings)


async def test_admit_stays_under_the_pointer_and_decline_is_undone(web):
    server = await web.server("--no-limits")
    host, code = await host_page(web, server, "party", DESKTOP, "I approve each name")
    ann = await web.page(server, f"#{code}")
    await ann.get_by_label("Your name").fill("Ann")
    await press(ann, "Join")
    await press(host, "Let in 1")
    at = await middle(host, "Decline Ann")
    bob, *_ = await bring(web, server, code, "Bob", "Cy", "Dot")
    await expect(host.get_by_role("button", name="Admit Dot")).to_be_visible()
    assert await middle(host, "Decline Ann") == at

    await click_twice(host, at)
    await expect(ann.get_by_text("The host has not let you in.")).to_be_visible()
    await click_twice(host, await middle(host, "Admit Bob"))
    await until(lambda: bob.seat)
    assert (bob.state.members, bob.state.applicants) == (("Tess", "Bob"), 2)
    for page in ann, host:
        await page.reload()
    await expect(ann.get_by_text("The host has not let you in.")).to_be_visible()
    await press(host, "Let in 2")
    await press(host, "Admit Ann")
    await expect(ann.locator(".island-list .own")).to_contain_text("Ann")

    for button in "Close", "Start", "Not now", "Let in 2":
        await press(host, button)
    await host.get_by_label("Newcomers").select_option("open")
    await press(host, "Not now")
    await expect(host.get_by_label("Newcomers")).to_have_value("approve")
    assert bob.state.applicants == 2
    await host.get_by_label("Newcomers").select_option("open")
    await press(host, "Admit them all")
    await until(lambda: len(bob.state.members) == 5)
    await expect(host.get_by_label("Newcomers")).to_have_value("open")


async def test_a_link_that_gives_no_seat_says_why(web):
    server = await web.server("--members-per-island", "1")
    tess = await web.client(server, "Tess")
    party = await tess.create_party(entry="closed")
    page = await web.page(server, f"#{party.code}")
    await expect(page.get_by_text("closed that room")).to_be_visible()
    await party.act(SetEntry("open"))
    await expect(page.get_by_role("button", name="Join")).to_be_visible()
    await party.act(Start())
    await page.reload()
    await expect(page.get_by_text("That party has already started.")).to_be_visible()
    await page.get_by_role("link", name="Watch").click()
    await expect(page.locator(".island-board")).to_be_visible()

    await page.goto(link(server, f"#{(await tess.create_island()).code}"))
    await expect(page.get_by_text("That island is full")).to_be_visible()
    await bring(web, server, code := (await tess.create_duel()).code, "Bob")
    await page.goto(link(server, f"#{code}"))
    await expect(page.locator("#toast")).to_have_text(
        "That duel has no free seat. You are watching."
    )


async def test_an_animal_is_added_once_corrected_and_not_left_behind(web):
    server = await web.server()
    page, code = await host_page(web, server, "island")
    room = await (await web.client(server)).watch(code)
    row, col = next(at for at in [(1, 1), (2, 2), (3, 3)] if at not in room.state.cats)
    await page.get_by_label("Row,column").fill(f"{row},{col}")
    await page.get_by_label("4 moves").fill("DD")
    await press(page, "Start")
    problem = page.locator("form .problem")
    await expect(problem).to_be_in_viewport(ratio=1)
    await page.get_by_label("Animal", exact=True).fill("Rex")
    await page.get_by_label("4 moves").fill("DDDD")
    await tap_twice(page, "Add animal", shows("Change"))
    assert (await problem.count(), await page.locator("#toast").inner_text()) == (0, "")

    await page.reload()
    await press(page, "Change Rex")
    await expect(page.get_by_label("4 moves")).to_have_value("DDDD")
    await page.get_by_label("4 moves").fill("LLLL")
    await press(page, "Start")
    await until(lambda: room.state.step)
    assert [(each.name, each.walked[0]) for each in room.state.animals] == [("Rex", "L")]


async def test_a_swipe_is_no_fling_and_a_phone_shows_the_scores_and_the_last_round(web):
    server = await web.server()
    ann = await (await web.client(server)).create_party()
    await join(page := await web.page(server, f"#{ann.code}"), "Bob")
    await bring(web, server, ann.code, "Cy", "Dot")
    await ann.act(Start())
    seat = 1
    await expect(page.locator(".island-status")).to_contain_text("Draw your way")
    for row in await page.locator(".island-list li").all():
        await expect(row).to_be_in_viewport(ratio=0.95)

    start, bridge = start_of(ann, seat), ann.state.bridge
    await page.evaluate("addEventListener('touchmove', (e) => window.held = e.defaultPrevented)")
    await drag(page, PHONE, start, (bridge[0], start[1]), bridge)
    await page.get_by_role("button", name="Lock in").tap()
    await until(lambda: any(each.ready for each in ann.state.scores if each.seat == seat))
    assert await page.evaluate("held")

    await ann.act(Finish())
    await expect(page.locator("#toast")).to_contain_text("this round the last")
    await page.reload()
    await expect(page.get_by_text("This round is the last.")).to_be_in_viewport()


@pytest.mark.parametrize("size", [(206, 366), (180, 320), (320, 180), (683, 330)], ids=str)
async def test_a_zoomed_page_keeps_its_board_and_scrolls_only_down(web, size):
    server, device = await web.server(), {"viewport": {"width": size[0], "height": size[1]}}
    ann = await web.client(server)
    page = await web.page(server, "", device)
    for room in await ann.create_duel(), await ann.create_island(), await ann.create_party():
        await page.goto(link(server, f"#{room.code}"))
        await expect(page.get_by_role("button", name="Join")).to_be_visible()
        for name in await page.get_by_label("Your name").all():
            await name.fill("Bob")
        await press(page, "Join")
        await expect(page.locator(".room")).to_be_visible()
        if "start" in room.offers:
            await room.act(Start())
        await expect(board := page.locator(".stage .yard, .island-board")).to_be_visible()
        box = await board.bounding_box()
        assert min(box["width"], box["height"]) >= 160
        assert await page.evaluate("document.documentElement.scrollWidth") <= size[0]


async def test_the_big_screen_shows_whole_names_every_tie_break_and_every_result(web):
    server = await web.server("--no-limits")
    tess = await web.client(server, "Tess")
    room = await tess.create_tournament()
    await bring(web, server, room.code, *NAMES)
    screen = await web.page(server, f"#{room.code}/screen", PROJECTOR)
    await expect(screen.locator(".joined li")).to_have_count(30)
    assert await screen.locator(".joined li").evaluate_all(CUT_OFF) == []
    await room.act(Start())
    await expect(screen.locator("figure .bird text")).to_have_count(6)
    await expect(screen.locator(".standings td:visible")).to_have_count(30 * 5)
    assert await screen.locator(".tournament-screen bdi").evaluate_all(CUT_OFF) == []

    island = await tess.create_island(cats=((8, 0), (8, 1)), tick_ms=0)
    for name in NAMES[:24]:
        await island.act(AddAnimal(name, 3, 3, "RLRL"))
    await island.act(Start())
    await screen.goto(link(server, f"#{island.code}/screen"))
    await expect(screen.locator(".words.starved")).to_have_count(24)
    for row in await screen.locator(".island-list li").all():
        await expect(row).to_be_in_viewport(ratio=0.95)


async def test_a_translator_is_offered_the_words_and_no_name_or_code(web):
    offered = """() => {
      const [texts, found] = [document.createTreeWalker(document.body, 4), []];
      while (texts.nextNode())
        if (texts.currentNode.parentElement.closest("[translate=no]") === null)
          found.push(texts.currentNode.data);
      return found.join(" ");
    }"""
    server = await web.server()
    room = await (await web.client(server, "Rose")).create_party(fill_to=2)
    await bring(web, server, room.code, "mark (b)")
    screen = await web.page(server, f"#{room.code}/screen", PROJECTOR)
    await expect(screen.locator(".invite-link")).to_be_visible()
    words = await screen.evaluate(offered)
    await room.act(Start())
    await expect(screen.locator(".island-status")).to_contain_text("Waiting for Rose and mark (b).")
    words += await screen.evaluate(offered)
    assert "Waiting for" in words
    assert [each for each in ("Rose", "mark (b)", room.code[:4]) if each in words] == []


async def test_the_last_round_offers_no_pause_and_the_lobby_knows_terms_and_own_rooms(web):
    server = await web.server()
    host, code = await host_page(web, server, "tournament", PHONE, "Anybody, in the lobby")
    await bring(web, server, code, "Ann", "Bob", "Cy")
    await join(dot := await web.page(server, f"#{code}"), "Dot")
    await (await web.client(server, "Eve")).create_duel(public=True, rules="eggs", days=3)
    await host.goto(link(server, "#/lobby"))
    await expect(host.locator("li", has_text="Eve")).to_contain_text("egg rules, 3 days a turn")
    own = host.locator(".list li", has_text="fuse rules, 2 min + 3 s")
    await expect(own.get_by_role("link")).to_have_text(["Your seat"])
    await own.get_by_role("link").click()
    await press(host, "Start")
    await expect(dot.locator(".pad")).to_be_visible()
    for button in "Pause", "Finish", "After this round":
        await press(host, button)
    await expect(dot.locator("#toast")).to_contain_text("this round the last")
    await expect(host.locator(".stage-line")).to_have_text("Round 1 of 1. This round is the last.")
    await expect(host.get_by_role("button", name="Go on")).to_have_count(0)
