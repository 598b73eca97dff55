"""Parties in plain mode, through real client processes and a real server process."""

import pytest

from fowlplay_client import Client, Invite, PlaceCats, PlanRoute, Start
from fowlplay_client.games import GameLauncher
from fowlplay_client.session.profile import read_profile
from fowlplay_server.party.layout import routes_from


def test_one_person_plays_both_roles_through_a_pipe(server, start):
    flags = "--alone", "--rounds", 2, "--tick-ms", 0, "--name", "Solo", "--server", server.url
    solo = start("island", "party", *flags)
    solo.type("start", "cats 0,0 8,0", "route R")
    at = tuple(map(int, solo.expect(r"You start at (\d),(\d)").groups()))
    solo.expect("You are an animal")
    solo.expect("stops short")
    solo.type(f"route {routes_from(at)[0].moves.lower()}", "cats 4,7 0,0", "cats 0,0 8,0")
    solo.popen.stdin.close()

    assert solo.wait() == 0
    for told in (
        f"Walked: Solo {routes_from(at)[0].moves[0]}",
        "Round 2 of 2: Solo keeps the cats.",
        "next to the bridge",
        "The cats were at 0,0 and 8,0.",
        "3 escaped, 0 eaten. Solo gets 0 as the keeper.",
        " points",
        "Scores:\n  1. ",
    ):
        assert told in solo.stdout


async def test_a_party_from_the_plain_menu_is_in_the_lobby_and_removal_is_final(server, start):
    host = start("--server", server.url)
    host.type("party", "", "public", "2", "")
    code = host.expect(r"in room (\w+)")[1]
    launcher = GameLauncher(server.url, "Guest")
    assert code in [room.room for room in await launcher.rooms()]
    opened = await launcher.join(Invite(None, code))

    host.type("start", "mute", f"remove {opened.client.name}", "q", "q")
    async for _ in opened.room.updates():
        if opened.room.seat is None:
            break
    await opened.close()

    assert (opened.room.state.phase, opened.resume_line) == ("playing", None)
    assert opened.bookmark not in read_profile().bookmarks
    assert host.wait() == 0
    assert "Say whom: mute NAME." in host.stdout


@pytest.mark.long
async def test_a_player_is_told_when_their_timer_is_cut_short(server, start):
    launcher = GameLauncher(server.url, "Host")
    host = await launcher.create(Client.create_party, fill_to=3, tick_ms=0, plan_seconds=13)
    guest = start("join", host.room.code, "--server", server.url, "--name", "Late")
    guest.expect("Here so far")
    await host.room.act(Start())
    await host.room.act(PlanRoute(1, "R" * 8))
    async for update in host.room.updates():
        if update.state.round == 2:
            break
    await host.room.act(PlaceCats(2, ((0, 0), (8, 0))))
    guest.expect("The others are ready. .* Within 10 s")
    await host.close()
