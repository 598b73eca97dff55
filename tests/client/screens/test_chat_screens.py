from rich.cells import cell_len
from textual import events
from textual.events import Key

from fowlplay_client import Invite, Remove, Resign, connect
from fowlplay_client.games import GameLauncher
from fowlplay_client.games.duel.open_duel import host_duel
from tests.client.screens.driving import HOSTILE_NAMES, playing
from tests.support.joined_text import FARMER, SCOTLAND, SRI


def burst(player, *keys):
    """Sends keys that all arrive before the first is handled, as on a slow link."""
    for key in keys:
        player.app.post_message(Key(key, key if len(key) == 1 else None))


async def test_typing_plays_no_move_and_a_refusal_keeps_the_line(server):
    launcher = GameLauncher(server.url, "Talker")
    opened = await host_duel(launcher, "plain")
    async with connect(server.url, "Listener") as client:
        rival = await client.join(opened.room.code)
        async with playing(launcher, opened) as player:
            await player.sees("YOUR TURN", "t chat")
            board = [line[:50] for line in player.lines[1:-2]]
            burst(player, *"tqdsx", "left", "down", "backspace", "r")
            await player.sees("Say: qdrx", "5:00")
            assert [line[:50] for line in player.lines[1:-2]] == board
            await player.click("enter send")
            await player.sees(f"{opened.client.name}: qdrx", "t chat")
            assert [line.text for line in rival.chat] == ["qdrx"] and rival.state.ply == 0

            await player.press("t")
            await player.paste("long " * 100)
            await player.press("enter")
            await player.until(lambda: "! " in player.lines[-2])
            assert "long long" in player.lines[-1]
            await player.press("escape", "d")
            await player.sees("moves to 0,2")


async def test_lines_stay_text_are_counted_when_out_of_sight_and_can_be_muted(server):
    launcher = GameLauncher(server.url, "Muter")
    opened = await host_duel(launcher, "plain")
    async with connect(server.url, "[/u]Pest") as pest:
        rival = await pest.join(opened.room.code)
        for text in "said early", "and " * 30, HOSTILE_NAMES[1], "[/鶏":
            await rival.say(text)
        async with playing(launcher, opened) as player:
            await player.sees("[/u]Pest: [/", "[@click=app.quit]x", "Chat: 2 unread", "t chat (2)")
            assert {cell_len(line) for line in player.lines} == {80}
            await player.click("Pest: [/")
            await player.press("pageup", "pageup")
            await player.sees("said early")
            await player.press("tab")
            await player.until(lambda: "mute or unmute" in player.screen)
            await player.until(lambda: "Asking" not in player.screen)
            burst(player, "enter")
            await player.sees("You no longer hear [/u]Pest.")
            await player.press("escape")
            await player.sees("Nothing said yet.")
            assert [muted.player for muted in (await opened.client.record()).muted] == [pest.player]

            player.app.leave()
            await player.sees("Resume")
            await player.click("Settings and you")
            await player.click("Muted players")
            await player.sees("[/u]Pest")
            await player.click("enter mute or unmute")
            await player.sees("You now hear")
    async with launcher.connect() as client:
        assert (await client.record()).muted == []


async def test_a_spectator_is_told_who_hears_and_can_replay_at_the_end(server):
    async with connect(server.url, "One") as one, connect(server.url, "Two") as two:
        room = await one.create_duel()
        await two.join(room.code)
        launcher = GameLauncher(server.url, "Heckler")
        async with playing(launcher, await launcher.watch(Invite(None, room.code))) as fan:
            await fan.click("t chat")
            await fan.sees("The players will not see your lines until the game is over.")
            burst(fan, *"boo", "enter")
            await fan.sees("(watching) Heckler: boo")
            await room.act(Resign())
            await fan.click("p replay")
            await fan.sees(f"Replay: {one.name} v {two.name}")


async def test_joined_text_is_typed_and_shown_whole(server):
    launcher = GameLauncher(server.url, f"Hen {FARMER}")
    opened = await host_duel(launcher, "plain")
    async with connect(server.url, "Reader") as client:
        rival = await client.join(opened.room.code)
        async with playing(launcher, opened) as player:
            await player.sees("t chat")
            await player.press("t")
            for character in (line := f"{FARMER} {SCOTLAND} {SRI}"):
                player.app.post_message(events.Key(character, character))
            await player.sees(f"Say: {line}")
            await player.press("enter")
            await player.sees(f"Hen {FARMER}: {line}")
            assert [each.text for each in rival.chat] == [line]


async def test_a_removed_player_leaves_a_chat_that_is_open(server):
    async with connect(server.url, "Teacher") as host, connect(server.url, "Lout") as lout:
        party = await host.create_party()
        await (await lout.join(party.code)).say("bad words")
        launcher = GameLauncher(server.url, "Reader")
        opened = await launcher.watch(Invite(None, party.code))
        async with playing(launcher, opened) as player:
            await player.sees("bad words")
            await party.act(Remove(lout.name))
            await player.until(lambda: "Lout" not in "".join(player.lines))
            assert "bad words" not in "".join(player.lines)
