from functools import partialmethod

import pytest

from fowlplay_client.app.application import FowlplayApp, show
from fowlplay_client.games import GameLauncher
from fowlplay_client.games.duel.open_duel import host_duel
from fowlplay_client.games.duel.screen import DuelScreen
from tests.client.screens.driving import playing


async def test_a_duel_is_set_up_from_the_menu_put_down_and_resumed(server):
    launcher = GameLauncher(server.url, "Robin")
    fuse = next(rules for rules in (await launcher.info()).rules if rules.name == "fuse")
    fried = next(breed for breed in fuse.breeds if breed.name == "fried")
    async with playing(launcher) as player:
        await player.press("down", "enter")
        await player.click("f free duel")
        await player.click("fried")
        await player.sees(fried.description[:40])
        await player.press("left", "enter")
        await player.sees("YOUR TURN", "(easy)", "fried")
        code = player.app.opened.room.code
        await player.press("escape")
        await player.click(f"Resume {code}")
        await player.sees("YOUR TURN", code)


async def test_a_bad_invite_gets_a_sentence_and_stays_typed(server):
    async with playing(GameLauncher(server.url, "Robin")) as player:
        await player.click("Join by invite")
        await player.paste("[/oops")
        await player.press("enter")
        await player.sees("'oops' is not a room code", "[/oops")


async def test_a_wrong_answer_gets_a_sentence_and_the_focus(server):
    async with playing(GameLauncher(server.url, "Robin")) as player:
        await player.click("Host a game")
        await player.click("Run an island alone")
        await player.press("left", "down", "down", "down", "0", "up", "enter")
        await player.sees("! Give a number from 1 to 64.")
        await player.press("backspace", "5", "enter")
        await player.sees("GATHERING", "10 11", "CAT")
        assert player.app.opened.room.state.steps == 5


async def test_a_new_name_is_kept_and_the_public_island_is_one_click_away(server):
    async with playing(GameLauncher(server.url, "Robin")) as player:
        await player.click("Settings and you")
        await player.click("Change your name")
        await player.paste("[b]Wren")
        await player.press("enter")
        await player.until(lambda: GameLauncher().player_name == "[b]Wren")
        await player.until(lambda: "save" not in player.screen)
        await player.sees("You are [b]Wren")
        await player.press("escape", "up", "up", "right")
        await player.click("Watch the public island")
        await player.sees("The public island", "Your score")
        await player.press("question_mark")
        await player.sees("How to play", "Farm animals walk")


async def test_no_color_means_none_and_the_cursor_still_shows(server, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with playing(GameLauncher(server.url, "Robin")) as player:
        await player.sees("Play the computer")
        segments = [s for strip in player.app.screen._compositor.render_strips() for s in strip]
        colours = {c for s in segments if s.style for c in (s.style.color, s.style.bgcolor) if c}
        assert all(colour.is_default for colour in colours)
        reversed_text = "".join(s.text for s in segments if s.style and s.style.reverse)
        assert "Learn to play" in reversed_text and "Play the computer" not in reversed_text
        await player.press("enter")
        await player.sees("YOUR TURN")


async def test_a_small_window_says_so_until_it_is_larger(server):
    async with playing(GameLauncher(server.url, "Robin"), size=(40, 10)) as player:
        await player.sees("too small")
        await player.pilot.resize_terminal(80, 24)
        await player.sees("Play the computer")
        assert "too small" not in player.screen


async def test_a_crash_prints_nothing_and_does_not_call_off_the_room(server, monkeypatch, capfd):
    monkeypatch.setattr(
        FowlplayApp, "run_async", partialmethod(FowlplayApp.run_async, headless=True)
    )
    monkeypatch.setattr(DuelScreen, "apply_update", lambda *_: 1 / 0)
    launcher = GameLauncher(server.url, "Robin")
    opened = await host_duel(launcher, None)
    with pytest.raises(RuntimeError, match="ZeroDivisionError"):
        await show(launcher, opened)
    assert capfd.readouterr() == ("", "")
    async with launcher.connect() as client:
        assert (await client.peek(opened.room.code)).phase == "waiting"
