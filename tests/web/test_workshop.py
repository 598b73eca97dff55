"""The workshop in a browser: its editor, its drafts, Run, and a class's tournament."""

import asyncio
import io
import json
import re
import zipfile
from signal import SIGKILL

import pytest
from playwright.async_api import expect

from fowlplay_sandbox.build import ensure_built
from tests.faults.rig import until
from tests.support.processes import run
from tests.web.browsers import (
    PHONE,
    code_of,
    downloaded,
    join,
    link,
    needs_scrolling,
    press,
    serious_faults,
)
from tests.web.test_hosting import visit

pytestmark = pytest.mark.long
CHROMEBOOK = {"viewport": {"width": 1366, "height": 650}}  # what its browser leaves of 768
MARKUP = "<img src=x onerror=alert(1)>"
TALKER = f"""from fowlplay_client import Move

def choose(state):
    print("{MARKUP}", state.ply)
    return state.legal[state.ply % len(state.legal)]
"""
CRASHER = """def choose(state):
    print("so far so good")
    return nonsense
"""
BREED = """from fowlplay_server.duel import Chicken

class Mine(Chicken):
    breed = "mine"
    description = "My own."
    max_hp = {hp}
    damage = {hp}
"""


@pytest.fixture
async def server(web):
    ensure_built()
    return await web.server("--workshop")


async def pupil(web, way, name="Ann", address="#/workshop", device=CHROMEBOOK):
    page = await web.page(way, address, device)
    await page.get_by_label("Your name").fill(name)
    await press(page, "Start")
    await expect(editor(page)).to_have_value(re.compile("def choose"))
    return page


def editor(page, kind="bot"):
    return page.get_by_label(f"{kind}.py")


async def saved(page):
    await expect(page.locator(".saving")).to_contain_text("Saved")


async def test_the_editor_indents_and_undoes_and_lets_the_keyboard_out(web, server):
    page = await pupil(web, server)
    area, keys = editor(page), page.keyboard
    await area.fill("")
    await keys.type("def f():\nif x:  # why\na\n")
    await keys.press("Backspace")
    await keys.type("b")
    await expect(area).to_have_value(typed := "def f():\n    if x:  # why\n        a\n    b")
    await expect(page.locator(".editor pre:visible")).to_have_text("1\n2\n3\n4")
    await saved(page)  # and so it has been redrawn
    await keys.press("Control+a")
    await keys.press("Tab")
    await expect(area).to_have_value(re.sub("(?m)^", "    ", typed))
    await keys.press("Control+z")
    await expect(area).to_have_value(typed)
    await keys.press("Control+End")
    await keys.press("Shift+Tab")
    await keys.type("c")
    await press(page, "Indent more")
    await keys.type("d")
    await expect(area).to_have_value(typed := f"{typed}cd")

    await press(page, "Breed")
    breed = await editor(page, "breed").input_value()
    await editor(page, "breed").press("Control+z")
    await expect(area).to_have_value(typed)
    await expect(editor(page, "breed")).to_have_value(breed)
    await press(page, "Bot")

    await press(page, "Start again")
    await page.get_by_role("dialog").get_by_role("button", name="Start again").click()
    await expect(area).to_have_value(re.compile("def choose"))
    await press(page, "Undo")
    await expect(area).to_have_value(typed)
    await keys.press("Escape")
    await keys.press("Tab")
    await expect(area).not_to_be_focused()
    await expect(area).to_have_value(typed)


async def test_a_long_paste_with_tabs_is_one_edit_with_spaces(web, server):
    page = await pupil(web, server)
    starter = await editor(page).input_value()
    await editor(page).select_text()
    edits = await editor(page).evaluate(
        """(area, text) => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text/plain", text);
            let edits = 0;  // each costs the browser a layout, and it would make two for each line
            area.addEventListener("input", () => edits++);
            area.dispatchEvent(new ClipboardEvent("paste", { clipboardData, cancelable: true }));
            return edits;
        }""",
        "\ta<b>&lt;\r\n" * 2500,
    )
    assert (edits, await editor(page).input_value()) == (1, "    a<b>&lt;\n" * 2500)
    await press(page, "Undo")
    await expect(editor(page)).to_have_value(starter)


async def test_a_draft_outlasts_a_reload_a_restart_and_a_second_tab(web, server):
    page = await pupil(web, relay := await server.relay())
    await editor(page).fill("# at once")
    await page.reload()
    await expect(editor(page)).to_have_value("# at once")
    await saved(page)

    await server.stop(SIGKILL)
    await editor(page).fill(long := ("# " + '"é🐔" ' * 50 + "\n") * 50)  # in several messages
    await expect(page.locator(".saving")).to_contain_text("Kept on this device")
    await server.start()
    await saved(page)
    second = await page.context.new_page()
    await second.goto(link(relay, "#/workshop"))
    await expect(editor(second)).to_have_value(long)

    await editor(second).fill("# second")
    await saved(second)
    await page.evaluate("addEventListener('focus', (event) => event.stopPropagation(), true)")
    await editor(page).fill("# first")
    await press(page, "Take the other")
    await expect(editor(page)).to_have_value("# second")
    await press(page, "Undo")
    await expect(editor(page)).to_have_value("# first")

    await editor(page).fill("#" * 33_000)
    await expect(page.get_by_text("Your bot is over 32 KB")).to_be_visible()
    await page.reload()
    await expect(editor(page)).to_have_value("#" * 33_000)


@pytest.mark.parametrize("device", [CHROMEBOOK, PHONE], ids=["chromebook", "phone"])
async def test_run_shows_prints_by_turn_and_leads_to_a_faulty_line(web, server, device):
    page = await pupil(web, server, device=device)
    assert await serious_faults(page) == []
    await editor(page).fill(TALKER)
    await page.keyboard.press("Control+Enter")
    told = await page.get_by_text("turns were random").inner_text()
    second = int(re.search(r"\d+", told)[0]) + 2  # the ply of its second turn
    await expect(page.locator(".prints pre").nth(1)).to_have_text(f"{MARKUP} {second}")
    await expect(page.locator(".yard")).to_be_in_viewport()
    await press(page, f"Turn {second + 1}")
    await expect(page.locator(".prints .now pre")).to_have_text(f"{MARKUP} {second}")
    assert await serious_faults(page) == []
    assert await page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert device is PHONE or not await needs_scrolling(page)

    await editor(page).fill(CRASHER)
    await press(page, "Breed")
    await press(page, "Run")
    await expect(page.locator(".fault")).to_contain_text("nonsense")
    await expect(page.locator(".fault")).to_be_in_viewport()
    await expect(page.locator(".prints")).to_contain_text("so far so good")
    await expect(page.locator(".playback")).to_contain_text("Ann's code crashed")
    assert await serious_faults(page) == []
    await press(page, "Go to line 3 of your bot")
    await expect(page.locator(".editor:visible")).to_have_css("--marked", "3")
    await page.keyboard.type("!")
    await expect(editor(page)).to_have_value(CRASHER.replace("nonsense", "nonsense!"))
    await expect(page.locator(".editor:visible")).not_to_have_css("--marked", "3")


async def test_a_long_trial_says_how_far_it_has_got(web, server):
    page, asked = await pupil(web, server), []

    def stall_the_trial(socket):
        def pass_on(text):
            if (request := json.loads(text))["type"] != "check_breed":
                return real.send(text)
            asked.append(request)
            reply = {"type": "error", "id": request["id"], "code": "unavailable", "limit": "trial"}
            return len(asked) < 4 and socket.send(json.dumps(reply | {"message": f"{len(asked)}%"}))

        real = socket.connect_to_server()
        socket.on_message(pass_on)

    await page.route_web_socket(re.compile("."), stall_the_trial)
    await page.reload()
    await press(page, "Breed")
    await press(page, "Run")
    await expect(page.locator(".waiting")).to_have_text("3%")


async def test_a_pupil_duels_their_own_bot_and_comes_back_to_its_prints(web, server):
    page = await pupil(web, server)
    await editor(page).fill(CRASHER)
    await page.get_by_label("Against").select_option("v my own bot")
    await press(page, "Play it myself")
    await expect(page.locator(".chip")).to_have_text("Your turn")
    await page.keyboard.press("ArrowRight")
    await expect(page.locator(".chip")).to_have_text("You win!")
    await page.get_by_role("link", name="The workshop").click()
    await expect(page.locator(".prints")).to_contain_text("so far so good")


async def test_a_class_enters_closes_the_lid_and_the_host_has_their_code(web, server):
    host = await web.page(server, "#/tournament/host", CHROMEBOOK)
    await host.get_by_label("Your name").fill("Tess")
    await press(host, "Open the tournament")
    code = await code_of(host)
    ann = await web.page(server, f"#{code}", CHROMEBOOK)
    await ann.get_by_role("link", name="Write a bot or a breed for it").click()
    await expect(ann.get_by_role("heading", name="Workshop")).to_be_visible()
    await ann.get_by_label("Your name").fill("Ann")
    await press(ann, "Start")
    await editor(ann).fill(TALKER)
    await press(ann, "Breed")
    await editor(ann, "breed").fill(BREED.format(hp=100))
    await press(ann, "Run")
    await expect(ann.get_by_text("Too strong: a tournament takes up to 65%")).to_be_visible()
    await press(ann, "Enter")
    await expect(ann.get_by_text("That was not entered.")).to_be_visible()
    await editor(ann, "breed").fill(BREED.format(hp=1))
    await press(ann, "Enter")
    await expect(ann.get_by_text("Entered. You can close the lid.")).to_be_visible()
    assert await serious_faults(ann) == []
    await ann.get_by_role("link", name="Tournament", exact=True).click()
    await expect(ann.locator(".own-card")).to_contain_text("Your bot is in.")
    await ann.goto("about:blank")

    bob = await pupil(web, server, "Bob", f"#/workshop/{code}")
    await press(bob, "Enter")
    await bob.get_by_label("Against").select_option("v Ann's entry")
    await press(bob, "Run")
    await expect(bob.locator(".fighters")).to_contain_text("mine")
    await expect(bob.locator(".prints")).not_to_contain_text(MARKUP)
    await editor(bob).press("#")
    await expect(bob.get_by_text("from before these changes")).to_be_visible()
    await bob.goto("about:blank")

    await press(host, "Start")
    await host.get_by_role("link", name=re.compile("^See: ")).click()
    await host.get_by_role("link", name="Replay").click()
    await expect(host.locator(".prints")).to_contain_text(MARKUP)
    assert await serious_faults(host) == []
    for page, name, may_read in (ann, "Ann", True), (bob, "Bob", False):
        await page.goto(host.url)
        await expect(page.locator(".playback")).to_be_visible()
        assert (MARKUP in await page.locator("#page").inner_text()) == may_read, name

    await host.goto(link(server, f"#{code}"))
    folder = zipfile.ZipFile(io.BytesIO(await downloaded(host, "Download all code")))
    [path] = [name for name in folder.namelist() if name.endswith("Ann/bot.py")]
    assert folder.read(path).decode() == TALKER


async def test_the_owner_opens_it_approves_names_and_takes_any_breed(web, browser_log):
    ensure_built()
    await asyncio.to_thread(run, "web")
    await until(browser_log.exists)
    host = await visit(web, browser_log.read_text().strip(), CHROMEBOOK)
    await host.get_by_role("link", name=re.compile("^Tournament")).click()
    await host.get_by_label("Your name").fill("Tess")
    await host.get_by_text("However strong").click()
    await press(host, "Open the tournament")
    address = await host.locator(".invite-link").inner_text()
    await join(early := await visit(web, address), "Early")
    await press(host, "Let entrants write code")
    await expect(early.get_by_role("link", name="Workshop")).to_be_visible()
    await press(host, "Players")
    await host.get_by_label("Newcomers").select_option("approve")

    ann = await visit(web, address, CHROMEBOOK)
    await ann.get_by_label("Your name").fill("Ann")
    await ann.get_by_role("link", name="Write a bot or a breed for it").click()
    await press(ann, "Start")
    await press(ann, "Enter")
    await expect(ann.get_by_text("once the host lets you in")).to_be_visible()
    await press(ann, "Breed")
    await editor(ann, "breed").fill(giant := BREED.format(hp=100))
    await press(ann, "Enter again")
    await expect(ann.get_by_text("This tournament takes any breed.")).to_be_visible()
    await expect(ann.get_by_text("HP 100")).to_be_visible()
    await ann.goto("about:blank")

    await press(host, "Admit Ann")
    await host.keyboard.press("Escape")
    await expect(host.get_by_text("2 entered")).to_be_visible()
    folder = zipfile.ZipFile(io.BytesIO(await downloaded(host, "Download all code")))
    assert folder.read("Ann/breed.py").decode() == giant
    await ann.goto(address.replace("#", "#/workshop/"))
    await expect(ann.get_by_text("You can close the lid.")).to_be_visible()
    await expect(ann.locator(".own-game")).to_have_count(0)


async def test_it_is_not_offered_where_it_is_off(web):
    page = await web.page(server := await web.server())
    room = await (await web.client(server, "Tess")).create_tournament()
    await page.goto(link(server, f"#{room.code}"))
    await expect(page.get_by_label("Your name")).to_be_visible()
    await expect(page.locator("a[href*=workshop]")).to_have_count(0)
    await page.goto(link(server, "#"))
    await expect(page.locator(".home")).to_be_visible()
    await expect(page.locator("a[href*=workshop]")).to_have_count(0)
