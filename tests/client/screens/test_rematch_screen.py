import asyncio

import pytest

from fowlplay_client import Draw, Invite, Resign, connect
from fowlplay_client.games import GameLauncher
from fowlplay_client.games.duel.open_duel import host_duel, quick_match
from tests.client.screens.driving import playing

pytestmark = pytest.mark.long


async def test_an_offer_is_seen_withdrawn_made_and_taken_with_the_score(server):
    launcher = GameLauncher(server.url, "Robin")
    opened = await host_duel(launcher, "rocket")
    async with connect(server.url, "Rival") as client, playing(launcher, opened) as player:
        first = await client.join(opened.room.code)
        await first.act(Draw())
        await player.sees("e charge  o accept  t chat  esc menu  ? help  q quit")  # at 80 columns
        await first.act(Resign())
        offer = await client.rematch(first.code)
        await player.sees(f"{client.name} offers", "enter accept")
        await offer.leave()
        await player.sees("was withdrawn", "enter rematch")

        await player.press("enter", "enter")
        await player.sees("WAITING", f"Waiting for {client.name}")
        assert "fowlplay join" not in player.screen and "copy" not in player.screen
        await first.leave()
        await player.sees("has left")
        second = await client.rematch(first.code)
        await player.sees("1 win", "0 wins", f"{client.name} to move")
        await second.act(Resign())
        await player.sees("You lead 2-0")


async def test_a_watcher_is_taken_along_when_the_rematch_starts(server):
    async with connect(server.url, "Ada") as one, connect(server.url, "Bob") as two:
        first = await one.create_duel()
        await two.join(first.code)
        launcher = GameLauncher(server.url, "Fan")
        async with playing(launcher, await launcher.watch(Invite(None, first.code))) as watcher:
            await first.act(Resign())
            second = await one.rematch(first.code)
            await watcher.sees(f"{one.name} offers", first.code)
            await two.rematch(first.code)
            await watcher.sees(second.code, "1 win")


async def test_a_rated_duel_ends_with_the_new_rating_and_a_rival_who_goes_is_said_to(server):
    launcher = GameLauncher(server.url, "Robin")
    async with connect(server.url, "Rival") as client:
        opened, rival = await asyncio.gather(quick_match(launcher, None), client.quick_match())
        async with playing(launcher, opened) as player:
            await player.sees("Rated duel", "turn 1")
            for _ in range(2):
                await player.until(lambda: rival.seq == opened.room.seq)
                mover = rival if rival.my_turn else opened.room
                await mover.act(mover.state.legal[0])
            await rival.act(Resign())
            await player.sees("YOU WIN", "Rating ", "(+")
            await rival.leave()
            await player.sees("has left")


async def test_an_offer_whose_maker_has_gone_is_said_to_have_lapsed(server):
    launcher = GameLauncher(server.url, "Robin")
    opened = await host_duel(launcher, None)
    async with connect(server.url, "Rival") as client, playing(launcher, opened) as player:
        first = await client.join(opened.room.code)
        await first.act(Resign())
        offer = await client.rematch(first.code)
        await player.sees("enter accept")
        await first.leave()
        await offer.leave()
        await player.sees("has left", "lapsed", "enter rematch")
