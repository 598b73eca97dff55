"""A seat belongs to the player: the menu, the help and a lost link cost nothing unshown."""

import asyncio

import pytest
from textual.events import Key

from fowlplay_client import Invite, Move, Resign, Start, connect
from fowlplay_client.games import GameLauncher
from fowlplay_client.games.duel import text
from fowlplay_client.games.duel.open_duel import guided_duel, host_duel, quick_match
from fowlplay_client.games.duel.quick_match import QueueDialog
from fowlplay_client.games.tournament.open_tournament import host_tournament
from fowlplay_client.session import own_games
from fowlplay_client.session.profile import edit_profile
from tests.client.screens.driving import playing
from tests.client.screens.test_duel_screen import duel
from tests.support.processes import ServerProcess

pytestmark = pytest.mark.long


@pytest.fixture(autouse=True)
def quick_polls(monkeypatch):
    monkeypatch.setattr(own_games, "POLL_SECONDS", 0.05)


def listen(player):
    """Returns a list that gets the app's notices, and a "bell" for each ring."""
    heard = []
    player.app.notify = lambda words, **_: heard.append(words)
    player.app.bell = lambda: heard.append("bell")
    return heard


@pytest.mark.parametrize("bell", [True, False])
async def test_a_host_in_the_menu_keeps_the_room_and_is_told_of_the_start(server, bell):
    with edit_profile() as profile:
        profile.bell = bell
    launcher = GameLauncher(server.url, "Robin")
    opened = await host_duel(launcher, None)
    async with connect(server.url, "Rival") as client, playing(launcher, opened) as player:
        heard = listen(player)
        await player.press("escape")
        await player.sees(f"Resume {opened.room.code}", "waiting for a rival")
        await player.until(lambda: opened.room.hidden)

        rival = await client.join(opened.room.code)

        await player.sees("YOUR TURN", f"v {client.name}")
        await player.until(lambda: heard)
        assert heard == [f"Your turn: v {client.name}, classic.", *["bell"] * bell]
        assert not rival.presence.away
        await player.press("enter")
        await player.sees("space fire")
        await player.press("right")
        await player.until(lambda: rival.my_turn and not opened.room.hidden)


async def test_a_waiting_room_is_called_off_only_on_purpose(server):
    launcher = GameLauncher(server.url, "Robin")
    opened = await host_duel(launcher, None)
    async with playing(launcher, opened) as player:
        await player.press("escape")
        await player.click("Quit")
        await player.sees("This calls the game off.")
        await player.press("n")
        await player.click("Resume")
        await player.click("k call off")
        await player.click("y leave")
        await player.until(lambda: opened.room.state.phase == "over")


async def test_a_turn_that_comes_under_the_help_is_announced(server):
    async with duel(server.url) as (player, rival):
        heard = listen(player)
        await player.press("right", "question_mark")
        await player.until(lambda: [e.game.my_turn for e in player.app.own_games.listed] == [False])
        await rival.act(Move())
        await player.until(lambda: "bell" in heard)
        assert heard[0].startswith("Your turn")


async def test_offers_of_a_rematch_stand_in_the_menu_both_ways(server):
    launcher = GameLauncher(server.url, "Robin")
    opened = await host_duel(launcher, None)
    async with connect(server.url, "Rival") as client, playing(launcher, opened) as player:
        first = await client.join(opened.room.code)
        await first.act(Resign())
        await player.sees("YOU WIN")
        await player.press("escape")
        offer = await client.rematch(first.code)
        await player.click("offers a rematch")
        await player.sees("enter accept")
        await offer.leave()
        await player.click("enter rematch")
        await player.sees("WAITING")
        await player.press("escape")
        await player.sees("Resume")

        assert (await client.rematch(first.code)).state.phase == "playing"


async def test_a_slow_duel_shows_its_time_and_its_link_and_is_listed_on_another_device(
    server, monkeypatch, tmp_path
):
    launcher = GameLauncher(server.url, "Robin")
    opened = await host_duel(launcher, None, days=3)
    async with playing(launcher, opened) as player:
        await player.sees("Slow duel", "The invitation waits")
        await player.press("q")
        await player.until(lambda: player.app.return_code == 0)
    key = await launcher.export_identity()
    monkeypatch.setenv("FOWLPLAY_HOME", str(tmp_path / "phone"))
    await GameLauncher().import_identity(key)

    async with connect(server.url, "Rival") as client, playing(GameLauncher()) as player:
        await client.join(opened.room.code)
        await player.click("YOUR TURN")
        await player.sees("space fire", "2d 23h")
        await player.press("right")
        await player.sees(f"Your move! {opened.link}")
        await player.press("c")
        assert player.app.clipboard == f"Your move! {opened.link}"


async def test_the_win_can_be_claimed_from_a_friend_who_stays_away(start, tmp_path):
    server = start(tmp_path / "data", "--away-seconds", "2", kind=ServerProcess)
    async with duel(server.url) as (player, rival):
        await player.press("right")
        await player.until(lambda: rival.my_turn)
        await rival.unwatch()
        await player.sees("is away. You can")
        await player.click("c claim")
        await player.click("y claim")
        await player.sees("YOU WIN", "did not come back")


async def test_the_limit_on_an_untimed_turn_is_shown_only_when_near(server, monkeypatch):
    launcher = GameLauncher(server.url, "Robin")
    opened = await host_duel(launcher, None, clock=None)
    async with connect(server.url, "Rival") as client, playing(launcher, opened) as player:
        await client.join(opened.room.code)
        await player.sees("YOUR TURN")
        assert "Move within" not in player.screen
        monkeypatch.setattr(text, "_NEAR_MS", 3_599_000)
        await player.sees("Move within 59:5")


async def test_a_player_cut_off_from_a_rated_duel_sees_their_own_time_run(start, tmp_path):
    server = start(tmp_path / "data", kind=ServerProcess)
    launcher = GameLauncher(server.url, "Robin")
    async with connect(server.url, "Rival") as client:
        opened, _ = await asyncio.gather(quick_match(launcher, None), client.quick_match())
        async with playing(launcher, opened) as player:
            await player.sees("Rated duel")
            server.kill()
            await player.sees("may be running", "You lose unless", "0:5")
            before = opened.room.clock_ms(0)
            await player.until(lambda: opened.room.clock_ms(0) < before)


async def tournament(server):
    host = await host_tournament(GameLauncher(server.url, "Teacher"), host_plays=True)
    launcher = GameLauncher(server.url, "Robin")
    return host, launcher, await launcher.join(Invite(None, host.room.code))


async def test_a_line_being_typed_goes_on_when_the_tournament_opens_a_duel(server):
    host, launcher, me = await tournament(server)
    async with playing(launcher, me) as player:
        await player.sees("t chat")
        await player.press("t", *"good")
        await host.room.act(Start())
        typed = "good"
        while "Round 1: Fuse" not in player.screen or len(typed) < 12:
            player.app.post_message(Key("d", "d"))
            typed += "d"
            await asyncio.sleep(0.02)
        await player.press("enter")
        await player.until(lambda: host.room.chat)
        assert (host.room.chat[0].text, me.duel.room.state.ply) == (typed, 0)
    await host.close()


async def test_an_entrant_is_fetched_from_the_menu_and_can_step_out_of_their_duel(server):
    host, launcher, me = await tournament(server)
    async with playing(launcher, me) as player:
        await player.press("escape")
        await player.sees("Resume")
        await host.room.act(Start())
        await player.sees("Round 1: Fuse", "space fire")
        await player.press("escape")
        await player.sees("Resume")
        assert me.duel.room.connected
        await player.click(f"Resume {me.duel.room.code}")
        await player.sees("Round 1: Fuse", "space fire")
        assert not me.entrant.sits_out
    await host.close()


async def test_an_invite_to_a_kept_room_leads_back_to_the_same_seat(server):
    host, launcher, me = await tournament(server)
    async with playing(launcher, me) as player:
        await player.press("escape")
        await player.sees("Resume")
        await player.click("Join by invite")
        await player.paste(host.room.code)
        await player.press("enter")
        await player.until(lambda: player.app.opened is me)
        await player.sees("2 entered")
    await host.close()


@pytest.mark.parametrize("key", ["\u0432", "\u0412", "δ", "ㅇ", "\uff44"])
async def test_the_key_in_the_place_of_d_moves_on_any_layout(server, key):
    async with duel(server.url) as (player, rival):
        await player.press(key)
        await player.sees("moves to 0,2")
        await player.press("t", key, "enter")
        await player.until(lambda: rival.chat)
        assert rival.chat[0].text == key


async def test_the_guide_goes_on_when_its_duel_is_resumed(server):
    launcher = GameLauncher(server.url, "Robin")
    await (await guided_duel(launcher)).close()
    async with playing(launcher) as player:
        await player.click("Resume")
        await player.sees("Hits: 0 of 3", "You are chicken 1")


async def test_a_seeker_is_offered_one_who_waits_under_other_rules(server):
    async with connect(server.url, "Rival") as client:
        offers = []
        seeking = asyncio.create_task(client.quick_match(None, "eggs", offers.append))
        async with playing(GameLauncher(server.url, "Robin"), first=QueueDialog(None, "fuse")) as p:
            await p.sees("Somebody is waiting under egg rules.")
            await p.click("o play them")
            await p.sees("Rated egg duel")
            await (await seeking).act(Resign())
    assert ["fuse"] in offers
