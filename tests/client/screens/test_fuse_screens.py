"""Fuse rules on the board, and the choices and explanations around a player's first duels."""

import pytest
from msgspec.structs import replace

from fowlplay_client import Resign, connect
from fowlplay_client.games import GameLauncher
from fowlplay_client.games.duel.open_duel import play_computer
from fowlplay_client.games.duel.panel import card, notice_text
from fowlplay_client.games.duel.picture import DuelPicture
from fowlplay_client.games.duel.text import describe_duel
from fowlplay_client.session.profile import read_profile
from fowlplay_protocol.duel import PlayOut
from fowlplay_protocol.events import Burned, Fired, Hit
from tests.client.screens.driving import playing
from tests.client.screens.test_animations import frames
from tests.client.screens.test_pictures import DUEL, HEN, RIVAL, drawn

pytestmark = pytest.mark.long

MINE, ITS = ((0, 0),), ((1, 3), (0, 3))
SHOOTER = replace(HEN, col=1, aim=[(0, 2), (0, 3)], fuse=MINE, on_target=True)
TARGET = replace(RIVAL, facing="down", aim=[(3, 3)], fuse=ITS)
FUSES = replace(DUEL, rules="fuse", chickens=[SHOOTER, TARGET], eggs=(*MINE, *ITS, (3, 0)))


def test_without_colour_each_fuse_has_its_own_shape_and_a_shot_that_would_land_is_marked():
    lines = drawn(DuelPicture(FUSES, viewer=0), 23, 9)
    assert lines[2].startswith("    (1)─") and lines[1].endswith("+HIT+")
    assert [line[19:] for line in lines[2:5]] == ["[2]", " ║", "[2]"]
    assert "(_)" in lines[8] and "!HIT!" not in "".join(lines)
    assert ["CAN HIT" in card(FUSES, seat, 0, 22).plain for seat in (0, 1)] == [True, False]


def test_an_egg_in_both_fuses_is_marked_so_on_the_screen_and_in_plain_mode():
    state = replace(FUSES, chickens=[replace(SHOOTER, fuse=MINE + ITS), TARGET])
    assert drawn(DuelPicture(state), 15, 5)[2].endswith("{&}")
    lines = describe_duel(state, 0).split("\n")
    assert lines[1].split() == ["0", "a", "A>", "*", "&*"]
    assert "can hit" in lines[5] and "can hit" not in lines[6]
    assert lines[7:] == ["A's fuse (a): 0,0", "The fuse of both (&): 1,3 0,3", "Eggs (o): 3,0"]


def test_an_egg_at_which_both_shots_would_land_has_both_marks():
    both = [replace(SHOOTER, fuse=ITS), replace(TARGET, aim=[(0, 3)])]
    assert "+HIT!" in drawn(DuelPicture(replace(FUSES, chickens=both)), 23, 9)[1]


def test_a_flame_runs_along_the_fuse_before_the_hit():
    events = Fired(0, SHOOTER.aim, True), Burned(1, (0, 3), [(0, 3), (1, 3)]), Hit(1, 1, 0, 9)
    after = replace(
        FUSES, ply=1, eggs=(*MINE, (3, 0)), chickens=[SHOOTER, replace(TARGET, fuse=())]
    )
    shown = frames(DuelPicture(FUSES), DuelPicture(after, None, events))
    eggs = [frame.count("[2]") for frame in shown]
    assert eggs == sorted(eggs, reverse=True) and set(eggs) == {0, 1, 2}
    assert "\\*/" in shown[eggs.index(1)] and "POW" not in "".join(shown[: eggs.index(0)])
    assert all("(1)" in frame for frame in shown)


async def test_the_menu_recommends_fuse_shows_its_numbers_and_remembers_another_choice(server):
    async with playing(GameLauncher(server.url, "Robin")) as player:
        await player.click("Play the computer")
        await player.click("f free duel")
        await player.sees("burns (recommended)", "  5       1      6", "weathercock")
        await player.click("classic")
        await player.sees(" 10       1      2")
        await player.press("enter")
        await player.sees("YOUR TURN", "Classic rules")
        assert read_profile().rules == "classic"
        await player.press("escape")
        await player.sees("Resume")
        await player.click("Play the computer")
        await player.click("f free duel")
        await player.sees(" 10       1      2")
        assert "recommended" not in player.screen


async def test_only_the_first_duel_under_a_rule_set_is_introduced(server):
    firsts = []
    for rules in "fuse", "eggs", "fuse":
        opened = await play_computer(GameLauncher(server.url, "Robin"), "plain", rules=rules)
        firsts.append(opened.is_first_of_its_rules)
        await opened.close()
    assert firsts == [True, True, False]


async def test_a_friend_picks_a_breed_before_the_start_looks_up_the_rivals_and_changes(server):
    async with connect(server.url, "Host") as client:
        room = await client.create_duel("rubber", rules="fuse")
        async with playing(GameLauncher(server.url, "Robin")) as player:
            await player.click("Join by invite")
            await player.paste(room.code)
            await player.press("enter")
            await player.sees("the duel has fuse rules", "  5       1      6")
            assert room.state.phase == "waiting"
            await player.press("down", "enter")
            await player.sees("fried", "to move")
            await player.press("question_mark")
            await player.sees("is rubber (HP", "guarded: ")
            await player.press("escape")
            await room.act(Resign())
            await player.click("b breed")
            await player.sees("weathercock")
            await player.press("up", "enter")
            await player.sees("WAITING")
            second = await client.rematch(room.code, "spring")
            assert [chicken.breed for chicken in second.state.chickens] == ["plain", "spring"]


def test_both_players_are_told_of_a_certain_winner():
    state = replace(DUEL, certain_winner=0)
    assert [notice_text(state, seat, "", "").plain for seat in (0, 1)] == [
        "Walled off: you are certain to win.",
        "Walled off: Hen is certain to win.",
    ]


async def test_one_key_has_a_decided_duel_played_out(server):
    launcher, sent = GameLauncher(server.url, "Robin"), []
    opened = await play_computer(launcher, "plain", rules="eggs")
    async with playing(launcher, opened) as player:
        player.app.screen.send = sent.append
        await player.press("f")
        offers = ("play_out",), ("play_out",), ()
        opened.room.state = replace(opened.room.state, certain_winner=1, offers=offers)
        await player.sees("Walled off", "f finish for me")
        await player.press("f")
        assert sent == [PlayOut()]
