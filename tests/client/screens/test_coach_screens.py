"""Eggs, hints and reviews on the screens."""

import pytest

from fowlplay_client import Fire
from fowlplay_client.games import GameLauncher
from fowlplay_client.games.duel.open_duel import play_computer
from tests.client.screens.driving import playing

pytestmark = pytest.mark.long


async def test_egg_rules_are_chosen_from_the_menu_and_idling_is_warned_of(server):
    async with playing(GameLauncher(server.url, "Robin")) as player:
        await player.click("Play the computer")
        await player.click("f free duel")
        await player.sees("Rules", "weathercock")
        await player.click("eggs  ")
        await player.press("enter")
        await player.sees("Egg duel", "YOUR TURN")
        corner = player.lines[2][3:8], player.lines[3][3:8]

        await player.press("right")
        await player.sees("turn 3")
        await player.until(lambda: player.lines[2][3:8] == player.lines[2][8:13] != corner[0])
        assert player.lines[2][3:8].strip()  # two eggs

        await player.press("space")
        await player.sees("turn 5", "idle!", "Move or land a hit")
        await player.press("i")
        await player.sees("Hint: ")


async def test_a_lost_duel_is_reviewed_on_a_board_that_steps_and_jumps(server):
    launcher = GameLauncher(server.url, "Robin")
    opened = await play_computer(launcher, "plain", rules="eggs", level="easy")
    async for _ in opened.room.updates():
        if opened.room.my_turn:
            await opened.room.act(Fire())
    last = opened.room.state.ply

    async with playing(launcher, opened) as player:
        await player.press("v")
        await player.sees("Review: Robin", f"0 of {last}", "The coach marked")
        await player.press("n")
        await player.sees('"fire"', "Better: move.")
        await player.press("end", "left")
        await player.sees(f"{last - 1} of {last}")
        await player.press("g", "3", "enter")
        await player.sees(f" 3 of {last}")
        await player.press("space")
        await player.sees(f" 4 of {last}")
        await player.press("escape")
        await player.sees("YOU LOSE")
