"""The ladder, the puzzles and the way of a hit, on the screens."""

import pytest
from msgspec.structs import replace

from fowlplay_client import Resign
from fowlplay_client.games import GameLauncher
from fowlplay_client.games.duel.alone import open_puzzle, play_rung
from fowlplay_client.games.duel.coach_box import key_for
from fowlplay_client.games.duel.picture import DuelPicture
from fowlplay_client.games.duel.text import describe_duel
from fowlplay_client.session.profile import edit_profile, read_profile
from fowlplay_protocol.events import Burned, Fired, Moved
from fowlplay_server.duel.ladder import RIVALS
from tests.client.screens.driving import playing
from tests.client.screens.test_fuse_screens import FUSES, SHOOTER, TARGET
from tests.client.screens.test_pictures import drawn
from tests.support.playing_alone import duel_with_a_missed_win, play_well, puzzle_turn, solve

KEYS = {"←": "left", "↑": "up", "↓": "down", "→": "right"}


def side_panel(player):
    return " ".join(word for line in player.lines for word in line[55:-1].split())


async def press_turn(player, is_right=True):
    state = player.app.opened.room.state
    key = key_for(puzzle_turn(state, is_right), state.chickens[0])
    await player.press(KEYS.get(key, key))


async def test_play_the_computer_leads_to_the_ladder_where_a_hint_asks_first(server):
    with edit_profile() as profile:
        profile.introduced.append("fuse")
    async with playing(GameLauncher(server.url, "Robin")) as player:
        await player.click("Play the computer")
        await player.sees(*(rival.name for rival in RIVALS), RIVALS[0].line[:40])
        await player.press("up", "enter")
        await player.sees(f"Rung 2: {RIVALS[1].name}", "YOUR TURN", "? explains breeds")

        await player.press("i")
        await player.sees("A hint costs the star")
        assert not player.app.opened.room.state.hinted
        await player.click("y hint")
        await player.sees("Hint: ")
        assert player.app.opened.room.state.hinted


@pytest.mark.long
@pytest.mark.parametrize(
    ("hinted", "earned", "stars"), [(False, "with a star!", ", 1 star"), (True, "hints cost", "  ")]
)
async def test_a_win_offers_the_next_rival_and_shows_in_the_menu(server, hinted, earned, stars):
    opened = await play_rung(launcher := GameLauncher(server.url, "Robin"))
    if hinted:
        await opened.room.hint()
    await play_well(opened.room)

    async with playing(launcher, opened) as player:
        await player.sees("YOU WIN", f"on to {RIVALS[1].name}")
        await player.until(lambda: earned in side_panel(player))
        await player.press("enter")
        await player.sees(f"Rung 2: {RIVALS[1].name}", "YOUR TURN")
        await player.press("escape")
        await player.sees(f"rung 2: {RIVALS[1].name}{stars}")


async def test_news_of_a_room_that_comes_while_it_opens_is_not_shown(server):
    async with playing(launcher := GameLauncher(server.url, "Robin")) as player:
        player.app.enter(opened := await play_rung(launcher))
        player.app.tell(opened.room.code, "Your turn.")
        await player.sees("Rung 1", "YOUR TURN")
        await player.pilot.pause()
        assert not player.app._notifications


async def test_a_loss_offers_the_same_rival_again(server):
    opened = await play_rung(launcher := GameLauncher(server.url, "Robin"), rung=3)
    await opened.room.act(Resign())
    async with playing(launcher, opened) as player:
        await player.click("enter rematch")
        await player.sees("Rung 3", "YOUR TURN")


async def test_a_wrong_move_is_refuted_and_a_solved_puzzle_leads_to_the_next(server):
    with edit_profile() as profile:
        profile.breed = "fried"
    async with playing(GameLauncher(server.url, "Robin")) as player:
        await player.click("Puzzles")
        await player.click("Your next puzzle")
        await player.sees("Puzzle 1: win in 2", "2 TURNS LEFT")
        await press_turn(player, is_right=False)
        await player.sees("NOT SOLVED", "» Computer", "try again")
        assert "┌ ! ┐" in player.screen  # the aims stay, to show why
        await player.press("enter")
        await player.sees("2 TURNS LEFT", "Your goal")
        await press_turn(player)
        await player.until(lambda: "LAST TURN" in player.screen and player.app.opened.room.my_turn)
        await press_turn(player)
        await player.sees("That makes 1 of", "on to puzzle 2")
        await player.press("enter")
        await player.sees("Puzzle 2: win in")
    assert read_profile().breed == "fried"


async def test_a_puzzle_is_opened_by_its_number_and_a_wrong_one_gets_a_sentence(server):
    async with playing(GameLauncher(server.url, "Robin")) as player:
        await player.click("Puzzles")
        await player.click("A puzzle by number")
        await player.paste("9999")
        await player.press("enter")
        await player.sees("730")
        await player.press("backspace", "backspace", "enter")
        await player.sees("Puzzle 99: win in")


@pytest.mark.long
async def test_todays_puzzle_gives_a_line_to_copy_and_a_streak(server):
    opened = await open_puzzle(launcher := GameLauncher(server.url, "Robin"))
    await solve(opened.room)
    async with playing(launcher, opened) as player:
        await player.click("c copy")
        await player.until(lambda: player.app.clipboard)
        assert player.app.clipboard == (await opened.client.progress()).daily.share
        await player.press("escape")
        await player.sees("today: solved, streak 1")


@pytest.mark.long
async def test_a_review_offers_a_missed_win_as_a_puzzle(server):
    opened = await duel_with_a_missed_win(launcher := GameLauncher(server.url, "Robin"))
    async with playing(launcher, opened) as player:
        await player.click("v review")
        await player.sees("forced win")
        await player.press("g", "1", "2", "enter")
        await player.click("enter try it")
        await player.sees("Your missed win: win in 2", "2 TURNS LEFT")


def test_arrows_lead_along_the_fuse_to_where_the_chicken_was_hit():
    hit = Fired(0, SHOOTER.aim, True), Burned(1, (0, 3), ((0, 3), (1, 3)), path=((0, 3), (1, 3)))
    step = (Moved(1, (2, 3), (3, 3)),)
    after = replace(FUSES, eggs=(), chickens=[SHOOTER, replace(TARGET, row=3, fuse=(), aim=[])])

    lines = drawn(DuelPicture(after, None, step, hit), 23, 9)
    assert "*↓*" in lines[2] and "↓↓↓" in lines[4] and "↓" not in lines[6]
    assert describe_duel(after, events=hit + step).endswith("along the arrows: 0,3 1,3")


@pytest.mark.parametrize("splash", [(2, 2), None])
def test_a_splash_has_an_arrow_from_its_egg_and_a_direct_hit_has_none(splash):
    events = (Fired(0, SHOOTER.aim, True, splash=splash),)

    assert ("*→*" in "".join(drawn(DuelPicture(FUSES, None, events), 23, 9))) == bool(splash)
    assert ("arrows: 2,2" in describe_duel(FUSES, events=events)) == bool(splash)
