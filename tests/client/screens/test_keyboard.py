"""Caps Lock, and typing that was meant for the chat."""

import asyncio

import pytest
from textual.events import Key

from fowlplay_client import Client, Draw, Invite
from fowlplay_client.games import GameLauncher
from fowlplay_client.screens import dialog
from fowlplay_client.screens.keystrokes import PAUSE_SECONDS
from tests.client.screens.driving import playing
from tests.client.screens.test_duel_screen import duel

pytestmark = pytest.mark.long


class Typist:
    """Stamps keys with its own clock. A `|` in the text is a pause."""

    def __init__(self, player):
        self._player, self._now = player, 0.0

    async def type(self, text):
        for character in text:
            self._now += 2 * PAUSE_SECONDS if character == "|" else 0.1
            if character != "|":
                key = Key("space" if character == " " else character, character)
                key.time = self._now
                self._player.app.post_message(key)
                await self._player.pilot.pause()


@pytest.mark.parametrize("text", ["no", "sorry", "very", "no |you", "Oh Henry"])
async def test_stray_typing_ends_no_duel(server, monkeypatch, text):
    monkeypatch.setattr(dialog, "PAUSE_SECONDS", 0.05)
    async with duel(server.url) as (player, rival):
        await rival.act(Draw())
        await player.sees("o accept")

        await Typist(player).type(text)

        await player.sees("n stay")
        await asyncio.sleep(0.1)
        assert isinstance(player.app.screen, dialog.Confirm)
        assert rival.state.phase == "playing"


async def test_after_stray_typing_a_y_by_itself_still_agrees(server, monkeypatch):
    monkeypatch.setattr(dialog, "PAUSE_SECONDS", 0.05)
    async with duel(server.url) as (player, rival):
        await rival.act(Draw())
        await player.sees("o accept")
        typist = Typist(player)
        await typist.type("no way")
        await player.sees("Accept the draw", "Press y by itself")

        await typist.type("|y")

        await player.sees("A draw, by agreement.")


async def test_keys_work_with_caps_lock_and_chat_keeps_what_was_typed(server):
    async with duel(server.url) as (player, rival):
        await player.press("T", *"HI", "\U0001fabf", "enter")
        await player.until(lambda: rival.chat and "Say:" not in player.screen)
        assert rival.chat[0].text == "HI\U0001fabf"
        await player.press("R", "Y")
        await player.sees("YOU LOSE")
        await player.press("Q")
        await player.until(lambda: player.app.return_code == 0)


async def test_quitting_asks_first_if_it_calls_the_game_off(server):
    launcher = GameLauncher(server.url, "Robin")
    async with playing(launcher, await launcher.create(Client.create_party, host=True)) as player:
        await player.press("q")
        await player.sees("This calls the game off.")
        await player.press("y")
        await player.until(lambda: player.app.return_code == 0)


async def test_enter_does_not_pass_the_arrows_that_came_with_it(server):
    launcher = GameLauncher(server.url, "Robin")
    opened = await launcher.create(Client.create_party, host=True)
    invite, names = Invite(None, opened.room.code), ["Keys one", "Keys two", "Keys three"]
    members = [await GameLauncher(server.url, name).join(invite) for name in names]
    async with playing(launcher, opened) as player:
        await player.click("x remove")
        await player.sees("Remove a member", *names)

        for key in "down", "down", "enter":
            player.app.post_message(Key(key, None))

        await player.until(lambda: len(opened.removable) == 2)
        assert opened.removable == names[:2]
    for member in members:
        await member.close()
