from contextlib import asynccontextmanager

import pytest
from rich.cells import cell_len
from textual.events import Key

from fowlplay_client import Draw, Fire, Invite, Move, Turn, connect
from fowlplay_client.games import GameLauncher
from fowlplay_client.games.duel.open_duel import host_duel, play_computer
from tests.client.screens.driving import HOSTILE_NAMES, playing
from tests.support.processes import ServerProcess


@asynccontextmanager
async def duel(url, rival_name="Rival"):
    """Opens a duel in which the screen has the first seat, and the test the second."""
    launcher = GameLauncher(url, "Robin")
    opened = await host_duel(launcher, "plain")
    async with connect(url, rival_name) as client:
        rival = await client.join(opened.room.code)
        async with playing(launcher, opened) as player:
            await player.sees("YOUR TURN")
            yield player, rival


async def test_keys_move_turn_and_fire_and_a_refusal_gives_its_reason(server):
    async with duel(server.url) as (player, rival):
        for key, told in ("right", "moves to 0,2"), ("j", "turns down"), ("space", "and misses"):
            await player.press(key)
            await player.sees(told, "to move")
            await player.until(lambda: rival.my_turn)
            await rival.act(Fire())
            await player.sees("YOUR TURN")
        await player.press("e")
        await player.until(lambda: "! " in player.lines[-2] and "special" in player.lines[-2])
        assert rival.state.ply == 6


async def test_a_key_is_never_played_for_a_later_turn(server):
    async with duel(server.url) as (player, rival):
        await player.press("d")
        await player.sees("to move")
        await player.press("d")
        await player.sees("It is not your turn.")
        held_up = Key("d", "d")
        await rival.act(Move())
        await player.sees("YOUR TURN")
        player.app.post_message(held_up)
        await player.press("s")
        await player.until(lambda: rival.state.ply == 3)
        mine = rival.state.chickens[0]
        assert (mine.col, mine.facing) == (2, "down")


async def test_a_draw_is_offered_and_accepted_by_mouse(server):
    async with duel(server.url) as (player, rival):
        await rival.act(Draw())
        await player.click("o accept")
        await player.sees("Accept the draw")
        await player.click("y accept")
        await player.sees("NO WINNER", "A draw, by agreement.")


async def test_a_rival_who_goes_is_away_with_a_countdown_and_watchers_are_counted(server):
    async with duel(server.url) as (player, rival), connect(server.url, "Fan") as fan:
        await fan.watch(rival.code)
        await rival.leave()
        await player.sees("away 0:5", "1 watching", " 4:5")


async def test_resigning_asks_first_and_the_computer_plays_again(server):
    launcher = GameLauncher(server.url, "Robin")
    first = await play_computer(launcher, "fried", level="easy")
    async with playing(launcher, first) as player:
        await player.press("r", "n")
        assert first.room.state.phase == "playing"
        await player.press("r", "y")
        await player.sees("YOU LOSE", "resigned", "1►", "2◄")
        await player.press("enter")
        await player.sees("YOUR TURN", "(easy)", "fried", "1 win")
        assert player.app.last_room.room.code != first.room.code


async def test_the_host_sees_the_join_line_alone_on_a_line_and_copies_it(server):
    launcher = GameLauncher(server.url, "Robin")
    opened = await host_duel(launcher, None)
    async with playing(launcher, opened) as player:
        await player.sees("WAITING", "leaves out the ./", opened.remarks[0])
        assert opened.join_lines[0] in [line.strip() for line in player.lines]
        await player.press("c")
        assert player.app.clipboard == opened.join_lines[0]


async def test_a_watcher_has_no_controls_and_names_stay_text(server):
    async with (
        connect(server.url, HOSTILE_NAMES[1]) as one,
        connect(server.url, "[/" + "鶏" * 22) as two,
    ):
        room = await one.create_duel()
        await two.join(room.code)
        launcher = GameLauncher(server.url, "Fan")
        async with playing(launcher, await launcher.watch(Invite(None, room.code))) as watcher:
            await watcher.press("space", "r")
            await room.act(Turn("down"))
            await watcher.sees(f"{one.name} turns", "down.", f"{two.name} to move")
            assert "to move" in watcher.lines[-2]  # a second line would halve the board
            assert "fire" not in watcher.screen and "resign" not in watcher.screen
            assert {cell_len(line) for line in watcher.lines} == {80}


@pytest.mark.parametrize("key", ["q", "ctrl+c"])
async def test_a_dead_link_is_shown_and_quitting_still_works(start, tmp_path, key):
    doomed = start(tmp_path / "data", kind=ServerProcess)
    async with duel(doomed.url) as (player, _):
        doomed.kill()
        await player.sees("RECONNECTING")
        await player.press("space", key)
        await player.until(lambda: player.app.return_code == 0)
