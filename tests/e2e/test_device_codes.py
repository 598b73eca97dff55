"""Device codes from one terminal to another."""

import re

import pytest

from fowlplay_client import Invite, Move, connect
from fowlplay_client.games import GameLauncher
from fowlplay_client.games.duel.open_duel import host_duel
from fowlplay_client.session.qr import qr_lines
from tests.client.screens.driving import playing
from tests.faults.rig import JOIN_LINE, Rig, play

pytestmark = pytest.mark.long

LINK = r"http\S+#/code/[\w-]{11}"


@pytest.fixture
async def rig(tmp_path):
    async with Rig(tmp_path) as rig:
        yield rig


async def test_a_code_carries_a_name_to_another_terminal(rig):
    server = await rig.server()
    first = await rig.terminal("identity", "code", "--server", server.url, "--name", "Ann")
    link = (await first.sees(LINK))[0]

    second = await rig.terminal("identity", "import")
    second.type(link)

    await second.sees(f"You are now Ann on {server.url}")


async def test_a_host_brings_a_friend_back_to_their_seat_and_to_nothing_else(rig):
    server = await rig.server()
    ann = await rig.terminal("host", "--server", server.url, "--name", "Ann")
    code = Invite.parse((await ann.sees(JOIN_LINE))[1]).code
    async with connect(server.url, "Bob") as lost:
        await lost.join(code)
    await ann.sees("Your turn")
    ann.type("code Bob")
    link = (await ann.sees(LINK))[0]

    launcher = GameLauncher(server.url, "Bob")
    await launcher.import_identity(link)
    opened = await launcher.join(Invite(server.url, code))

    ann.type("move")
    await play(opened.room, Move())
    assert (opened.client.player, opened.client.only_room) == (lost.player, code)
    await opened.close()
    async with launcher.connect() as client:
        assert client.player != lost.player


async def test_the_screens_show_a_code_for_the_player_and_for_a_seat(rig):
    async def used(player):
        await player.sees("other device, open")
        code = re.search(r" (\w{5}-\w{5})\.", player.screen)[1]
        await player.sees(*qr_lines(f"http{server.url[2:]}/#/code/{code}"))
        print(player.screen)
        return await rig.enter_async_context(connect(server.url, "", code=code))

    server = await rig.server()
    launcher = GameLauncher(server.url, "Ann")
    async with playing(launcher) as player:
        await player.click("Settings and you")
        await player.click("Show a code")
        assert (await used(player)).name == "Ann"

    opened = await host_duel(launcher, "plain")
    await (await rig.client(server, "Bob")).join(opened.room.code)
    async with playing(launcher, opened) as player:
        await player.sees("Bob")
        await player.press("z")
        await player.paste("Bob")
        await player.press("enter")
        assert (await used(player)).only_room == opened.room.code
