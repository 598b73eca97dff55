"""Finding a game with others: the lobby and the quick match."""

import asyncio
from functools import partialmethod

import pytest
from textual.app import App

from fowlplay_client import Abort, Refusal, connect
from fowlplay_client.app.application import FowlplayApp
from fowlplay_client.app.lobby import Lobby
from fowlplay_client.cli.rooms import show_match
from fowlplay_client.games import GameLauncher
from fowlplay_client.games.duel.quick_match import QueueDialog
from fowlplay_client.session.profile import edit_profile, read_profile
from tests.client.screens.driving import playing
from tests.support.processes import PATIENCE, ServerProcess

pytestmark = pytest.mark.long


async def test_the_lobby_is_live_and_the_cursor_stays_on_its_room(server):
    async with (
        connect(server.url, "[/i]") as one,
        connect(server.url, "[/s]") as two,
        playing(GameLauncher(server.url, "Robin")) as player,
    ):
        await player.click("Lobby")
        await player.sees("Watching")
        hosts = {(room := await c.create_duel(public=True)).code: (c, room) for c in (one, two)}
        await player.sees(*hosts)
        upper, lower = sorted(hosts, key=player.screen.index)
        await player.click(lower)
        await hosts[upper][1].act(Abort())
        await player.until(lambda: upper not in player.screen)
        await player.press("enter")
        host = hosts[lower][0].name
        await player.sees("Pick your breed", "No tricks")
        await player.until(lambda: player.screen.count("enter join") == 1)
        await player.press("enter")
        await player.sees(f"{host} to move")


async def test_a_quick_match_opens_on_the_usual_breed_and_leaving_leaves_the_queue(server):
    with edit_profile() as profile:
        profile.breed = "fried"
    async with (
        connect(server.url, "Seeker") as rival,
        playing(GameLauncher(server.url, "Wren")) as player,
    ):

        async def queue():
            await player.click("Quick match")
            await player.sees("Fried: ")
            await player.click("eggs  ")
            await player.press("enter")

        await queue()
        await player.sees("Looking for a rival", "egg rules, fried", " 0:0")
        await player.click("c play the computer")
        await player.sees("Egg duel against the computer", "fried")
        player.app.leave()
        await player.sees("Resume")
        await queue()
        await player.click("esc leave the queue")
        await player.until(lambda: "Looking" not in player.screen)

        seeking = asyncio.create_task(rival.quick_match("plain", "eggs"))
        await queue()
        await player.sees("Rated egg duel", rival.name)
        assert (await seeking).code == player.app.opened.room.code  # not one with an earlier self


async def test_the_queue_and_the_lobby_say_when_the_link_is_down(start, tmp_path):
    server = start(tmp_path / "data", kind=ServerProcess)
    launcher = GameLauncher(server.url, "Wren")
    async with playing(launcher, first=QueueDialog("fried", "eggs")) as player:
        await player.sees("Looking for a rival", "egg rules, fried")
        await player.until(lambda: read_profile().identities)
        async with playing(launcher, first=Lobby()) as browser:
            await browser.sees("ISLAND")

            server.kill()

            await browser.sees("Link lost")
        await player.sees("Link lost")


async def test_the_match_command_ends_with_the_refusal_of_its_flags(server, monkeypatch):
    monkeypatch.setattr(FowlplayApp, "run_async", partialmethod(App.run_async, headless=True))

    with pytest.raises(Refusal, match="no breed 'duck'"):
        await asyncio.wait_for(
            show_match(GameLauncher(server.url, "Wren"), "duck", "eggs"), PATIENCE
        )
