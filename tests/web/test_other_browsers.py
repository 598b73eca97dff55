"""A duel in Firefox and in WebKit. All the other tests here use Chromium."""

import shutil

import pytest

from fowlplay_client import Move, Resign
from tests.faults.rig import Rig, play, until
from tests.web.other_browsers import Firefox, WebKit


@pytest.mark.long
@pytest.mark.parametrize("kind", [Firefox, WebKit])
async def test_a_friend_joins_plays_reloads_and_wins(kind, request, tmp_path):
    if not shutil.which(kind.program):
        stop = pytest.fail if request.config.getoption("--require-engines") else pytest.skip
        stop(f"{kind.program} is not installed")
    (home := tmp_path / "browser").mkdir()
    async with Rig(tmp_path) as rig, kind().running(home) as browser:
        server = await rig.server()
        bob = await (await rig.client(server, "Bob")).create_duel("plain", seat=1)
        page = f"http://127.0.0.1:{server.process.port}/"
        await browser.goto(f"{page}#{bob.code}")
        await browser.click("input[autocomplete=nickname]")
        await browser.type("Ann")
        await browser.click("form > .primary")

        for control in "ahead", "fire", "ahead":
            await browser.click(f".pad .{control}:not([aria-disabled=true])")
            await until(lambda: bob.my_turn)
            await play(bob, Move())
            await browser.goto(f"{page}?{bob.seq}#{bob.code}")  # which loads it afresh
        ann = bob.state.chickens[0]
        assert (ann.name, ann.row, ann.col, bob.state.ply) == ("Ann", 0, 4, 6)
        await bob.act(Resign())
        await browser.sees("You win")

        await browser.goto(f"{page}#/help")
        await browser.sees("Help")
