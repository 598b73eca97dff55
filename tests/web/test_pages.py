"""The pages around the games: the start, lists, identity, chat, replays and the big screen."""

import asyncio
import base64
import json
import re
import sqlite3
from contextlib import closing

import pytest
from playwright.async_api import expect

from fowlplay_client import Fire, Move, Resign, Start
from fowlplay_client.games import find_recording
from fowlplay_client.session.identities import Identities
from tests.faults.rig import play, start_duel, until
from tests.support.joined_text import FARMER, SRI, WHOLE
from tests.support.processes import run
from tests.support.relay import DOWN
from tests.web.browsers import (
    DESKTOP,
    PHONE,
    downloaded,
    join,
    link,
    needs_scrolling,
    press,
    serious_faults,
)

pytestmark = pytest.mark.long
both_sizes = pytest.mark.parametrize("device", [PHONE, DESKTOP], ids=["phone", "desktop"])
MARKUP = "<img src=x> & <b>"
# Makes `history` lack the fields that a duel stored by the first release lacks.
AS_FIRST_RELEASED = """{
    const parse = JSON.parse;
    const newer = ["fuse", "on_target", "conditions", "playing_out", "certain_winner"];
    const strip = (key, value) => (newer.includes(key) ? undefined : value);
    JSON.parse = (text) => parse(text, text.includes('"updates"') ? strip : undefined);
}"""


async def assert_usable(page, scrolls=False):
    assert await serious_faults(page) == []
    assert (
        await page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    )
    assert scrolls or not await needs_scrolling(page)


async def follow(page, name):
    await page.get_by_role("link", name=name).click()


async def say(page, text):
    await page.get_by_label("Message").fill(text)
    await page.keyboard.press("Enter")


async def use_key(page, key):
    await page.get_by_label("The code or key").fill(key)
    await press(page, "Be that player")


def key_for(server, token):
    encoded = base64.urlsafe_b64encode(json.dumps([server, token]).encode()).decode()
    return f"fowlplay-key-1:{encoded}"


@both_sizes
async def test_the_start_page_takes_invites_and_leads_back_to_a_seat(web, device):
    server = await web.server()
    bob = await (await web.client(server, "Bob")).create_duel("plain")
    page = await web.page(server, "#/help", device)
    await page.get_by_text("Duels", exact=True).click()
    await expect(page.get_by_text("Two chickens take turns")).to_be_visible()
    await assert_usable(page, scrolls=True)
    await follow(page, "Home")
    await expect(page.get_by_role("link", name="Learn to play")).to_be_visible()
    await assert_usable(page)
    assert server.stored("SELECT count(*) FROM players") == [(1,)]

    box = page.get_by_label("Room code or invite")
    await box.fill("javascript:alert(1)")
    await box.press("Enter")
    await expect(page.get_by_text("That is not an invite")).to_be_visible()
    code, address = bob.code, link(server).removeprefix("http://")
    typed = f" {code[:4]}-{code[4:]} ".lower()
    for invite in typed, link(server, f"#{code}."), f'./fowlplay join "{address}{code}"':
        await box.fill(invite)
        await box.press("Enter")
        await expect(page.get_by_role("heading", name="Join the duel")).to_be_visible()
        assert page.url == link(server, f"#{code}")
        await follow(page, "Home")

    await page.go_back()
    await join(page, "Ann")
    await follow(page, "Home")
    await follow(page, "Duel v Bob")
    await expect(page.locator(".room")).to_be_visible()
    await page.goto(link(server, "#/help"))
    await bob.act(Resign())
    await follow(page, "Home")
    await expect(page.get_by_role("link", name="You: Ann")).to_be_visible()
    await expect(page.locator(".own-game")).to_have_count(0)


@both_sizes
async def test_chat_says_each_line_once_and_keeps_spectators_for_the_end(web, device):
    server = await web.server()
    relay = await server.relay()
    bob = await (await web.client(server, "Bob")).create_duel("plain")
    page = await web.page(relay, f"#{bob.code}", device)
    await join(page, "Ann")
    await bob.say(MARKUP)
    await press(page, "Chat 1 unread")
    lines = page.locator(".chat ol span")
    await expect(lines).to_have_text([MARKUP])
    await assert_usable(page)

    relay.drop(DOWN)
    await say(page, "one")
    await say(page, "two")
    await until(lambda: len(bob.chat) == 2)
    await bob.say("missed")
    relay.cut()
    relay.restore()
    said = [MARKUP, "one", "missed", "two"]
    await expect(lines).to_have_text(said)
    await bob.load_chat()
    assert [line.text for line in bob.chat] == said
    await say(page, "x" * 201)
    await expect(page.locator(".chat .problem")).to_contain_text("200")
    await expect(page.get_by_label("Message")).to_have_value("x" * 201)

    guest = await web.page(server, f"#{bob.code}", device)
    await press(guest, "Chat 4 unread")
    await guest.get_by_label("Your name").fill("Cy")
    await press(guest, "Join the chat")
    await say(guest, "go left")
    await expect(guest.locator(".chat ol .own")).to_have_text("(watching) Cy go left")
    await expect(lines).to_have_text(said)
    await bob.act(Resign())
    await expect(lines).to_have_text([*said, "go left"])

    await page.get_by_role("button", name="Mute Bob").first.click()
    await press(page, "Mute")
    await expect(lines).to_have_text(["one", "two", "go left"])
    await page.goto(link(relay, "#/you"))
    await press(page, "Unmute Bob")
    await expect(page.get_by_role("heading", name="Muted")).to_be_hidden()
    await assert_usable(page, scrolls=True)
    await page.go_back()
    await press(page, "Chat 3 unread")
    await expect(lines).to_have_text([*said, "go left"])


async def test_the_lobby_is_live_and_fetches_only_the_page_that_is_shown(web):
    server = await web.server("--rooms-per-connection", "200", "--rooms-per-address", "400")
    page = await web.page(server, "#/help")
    asked = []
    page.on("websocket", lambda socket: socket.on("framesent", lambda text: asked.append(text)))
    await page.goto(link(server, "#/lobby"))
    await expect(page.get_by_text("Nobody is waiting")).to_be_visible()
    bob = await web.client(server, MARKUP)
    rooms = [await bob.create_duel("plain", public=True)]
    await expect(page.get_by_role("listitem").first).to_contain_text(MARKUP)
    await expect(page.get_by_text("Nobody is waiting")).to_be_hidden()
    await assert_usable(page)

    rooms += [await bob.create_duel("plain", public=True) for _ in range(102)]
    await expect(page.get_by_role("button", name="Next")).to_be_enabled()
    for code in sorted(["ISLAND", *(room.code for room in rooms)])[100:]:  # once the last is told
        await expect(page.locator(f'a[href="#{code}/watch"]')).to_have_count(0)
    assert "list" not in [json.loads(text)["type"] for text in asked]
    await press(page, "Next")
    await expect(page.get_by_role("listitem")).to_have_count(4)
    await max(rooms, key=lambda room: room.code).act(Resign())
    await expect(page.get_by_role("listitem")).to_have_count(3)
    await page.get_by_role("link", name="Join").first.click()
    await join(page, "Ann")
    assert any(json.loads(text).get("on") is False for text in asked)


@both_sizes
async def test_the_leaderboard_has_pages_and_always_shows_your_own_rating(web, device):
    server = await web.server()
    players = [(await web.wire(server, f"Hen {number}")).welcome for number in range(1, 56)]
    with closing(sqlite3.connect(server.data / "fowlplay.db")) as db, db:
        rows = [(each["player"], 40 - at / 4) for at, each in enumerate(players)]
        db.executemany("INSERT INTO ratings VALUES (?, 'eggs', ?, 3, 12, 3, 1)", rows)
    page = await web.page(server, "#/you", device)
    await press(page, "Use a code or key")
    await use_key(page, key_for(link(server).replace("http", "ws")[:-1], players[-1]["token"]))
    await expect(page.get_by_role("row").last).to_have_text(re.compile("55Eggs1575"))

    await page.goto(link(server, "#/leaderboard"))
    await expect(page.get_by_label("Eggs")).to_be_checked()
    names = page.locator("tbody bdi")
    await expect(names).to_have_text([f"Hen {number}" for number in [*range(1, 51), 55]])
    await assert_usable(page, scrolls=True)
    await press(page, "Next")
    await expect(names).to_have_text([f"Hen {number}" for number in range(51, 56)])
    await press(page, "Previous")
    await expect(names).to_have_count(51)
    assert len((await downloaded(page, "Download all ratings as CSV")).splitlines()) == 56


async def test_the_leaderboard_opens_on_played_rules_and_stays_live(web):
    server = await web.server()
    ann, bob = await web.client(server, "Ann"), await web.client(server, "Bob")

    async def rated_duel():
        sides = await asyncio.gather(*(each.quick_match(rules="fuse") for each in (ann, bob)))
        await asyncio.gather(*(play(side, Move()) for side in sides))
        await sides[1].act(Resign())

    await rated_duel()
    page = await web.page(server, "#/leaderboard")
    await expect(page.get_by_label("Fuse")).to_be_checked()
    wins = page.get_by_role("row", name="Ann").get_by_role("cell").nth(2)
    await expect(wins).to_have_text("1")
    await rated_duel()
    await expect(wins).to_have_text("2")


async def test_an_identity_goes_both_ways_and_a_wrong_key_changes_nothing(web, monkeypatch):
    monkeypatch.setenv("FOWLPLAY_HOME", str(web.new_folder()))
    server = await web.server()
    key = await Identities(server.url, "Tess").export_identity()
    bob = await (await web.client(server, "Bob")).create_party()
    page = await web.page(server, f"#{bob.code}")
    await join(page, "Ann")
    await page.goto(link(server, "#/you"))
    heading, stored = page.locator("header h1"), "JSON.stringify(localStorage)"
    before = await page.evaluate(stored)

    await press(page, "Use a code or key")
    here = link(server).replace("http", "ws")[:-1]
    for wrong, why in (key[:-9], "whole key"), (key_for(here, "no"), "know"), ("", "whole key"):
        await use_key(page, wrong)
        await expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text(why)
    await assert_usable(page, scrolls=True)
    assert await page.evaluate(stored) == before

    wrapped = f"{key[:50]}\r\n{key[50:]}\n".encode()
    file = {"name": "key.txt", "mimeType": "text/plain", "buffer": wrapped}
    await page.get_by_label("Or pick a key's file").set_input_files(file)
    await expect(page.get_by_label("The code or key")).to_have_value(re.compile("^fowlplay"))
    await press(page, "Be that player")
    await expect(heading).to_have_text("Tess")
    await press(page, "Switch to Ann")
    await expect(heading).to_have_text("Ann")
    await expect(page.get_by_role("button", name="Switch to Tess")).to_be_visible()

    same = await page.context.new_page()  # at an address that the terminal can resolve too
    await same.goto(f"{server.url.replace('ws', 'http')}/#{bob.code}")
    await join(same, "Uma")
    await same.evaluate("location.hash = '/you'")
    await press(same, "Show my key")
    await press(same, "Copy")
    await expect(same.get_by_text("Copied.")).to_be_visible()
    saved = (await downloaded(same, "Save to a file")).decode()
    assert saved.strip() == await same.get_by_role("textbox").input_value()
    assert (await Identities().import_identity(saved)).name == "Uma"


async def test_a_page_takes_the_name_and_the_key_that_the_operator_gives(web):
    server = await web.server()
    room = await (await web.client(server, "Tess")).create_tournament()
    page = await web.page(server, f"#{room.code}")
    await join(page, "Rude")

    async def admin(*arguments):
        done = await asyncio.to_thread(run, "admin", *arguments, "--data", server.data)
        assert done.returncode == 0, done.stderr
        return done.stdout

    await admin("rename", "Rude", "Ann")
    await expect(page.locator(".standings .own th")).to_have_text("Ann")
    await follow(page, "Home")
    await expect(page.get_by_role("link", name="You: Ann")).to_be_visible()
    await follow(page, "Waiting Tournament")

    key = await admin("key", "Ann", "--server", link(server))
    await expect(page.get_by_role("heading", name="Not known here")).to_be_visible()
    await assert_usable(page)
    await press(page, "Use a code or key")
    await use_key(page, key)
    await expect(page.locator(".own-card")).to_contain_text("You are in")


@both_sizes
async def test_a_replay_plays_steps_and_saves_a_file_for_the_terminal(web, device):
    server = await web.server()
    ann, bob = await web.duel(server)
    page = await web.page(server, f"#{ann.code}/replay", device)
    await expect(page.get_by_role("heading", name="No replay yet")).to_be_visible()
    for room, action in (ann, Move()), (bob, Fire()), (ann, Fire()):
        await play(room, action)
    await bob.act(Resign())

    await page.add_init_script(AS_FIRST_RELEASED)
    await page.reload()
    playback = page.locator(".playback")
    await expect(playback).to_contain_text("Ann wins: Bob resigned.4 of 4")
    await assert_usable(page)
    await page.keyboard.press("Home")
    await page.keyboard.press("ArrowRight")
    await expect(playback).to_contain_text(re.compile(r"Ann moves to .*1 of 4"))
    await press(page, "Step on")
    await expect(playback).to_contain_text("Bob fires and misses.2 of 4")
    await page.get_by_role("slider").fill("0")
    await press(page, "Play")
    await expect(page.get_by_role("button", name="Pause")).to_be_visible()
    await expect(playback).to_contain_text("4 of 4")

    async with page.expect_download() as saving:
        await press(page, "Save")
    recording = await find_recording(None, str(await (await saving.value).path()))
    assert (len(recording.frames), recording.title) == (5, "Ann v Bob")


@both_sizes
async def test_the_big_screen_invites_tells_and_follows_a_rematch(web, device):
    server = await web.server()
    ann, bob = await web.client(server, "Ann"), await web.client(server, "Bob")
    party = await ann.create_party()
    page = await web.page(server, f"#{party.code}/screen", device)
    await bob.join(party.code)
    await expect(page.locator(".joined li")).to_have_text(["Ann", "Bob"])
    await assert_usable(page)
    await party.act(Start())
    await expect(page.locator(".latest")).to_contain_text("keeps the cats")
    await expect(page.locator(".joined")).to_be_hidden()
    await assert_usable(page)

    duel, rival = await start_duel(ann, bob)
    await page.goto(link(server, f"#{duel.code}/screen"))
    await rival.act(Resign())
    await expect(page.locator(".latest")).to_have_text("Ann wins: Bob resigned.")
    await assert_usable(page)
    await ann.rematch(duel.code)
    again = await bob.rematch(duel.code)
    await expect(page).to_have_url(link(server, f"#{again.code}/screen"))
    await expect(page.locator(".latest")).not_to_contain_text("resigned")
    await play(again, Fire())
    await expect(page.locator(".latest")).to_have_text("Bob fires and misses.")


async def test_a_players_own_big_screen_shows_no_more_than_a_spectators(web):
    server = await web.server()
    bob = await (await web.client(server, "Bob")).create_duel("plain")
    page = await web.page(server, f"#{bob.code}", DESKTOP)
    await join(page, "Ann")
    await page.goto(link(server, f"#{bob.code}/screen"))
    await expect(page.locator(".big-screen")).to_be_visible()
    await bob.act(Resign())
    await expect(page.locator(".latest")).to_have_text("Ann wins: Bob resigned.")
    await expect(page.locator(".game")).to_contain_text("Game over")
    await expect(page.locator(".game")).not_to_contain_text("you", ignore_case=True)


async def test_joined_names_and_lines_stay_whole(web):
    server = await web.server()
    bob = await (await web.client(server, SRI)).create_duel("plain")
    page = await web.page(server, f"#{bob.code}")
    await join(page, FARMER)
    await bob.say(line := " ".join(WHOLE))
    await press(page, "Chat 1 unread")
    await say(page, line)
    await until(lambda: len(bob.chat) == 2)
    assert [(each.name, each.text) for each in bob.chat] == [(SRI, line), (FARMER, line)]
    await expect(page.locator(".chat ol span")).to_have_text([line, line])
