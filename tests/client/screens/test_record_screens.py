"""Ratings, past games, replay files, and being the same player elsewhere."""

import asyncio
import os

import pytest

from fowlplay_client import Fire, Resign, connect
from fowlplay_client.app import ratings
from fowlplay_client.games import GameLauncher
from fowlplay_client.games.duel.open_duel import quick_match
from tests.client.screens.driving import playing
from tests.support.processes import ServerProcess, run

pytestmark = pytest.mark.long


async def win_a_quick_match(launcher, rival):
    opened, theirs = await asyncio.gather(quick_match(launcher, "plain"), rival.quick_match())
    for room in sorted([opened.room, theirs], key=lambda room: room.seat) * 2:
        while not room.my_turn:
            await asyncio.sleep(0.005)
        await room.act(Fire())
    await theirs.act(Resign())
    await opened.close()


async def test_a_win_is_ranked_replayed_exported_and_opened_again(server, tmp_path):
    launcher, file = GameLauncher(server.url, "[/q]Champ"), str(tmp_path / "game.json")
    async with connect(server.url, "Tin", bot=True) as bot:
        await win_a_quick_match(launcher, bot)
    async with playing(launcher) as player:
        await player.click("Record and ratings")
        await player.click("Leaderboard")
        await player.sees(bot.name, "? is provisional")
        mine, its = (next(x for x in player.lines if n in x) for n in ("[/q]Champ  ", bot.name))
        assert " you " in mine and " bot " in its and "?" in its
        await player.press("right")
        await player.until(lambda: bot.name not in player.screen)
        await player.press("escape", "up", "enter")
        await player.sees("(provisional)", "Won 1, lost 0", f"v {bot.name}", " +")
        await player.click("v review")
        await player.sees("Review: ")
        await player.press("escape")
        await player.pilot.double_click(player.app.screen.rows)
        await player.sees("Replay: ")
        await player.click("e export")
        await player.sees("Export this replay")
        await player.paste(file)
        await player.press("enter")
        await player.sees("Saved as")

        await player.press("escape", "escape", "escape", "up", "enter")
        await player.click("Replay a game")
        await player.paste(file + "x")
        await player.press("enter")
        await player.sees("│ !")
        await player.press("backspace", "enter")
        await player.sees("Replay: ", bot.name)


async def test_older_games_come_when_the_list_runs_out(server):
    launcher = GameLauncher(server.url, "Veteran")
    async with launcher.connect() as client:
        games = 0
        while (await client.record()).next is None:
            await (await client.create_duel(opponent="computer")).act(Resign())
            games += 1
    async with playing(launcher) as player:
        await player.click("Record and ratings")
        await player.click("Your record")
        await player.click("o older")
        await player.until(lambda: player.app.screen.rows.option_count == games)
        await player.until(lambda: "o older" not in player.screen)


async def test_a_server_is_typed_and_a_key_carries_the_player(server, tmp_path, monkeypatch):
    file = tmp_path / "my.key"
    async with playing(GameLauncher(None, "Rover")) as player:
        await player.sees("You are Rover, on this machine's own server")
        await player.click("Settings and you")
        await player.click("Change the server")
        await player.paste(f"127.0.0.1:{server.port}")
        await player.press("enter")
        await player.sees(f"You are Rover, on 127.0.0.1:{server.port}")
        await player.click("Show your key")
        await player.sees("This key is a password", "fowlplay-key-1:")
        await player.press("s")
        await player.paste(str(file))
        await player.press("enter")
        await player.sees("Saved as")
        assert os.name == "nt" or file.stat().st_mode & 0o077 == 0
        async with player.app.launcher.connect() as client:
            rover = client.player

    monkeypatch.setenv("FOWLPLAY_HOME", str(tmp_path / "elsewhere"))
    key = file.read_text()
    async with playing(GameLauncher()) as player:
        await player.click("Settings and you")
        await player.click("Use a code or key")
        await player.paste(f"{key[:60]}\n{key[60:]}")
        await player.press("enter")
        await player.sees(f"You are Rover, on 127.0.0.1:{server.port}")
        async with player.app.launcher.connect() as client:
            assert client.player == rover


async def test_the_leaderboard_opens_on_rules_that_were_played_and_stays_live(
    start, tmp_path, monkeypatch
):
    async def match(*names):
        async with connect(url, names[0]) as first, connect(url, names[1]) as second:
            duels = await asyncio.gather(
                *(each.quick_match(rules="eggs") for each in (first, second))
            )
            for duel in sorted(duels, key=lambda duel: duel.seat):
                async for _ in duel.updates():
                    if duel.my_turn:
                        break
                await duel.act(Fire())
            await duels[0].act(Resign())

    monkeypatch.setattr(ratings, "_REFRESH_SECONDS", 0.05)
    url = start(tmp_path / "data", kind=ServerProcess).url
    await match("Ann", "Bob")
    async with playing(GameLauncher(url, "Robin")) as player:
        await player.click("Record and ratings")
        await player.click("Leaderboard")
        await player.sees("Ann", "Bob")
        await match("Cyril", "Dot")
        await player.sees("Cyril", "Dot")
    assert "Cyril" in run("leaderboard", "--csv", "--server", url).stdout
    assert "Cyril" not in run("leaderboard", "--csv", "--rules", "classic", "--server", url).stdout
