"""Tournaments in a browser: the host's page, entrants' phones and the big screen."""

import asyncio
import csv
import json
import re
from signal import SIGKILL

import pytest
from playwright.async_api import expect

from fowlplay_client import Draw, Finish, Fire, Remove, Resign, Start, connect
from tests.cluster.rig import Cluster
from tests.faults.rig import play, until
from tests.support.workbooks import read_workbook
from tests.web.browsers import (
    DESKTOP,
    code_of,
    downloaded,
    join,
    link,
    needs_scrolling,
    press,
    serious_faults,
)

pytestmark = pytest.mark.long
MARKUP = "<b>Cy</b>"
PROJECTORS = [{"width": 1920, "height": 1080}, {"width": 1280, "height": 720}]


async def assert_usable(page):
    assert await serious_faults(page) == []
    assert not await needs_scrolling(page)


async def resign(page):
    for button in "Resign, draw or abort", "Resign", "Resign":
        await press(page, button)


async def duel_of(client, tournament):
    pairing = await until(lambda: (own := tournament.my_pairing) and not own.result and own)
    return await client.join(pairing.room)


async def enter(web, server, code, *names):
    """Returns each entrant's client, and the tournament as they follow it."""
    clients = [await web.client(server, name) for name in names]
    return [(client, await client.join(code)) for client in clients]


async def assert_fits(screen, selector):
    """Nothing of it may be cut off, or lie over the line at the bottom."""
    for size in PROJECTORS:
        await screen.set_viewport_size(size)
        await assert_usable(screen)
        box = await screen.locator(".big-screen > :is(.game, .waiting):visible").bounding_box()
        lowest = await screen.locator(selector).evaluate_all(
            "(all) => Math.max(...all.map((each) => each.getBoundingClientRect().bottom))"
        )
        assert lowest <= box["y"] + box["height"] + 1


async def test_phones_go_from_duel_to_duel_through_a_reload_and_a_restart(web):
    relay = await (server := await web.server()).relay()
    room = await (await web.client(server, "Tess")).create_tournament(rounds=2, pause_seconds=2)
    ann, bob = pages = [await web.page(relay, f"#{room.code}") for _ in range(2)]
    await join(ann, "Ann")
    await join(bob, "Bob")
    await assert_usable(ann)
    relay.refuse()  # the phones are locked when the first round begins
    relay.cut()
    await room.act(Start())
    code = (await until(lambda: room.state.pairings))[0].room
    relay.restore()
    for page in pages:
        await expect(page).to_have_url(link(relay, f"#{code}"))
        await expect(page.locator(".pad")).to_be_visible()
    await press(ann, "Resign, draw or abort")
    await expect(ann.get_by_role("button", name="Abort", exact=True)).to_have_count(0)
    await press(ann, "Close")

    await ann.reload()
    await bob.goto("about:blank")
    await bob.goto(link(relay, f"#{room.code}"))  # the QR code, scanned again
    await expect(bob.locator(".pad")).to_be_visible()
    await server.stop(SIGKILL)
    await server.start()
    await resign(bob)
    await expect(ann.get_by_role("button", name="Back to the tournament")).to_be_visible()
    await expect(ann.get_by_role("button", name="Rematch")).to_have_count(0)
    await assert_usable(ann)

    for page in pages:
        await expect(page).not_to_have_url(re.compile(f"{code}|{room.code}"))
    await resign(bob)
    await expect(ann.locator(".podium")).to_have_text("Ann wins with 2 points.")
    await expect(bob.locator(".own-card")).to_contain_text("in place 2 of 2, with 0 points.")
    await assert_usable(ann)

    await ann.goto(link(relay, "#/you"))
    await ann.locator("li", has_text="Tournament").get_by_role("link", name="Replay").first.click()
    await expect(ann.locator(".playback")).to_contain_text("Ann wins with 2 points.")
    await assert_usable(ann)


async def test_an_entrant_sits_out_watches_and_is_fetched_from_there(web):
    server = await web.server()
    host = await web.client(server, "Tess")
    room = await host.create_tournament(rounds=5, pause_seconds=0, public=True)
    (bob, bobs), _ = await enter(web, server, room.code, "Bob", MARKUP)
    await room.act(Start())
    duel = await duel_of(bob, bobs)

    page = await web.page(server, "#/lobby")
    row = page.locator("li", has_text="Tournament · playing")
    await row.get_by_role("link", name="Watch").click()
    await page.get_by_role("link", name="Enter the tournament").click()
    await join(page, "Ann")
    await press(page, "Sit out")
    await expect(page.locator(".own-card")).to_contain_text("You sit out")
    await assert_usable(page)
    await duel.act(Resign())
    await until(lambda: bobs.state.round == 2)
    assert all("Ann" not in each.players for each in bobs.state.pairings)

    await press(page, MARKUP)
    rows = page.locator(".scorecard tbody tr")
    await expect(rows).to_have_text(["1Bobwon: resigned1-00", "2Bobplaying----", "In all1000"])
    assert await serious_faults(page) == []
    await press(page, "Close")
    await press(page, "Come back")
    await page.get_by_role("link", name=re.compile("^Watch: ")).click()
    await expect(page.locator(".fighters")).to_contain_text(MARKUP)
    await (await duel_of(bob, bobs)).act(Resign())
    await expect(page.locator(".pad")).to_be_visible()


async def test_a_host_opens_it_approves_names_pauses_finishes_and_downloads(web):
    server = await web.server()
    host = await web.page(server, "#/tournament/host", DESKTOP)
    await host.get_by_label("Your name").fill("Tess")
    await host.get_by_role("group", name="Computer chickens").get_by_label("1", exact=True).check()
    await host.get_by_role("group", name="Rounds").get_by_label("3", exact=True).check()
    await host.get_by_label("I approve each name").check()
    assert await serious_faults(host) == []
    await press(host, "Open the tournament")
    code = await code_of(host)
    screen = await host.context.new_page()
    await screen.goto(link(server, f"#{code}/screen"))

    ann, rude = [await web.page(server, f"#{code}") for _ in range(2)]
    await expect(ann.get_by_text(re.compile("Bots so far: Normal CPU"))).to_be_visible()
    assert await serious_faults(ann) == []
    for page, name in (ann, "Åsa"), (rude, "Rude"):
        await page.get_by_label("Your name").fill(name)
        await press(page, "Join")
        await expect(page.get_by_text("The host has been asked")).to_be_visible()
    await ann.reload()
    await expect(screen.locator(".joined h2")).to_have_text("1 here, 2 waiting for the host")
    await assert_usable(host)
    await press(host, "Let in 2")
    await expect(host.get_by_role("button", name="Decline Rude")).to_be_visible()
    assert await serious_faults(host) == []
    assert "Rude" not in await screen.content()
    await press(host, "Decline Rude")
    await expect(rude.get_by_text("The host has not let you in.")).to_be_visible()
    await press(host, "Admit Åsa")
    await expect(ann.locator(".own-card")).to_contain_text("You are in")
    await host.get_by_label("Newcomers").select_option("closed")
    await expect(screen.get_by_role("img", name="QR code")).to_be_hidden()
    await press(host, "Close")

    await press(screen, "Start")
    await expect(ann.locator(".pad")).to_be_visible()
    await press(host, "Pause")
    await expect(host.locator(".stage-line")).to_contain_text("Then a pause")
    await assert_usable(host)
    await press(host, "Go on")
    await press(host, "Finish")
    await press(host, "At once, in the middle of play")
    await expect(ann.locator(".podium")).to_contain_text("share the win")

    table = await downloaded(host, "Download standings as CSV")
    assert table.startswith("\ufeff".encode())
    assert "Åsa" in [row["name"] for row in csv.DictReader(table.decode("utf-8-sig").splitlines())]
    book = read_workbook(await downloaded(host, "Download standings as Excel"))
    assert [1, "Åsa"] in [row[:2] for row in book["standings"]]
    assert "Åsa" in str(json.loads(await downloaded(host, "Download games as JSON")))


@pytest.mark.parametrize("count", [6, 30, 128])
async def test_the_big_screen_fits_the_field_shows_live_boards_and_ends_on_the_winner(web, count):
    server = await web.server("--no-limits")
    host = await web.client(server, "Tess")
    room = await host.create_tournament(rounds=5, computers=["easy"], pause_seconds=600)
    names = [f"{['Ann', 'Bartholomew', 'Chloé'][n % 3]} {n}" for n in range(1, count)]
    entrants = await enter(web, server, room.code, *names)
    screen = await web.page(server, f"#{room.code}/screen", DESKTOP)
    await expect(screen.locator(".joined li")).to_have_count(count)
    await assert_fits(screen, ".joined li")

    await room.act(Start())
    await expect(screen.locator("figure .bird text")).to_have_count(6)
    await expect(screen.locator(".standings tbody tr")).to_have_count(min(count, 32))
    await expect(screen.get_by_role("img", name="QR code")).to_be_visible(visible=count < 128)
    duels = await asyncio.gather(*(duel_of(*entrant) for entrant in entrants))
    shown = [each.room for each in room.state.pairings[:3]]
    board = screen.locator(".live-boards")
    before = await board.inner_html()
    await play(next(each for each in duels if each.code in shown and each.seat == 0), Fire())
    await next(each for each in duels if each.code in shown).act(Resign())
    await expect(screen.locator(".latest")).to_contain_text("beats")
    assert await board.inner_html() != before
    await assert_fits(screen, ".standings tr, .pairings li, figure, .game .invite")
    phone = await web.page(server, f"#{room.code}/watch")
    await expect(phone.locator(".standings tbody tr")).to_have_count(count)
    await assert_usable(phone)

    await room.act(Finish(at_once=True))
    await expect(screen.locator(".podium")).to_contain_text("wins with 1 point")
    await assert_fits(screen, ".standings tr, .podium h2")


async def test_a_removed_name_leaves_the_big_screens_board(web):
    server = await web.server("--no-limits")
    room = await (await web.client(server, "Tess")).create_tournament(pause_seconds=600)
    await enter(web, server, room.code, "Ann", "Rude", "Cy", "Dot")
    await room.act(Start())
    screen = await web.page(server, f"#{room.code}/screen", DESKTOP)
    await expect(screen.locator(".live-boards")).to_contain_text("Rude")

    await room.act(Remove("Rude"))

    await expect(screen.locator(".live-boards")).to_contain_text("(removed)")
    await expect(screen.locator(".tournament-screen")).not_to_contain_text("Rude")


async def test_a_page_stands_in_for_a_host_who_has_gone(web):
    server = await web.server("--away-seconds", "1")
    async with connect(server.url, "Tess") as host:
        code = (await host.create_tournament(host_plays=True)).code
        ann = await web.page(server, f"#{code}")
        await join(ann, "Ann")
        await expect(ann.locator(".own-card")).to_contain_text("You are in")
        ((_, bobs),) = await enter(web, server, code, "Bob")
        await expect(ann.get_by_role("button", name="Start")).to_be_hidden()

    await press(ann, "Start")

    await until(lambda: bobs.state.phase == "playing")


async def test_a_phone_plays_it_through_a_node_that_does_not_own_it(web, postgres, redis, tmp_path):
    async with Cluster(tmp_path, postgres, redis) as cluster:
        owner, other = await cluster.nodes(2)
        hosted = await (await cluster.client(owner, "Tess")).create_tournament()
        await (await cluster.client(owner, "Bob")).join(hosted.code)
        ann = await web.page(other, f"#{hosted.code}")
        await join(ann, "Ann")
        await until(lambda: len(hosted.state.standings) == 2)

        await hosted.act(Start())
        await resign(ann)

        await expect(ann.locator(".podium")).to_contain_text("Bob")
        assert b"Ann" in await downloaded(ann, "Download standings as CSV")


async def test_a_removed_rival_leaves_an_open_duel_and_a_round_robin_shows_one_tie_break(web):
    server = await web.server()
    host = await web.client(server, "Tess")
    room = await host.create_tournament(format="round_robin", rounds=1)
    ((lout, louts),) = await enter(web, server, room.code, "Lout")
    ann = await web.page(server, f"#{room.code}")
    await join(ann, "Ann")
    await room.act(Start())
    duel = await duel_of(lout, louts)
    await duel.say("bad words")
    await press(ann, "Chat 1 unread")
    await expect(ann.locator(".chat")).to_contain_text("bad words")
    await duel.act(Draw())
    await expect(ann.locator(".log")).to_contain_text("Lout offers a draw.")

    await room.act(Remove("Lout"))
    await expect(ann.locator(".status")).to_contain_text("Ann wins by forfeit")
    await expect(ann.locator("body")).not_to_contain_text("Lout")
    await expect(ann.locator(".chat li")).to_have_count(0)
    await ann.goto(link(server, f"#{room.code}"))
    await expect(ann.locator(".standings thead th")).to_have_count(4)
    await press(ann, "Ann")
    await expect(ann.locator(".scorecard tbody tr").first).to_have_text("1(removed)won: forfeit10")
