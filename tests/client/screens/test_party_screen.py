import asyncio

import pytest
from msgspec import structs

from fowlplay_client import Client, Invite, PartyState, PlaceCats, PlanRoute, Remove
from fowlplay_client.games import GameLauncher
from fowlplay_client.games.party.picture import PartyPicture
from fowlplay_client.games.party.plan import CatsPlan, RoutePlan, plan_for
from fowlplay_protocol.island import AnimalState
from tests.client.screens.driving import playing

STATE = PartyState(
    phase="playing",
    stage="planning",
    round=2,
    keeper=1,
    size=9,
    cats=[],
    bridge=(4, 8),
    step=0,
    steps=8,
    animals=[AnimalState(name="Annabel", row=2, col=4, fate=None, seat=0)],
)


async def click_square(player, row, col):
    """Clicks a square, which it finds by the numbers along the board's edges."""
    y, top = next((y, line) for y, line in enumerate(player.lines) if "0   1   2" in line)
    await player.pilot.click(offset=(top.index(str(col)), y + 1 + 2 * row))


async def test_a_host_plays_both_roles_by_keys_and_clicks_and_removes_a_member(server):
    launcher = GameLauncher(server.url, "Robin")
    opened = await launcher.create(Client.create_party, host=True, fill_to=2, rounds=2, tick_ms=0)
    invite = Invite(None, opened.room.code)
    rival = await GameLauncher(server.url, "[/b]party").join(invite)
    pest = await GameLauncher(server.url, "Party pest").join(invite)
    async with playing(launcher, opened) as player:
        await player.click("x remove")
        await player.sees("Remove a member")
        await player.press("down", "enter")
        await player.until(lambda: "Party pest " not in player.screen)
        await player.click("s start")
        await player.sees("YOU", "[/b]party hides two cats", "choosing")
        await player.press("enter")
        await player.sees("Reach the bridge first")
        await player.press("left", "backspace", "r")
        await player.sees("Route → · ·")
        await click_square(player, 4, 8)
        await player.sees("Press enter")
        await player.press("enter")
        await player.sees("Waiting for [/b]party")
        await rival.room.act(PlaceCats(1, ((0, 0), (8, 0))))

        await player.sees("KEEPER", "round 2 of 2")
        await click_square(player, 4, 7)
        await player.sees("cannot hide on the bridge or next to it")
        await click_square(player, 0, 1)
        await player.press("down", "space", "enter")
        await player.sees("Cats 0,1 and 1,1", "Waiting for")
        await rival.room.act(PlanRoute(2, "UD" * 4))
        await player.sees("YOU WIN", "wins with 100 points")
        assert opened.room.state.cats == [(0, 1), (1, 1)]
    await rival.close()
    await pest.close()


async def test_a_removed_member_is_told_so(server):
    host = await GameLauncher(server.url, "Ann").create(Client.create_island, host=True)
    launcher = GameLauncher(server.url, "Robin")
    opened = await launcher.join(Invite(None, host.room.code))
    async with playing(launcher, opened) as player:
        await host.room.act(Remove(opened.client.name))
        await player.sees("The host has removed you")
        assert opened.room.seat is None
    await host.close()


def test_a_route_is_taken_back_by_retracing_it_and_never_strays_too_far():
    plan = RoutePlan(STATE, (2, 4)).steer("U").steer("R")
    assert plan.steer("L").moves == "U"
    with pytest.raises(ValueError, match="too far"):
        plan.steer("U")
    assert plan.choice is None
    assert plan.pick(STATE.bridge).choice == PlanRoute(2, "URRRRDDD")


def test_a_plan_that_has_been_begun_can_be_finished_and_an_empty_one_cannot():
    assert RoutePlan(STATE, (2, 4), "UR").finish().choice == PlanRoute(2, "URRRRDDD")
    assert CatsPlan(STATE, (0, 0), ((4, 6),)).finish().choice == PlaceCats(2, ((4, 6), (3, 7)))
    assert RoutePlan(STATE, (2, 4)).finish().choice is None
    assert CatsPlan(STATE, (0, 0)).finish().choice is None


@pytest.mark.long
async def test_half_a_route_is_sent_when_the_timer_ends(server):
    launcher = GameLauncher(server.url, "Robin")
    opened = await launcher.create(Client.create_party, rounds=1, plan_seconds=5, tick_ms=0)
    async with playing(launcher, opened) as player:
        await player.press("s")
        await player.sees("Draw a route")
        await player.press("r")
        await asyncio.sleep(3)
        await player.until(lambda: opened.room.state.phase == "over")
        assert not any(score.idle for score in opened.room.state.scores)
        assert opened.room.state.animals[0].walked.startswith("R")


def test_a_returning_player_gets_back_only_this_rounds_choice():
    assert plan_for(STATE, 0, {"round": 2, "moves": "rrrrdd"}).choice == PlanRoute(2, "RRRRDD")
    assert plan_for(STATE, 1, {"round": 2, "cats": [[0, 0], [1, 1]]}).cats == ((0, 0), (1, 1))
    assert plan_for(STATE, 0, {"round": 1, "moves": "RRRRDD"}).moves == ""
    assert plan_for(STATE, None, None) is None


@pytest.mark.parametrize("height", [11, 21, 40])
def test_the_cursor_shows_without_colour_and_keeps_the_board_straight_over_a_name(height):
    canvas = PartyPicture(STATE, CatsPlan(STATE, (2, 4)), True).draw(120, height, mono=True)
    lines = ["".join(segment.text for segment in canvas.line(y)) for y in range(height)]
    assert {len(line) for line in lines} == {canvas.width}
    assert any("┏" in line or "[x]" in line for line in lines)


def test_only_the_server_says_where_no_cat_may_go():
    assert CatsPlan(STATE, (4, 7)).pick().cats == ((4, 7),)
    with pytest.raises(ValueError, match="where an animal starts"):
        CatsPlan(structs.replace(STATE, safe=((2, 4),)), (2, 4)).pick()
