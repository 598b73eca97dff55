"""Islands and parties in a browser, with other players on the client library."""

import pytest
from playwright.async_api import expect

from fowlplay_client import AddAnimal, PlaceCats, PlanRoute, Start
from tests.faults.rig import until
from tests.support.scripts import FIRST_RESULTS, SECOND_RESULTS
from tests.web.browsers import (
    DESKTOP,
    PHONE,
    code_of,
    downloaded,
    join,
    needs_scrolling,
    press,
    serious_faults,
)

pytestmark = pytest.mark.long
both_sizes = pytest.mark.parametrize("device", [PHONE, DESKTOP], ids=["phone", "desktop"])


async def assert_usable(page):
    assert await serious_faults(page) == []
    assert not await needs_scrolling(page)


async def middle_of(page, square):
    """Returns a square's place in the window."""
    box = await page.locator(".island-board rect.grass").bounding_box()
    size = await page.locator(".island-board .numbers text").count() / 2
    side = box["width"] / size
    return box["x"] + (square[1] + 0.5) * side, box["y"] + (square[0] + 0.5) * side


async def tap(page, device, *squares):
    for square in squares:
        at = await middle_of(page, square)
        await (page.touchscreen.tap(*at) if device is PHONE else page.mouse.click(*at))


async def drag(page, device, *squares):
    first, *rest = [await middle_of(page, square) for square in squares]
    if device is PHONE:
        session = await page.context.new_cdp_session(page)
        touches = [("touchStart", [first]), *(("touchMove", [at]) for at in rest), ("touchEnd", [])]
        for kind, points in touches:
            fingers = [{"x": x, "y": y} for x, y in points]
            await session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    else:
        await page.mouse.move(*first)
        await page.mouse.down()
        for at in rest:
            await page.mouse.move(*at)
        await page.mouse.up()


def start_of(room, seat):
    return next((each.row, each.col) for each in room.state.animals if each.seat == seat)


def straight_route(room, seat):
    (row, col), (bridge_row, bridge_col) = start_of(room, seat), room.state.bridge
    return "U" * (row - bridge_row) + "D" * (bridge_row - row) + "R" * (bridge_col - col)


async def test_a_sample_runs_in_one_tap_and_ends_in_the_owners_words(web):
    server = await web.server()
    page = await web.page(server, "#/island/samples")
    await expect(page.get_by_role("heading", name="Sample runs")).to_be_visible()
    await assert_usable(page)

    for number, results in enumerate([FIRST_RESULTS, SECOND_RESULTS], 1):
        await press(page, f"Run sample {number}")

        await expect(page.locator(".island .words")).to_have_text(results.splitlines())
        await assert_usable(page)
        await page.get_by_role("link", name="Sample runs").click()


@both_sizes
async def test_a_host_sets_up_an_island_adds_animals_in_every_way_and_starts(web, device):
    server = await web.server()
    page = await web.page(server, "#/island/host", device)
    await page.get_by_label("Your name").fill("Ann")
    await tap(page, device, (3, 5))
    await press(page, "Open the island")
    await expect(page.get_by_role("alert").filter(has_text="both cats")).to_be_visible()
    await page.keyboard.press("End")
    await page.get_by_role("textbox", name="Cats").press_sequentially(" 4 1")
    assert await serious_faults(page) == []
    await press(page, "Open the island")
    bob = await (await web.client(server, "Bob")).join(await code_of(page))
    await bob.act(AddAnimal("<b>Rex</b>", 8, 8, "DDDD"))
    animals = page.locator(".island .words")
    await expect(animals).to_have_text(["<b>Rex</b> at 8,8"])

    await drag(page, device, (1, 1), (2, 1), (5, 1))
    await assert_usable(page)
    await press(page, "Add animal")
    await expect(animals).to_have_count(2)
    await page.get_by_label("Animal", exact=True).fill("Mouse")
    await page.get_by_label("Row,column").fill("3,5")
    await page.get_by_label("4 moves").fill("r r u l")
    await press(page, "Add animal")
    await expect(page.locator("form .problem")).to_contain_text("cat")
    await page.get_by_label("Row,column").fill("2,2")
    await page.keyboard.press("Enter")
    await expect(animals).to_have_count(3)
    await page.get_by_label("Animal", exact=True).fill("Turtle")
    await tap(page, device, (5, 5), (4, 5))
    for button in ["Left", "Undo", "Right", "Right", "Right", "Add animal"]:
        await press(page, button)
    await expect(animals).to_have_count(4)
    for button in ["Players", "Remove Bob", "Remove"]:
        await press(page, button)
    await expect(animals).to_have_count(3)
    await press(page, "Close")
    await press(page, "Start")

    await expect(animals).to_have_text(FIRST_RESULTS.splitlines())
    await assert_usable(page)


async def test_a_guest_gives_up_their_seat_and_the_host_calls_it_off(web):
    server = await web.server()
    host = await web.page(server, "#/party/host")
    await host.get_by_label("Your name").fill("Ann")
    assert await serious_faults(host) == []
    await press(host, "Open the party")
    guest = await web.page(server, f"#{await code_of(host)}", DESKTOP)
    await join(guest, "Bob")
    await expect(host.locator(".island-status")).to_contain_text("2 here")
    await assert_usable(host)
    await assert_usable(guest)
    await expect(guest.get_by_role("button", name="Start")).to_have_count(0)

    await press(guest, "Players")
    await press(guest, "Give up my seat")
    await expect(host.locator(".island-status")).to_contain_text("1 here")
    await press(host, "Players")
    await press(host, "Call it off")
    await host.get_by_role("dialog", name="Call it off").locator(".primary").click()

    await expect(host.locator(".island-status")).to_contain_text("It was called off.")


@both_sizes
async def test_a_watcher_of_the_public_island_sends_an_animal_and_keeps_it_through_a_reload(
    web, device
):
    server = await web.server(tamper="known_island")
    page = await web.page(server, "#ISLAND", device, color_scheme="dark")
    status, route = page.locator(".island-status"), page.locator(".route.edge")
    await expect(status).to_contain_text("Draw a way")
    await assert_usable(page)
    await press(page, "Add your name")
    await page.get_by_role("textbox", name="Your name").fill("Ada Lund")
    await press(page, "Save")
    await expect(page.get_by_role("dialog")).to_have_count(0)
    island = await (await web.client(server)).watch("ISLAND")
    start, bridge = island.state.starts[0], island.state.bridge

    await drag(page, device, start, (bridge[0], start[1]), bridge)
    await expect(status).to_contain_text("Send it for")
    drawn = await route.get_attribute("d")
    await press(page, "Send")
    await until(lambda: island.state.leaders)
    await page.reload()
    await expect(route).to_have_attribute("d", drawn)
    await assert_usable(page)
    await expect(status).to_contain_text("escaped")
    await until(lambda: any(each.player and each.fate for each in island.state.animals))
    points = str(island.state.leaders[0].points)  # who is not listed during the reload
    await page.reload()

    await expect(page.locator(".island-list .own strong")).to_have_text(points)
    await page.goto(f"{page.url}/screen")
    await expect(page.locator(".island-screen .island-list li")).to_contain_text(["Ada Lund"])
    await assert_usable(page)


@both_sizes
async def test_a_player_keeps_the_cats_and_runs_through_reloads_and_wins(web, device):
    server = await web.server()
    ann = await (await web.client(server)).create_party(fill_to=2, rounds=2, tick_ms=100)
    page = await web.page(server, f"#{ann.code}", device)
    await join(page, "Bob")
    await ann.act(Start())
    status, bridge = page.locator(".island-status"), ann.state.bridge

    await expect(status).to_contain_text("Hide two cats")
    await tap(page, device, bridge)
    await expect(page.locator("#toast")).to_contain_text("cannot hide on the bridge")
    route, (row, col) = straight_route(ann, 0), start_of(ann, 0)
    first_step = row + (route[0] == "D") - (route[0] == "U"), col + (route[0] == "R")
    await tap(page, device, first_step)
    for key in "uuuullllll ":
        await page.keyboard.press(key)
    await assert_usable(page)
    await page.keyboard.press("Enter")
    await until(lambda: any(score.ready for score in ann.state.scores))
    await page.reload()
    await expect(page.locator(".hiding")).to_have_count(2)
    await ann.act(PlanRoute(1, route))
    await until(lambda: set(ann.state.cats) == {first_step, (0, 0)})

    await expect(status).to_contain_text("Draw your way")
    await page.get_by_role("button", name="Lock in").click(force=True)
    await expect(page.locator("#toast")).to_have_text("Reach the bridge first.")
    start = start_of(ann, 1)
    await drag(page, device, start, (bridge[0], start[1]), bridge)
    await expect(status).to_contain_text("Lock it in")
    await page.keyboard.press("Backspace")
    await expect(status).to_contain_text("moves left")
    await page.keyboard.press("ArrowRight")
    await assert_usable(page)
    drawn = await page.locator(".route.edge").get_attribute("d")
    await press(page, "Lock in")
    await until(lambda: any(score.ready for score in ann.state.scores))
    await page.reload()
    await expect(status).to_contain_text("Waiting for Ann")
    await expect(page.locator(".route.edge")).to_have_attribute("d", drawn)
    await ann.act(PlaceCats(2, ((0, 0), (8, 0))))

    await expect(page.get_by_role("heading", name="You win!")).to_be_visible()
    await expect(status).to_contain_text("Bob wins with 167 points.")
    await assert_usable(page)
    await page.get_by_role("link", name="Replay").click()
    await expect(page.locator(".island-replay .island-board")).to_be_visible()
    await assert_usable(page)


async def test_the_29th_of_thirty_sees_their_animal_and_row_and_the_timer_sends_for_them(web):
    server = await web.server()
    ann = await (await web.client(server)).create_party(plan_seconds=10, rounds=2)
    for number in range(27):
        await (await web.client(server, f"Pupil {number}")).join(ann.code)
    screen = await web.page(server, f"#{ann.code}/screen", DESKTOP)
    page = await web.page(server, f"#{ann.code}", color_scheme="dark")
    await join(page, "Zoe")
    await (await web.client(server, "Keeper")).join(ann.code)
    await ann.act(Start())

    await expect(page.locator(".animal.own:not(.covered)")).to_contain_text("You")
    zoe = next(animal for animal in ann.state.animals if animal.seat == 28)
    await tap(page, PHONE, (zoe.row, zoe.col + 1))  # only the first step of a route
    await expect(page.locator(".island-list li").nth(28)).to_contain_text("Zoe")
    await expect(page.locator(".island-list .own")).to_be_in_viewport(ratio=0.95)
    await expect(screen.locator(".island-list li").last).to_be_in_viewport(ratio=0.95)

    await until(lambda: ann.state.stage == "scores")
    assert [score.seat for score in ann.state.scores if not score.idle] == [28]
    await expect(screen.locator(".island-status")).to_contain_text("eaten. Keeper gets")
    await assert_usable(screen)

    await until(lambda: ann.state.round == 2)  # these checks are slow, so nothing comes after them
    await assert_usable(page)
    await assert_usable(screen)


async def test_a_host_who_stays_out_admits_pauses_finishes_and_saves_the_scores(web):
    server = await web.server()
    host = await web.page(server, "#/party/host")
    await host.get_by_label("Your name").fill("Tess")
    await host.get_by_label("I only run it").check()
    await host.get_by_label("I approve each name").check()
    await press(host, "Open the party")
    code = await code_of(host)
    ann = await web.page(server, f"#{code}")
    await ann.get_by_label("Your name").fill("Ann")
    await press(ann, "Join")
    for button in "Let in 1", "Admit Ann", "Close":
        await press(host, button)
    await expect(ann.locator(".island-list .words")).to_have_text(["Ann"])
    await assert_usable(host)
    screen = await web.page(server, f"#{code}/screen", DESKTOP)
    await expect(screen.locator(".joined li")).to_have_text(["Ann"])

    await press(host, "Start")
    await expect(screen.get_by_text("Next to hide the cats:")).to_be_visible()
    await expect(ann.get_by_role("button", name="Lock in")).to_be_visible()
    await expect(ann.get_by_role("button", name="Pause")).to_be_hidden()
    await expect(host.get_by_role("button", name="Lock in")).to_be_hidden()
    for page in host, ann, screen:
        await assert_usable(page)
    await press(host, "Pause")
    await expect(ann.locator(".island-status")).to_contain_text("The host has paused the game.")
    await press(host, "Go on")
    await expect(ann.get_by_role("button", name="Lock in")).to_be_visible()
    await press(host, "Finish")
    await press(host, "At once, in the middle of play")

    scores = (await downloaded(host, "Download scores as CSV")).decode()
    assert ("Ann" in scores, "Tess" in scores) == (True, False)
    await assert_usable(host)
