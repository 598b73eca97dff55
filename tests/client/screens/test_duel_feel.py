"""Motion, the bell, the guided duel and the words around a duel."""

import pytest
from msgspec.structs import replace

from fowlplay_client import Fire
from fowlplay_client.games import GameLauncher
from fowlplay_client.games.duel.bell import Bell
from fowlplay_client.games.duel.panel import card, heading_text, new_rating, notice_text
from fowlplay_client.session.profile import edit_profile, read_profile
from fowlplay_protocol.social import PastGame, Rating, RecordPage
from tests.client.screens.driving import playing
from tests.client.screens.test_duel_screen import duel
from tests.client.screens.test_pictures import DUEL, HEN, RIVAL

pytestmark = pytest.mark.long


def column(player):
    return next(line.index("1►") for line in player.lines[2:4] if "1►" in line[:54]) // 5


async def test_keys_act_while_an_animation_stands_still_and_a_long_wait_rings(server):
    async with duel(server.url) as (player, rival):
        now, rings, screen = [0.0], [], player.app.screen
        screen.board.clock = screen.bell.clock = lambda: now[0]
        player.app.bell = lambda: rings.append(screen.room.state.ply)

        async def exchange(seconds, ply):
            await player.press("right")
            await player.sees(f"moves to 0,{ply - 1}", "to move")
            await player.until(lambda: rival.my_turn)
            was, now[0] = column(player), now[0] + seconds
            await rival.act(Fire())
            await player.sees(f"turn {ply}", "YOUR TURN", "» Rival")
            return was

        assert await exchange(0, 3) == 0  # the move's first frame
        assert await exchange(60, 5) == 2 and rings == [4]
        with edit_profile() as profile:
            profile.bell = False
        await exchange(60, 7)
        now[0] += 1
        await player.until(lambda: screen.board._ticker is None)
        assert column(player) == 6 and rings == [4]


async def test_with_animations_off_the_board_is_there_at_once(server, monkeypatch):
    monkeypatch.setenv("FOWLPLAY_ANIMATIONS", "0")
    async with duel(server.url) as (player, _):
        player.app.screen.board.clock = lambda: 0
        await player.press("right")
        await player.until(lambda: column(player) == 2)


@pytest.mark.parametrize(
    ("seat", "seconds", "rings"), [(0, 30, True), (1, 30, True), (0, 2, False), (None, 30, False)]
)
def test_the_bell_rings_once_when_a_friend_arrives_late(seat, seconds, rings):
    bell = Bell(seat, iter([0, seconds, seconds + 1]).__next__)
    heard = [bell.rings_for(state) for state in (replace(DUEL, phase="waiting"), DUEL, DUEL)]
    assert heard == [False, rings, False]


async def test_the_guide_starts_a_real_duel_is_remembered_and_can_be_skipped(server):
    async with playing(GameLauncher(server.url, "Robin")) as player:
        await player.click("Learn to play")
        await player.sees("Fuse duel", "(easy)", "Hits: 0 of 3", "You are chicken 1", "Press ")
        assert read_profile().guided
        await player.press("right")
        await player.sees("turn 3", "Press ")
        assert "You are chicken 1" not in player.screen
        await player.click("skip the guide")
        await player.sees("i hint")
        assert "of 3" not in player.screen


def test_a_rated_duel_a_bot_and_a_new_rating_are_said():
    state = replace(DUEL, rated=True, rules="eggs", chickens=[HEN, replace(RIVAL, bot=True)])
    assert heading_text(state) == "Rated egg duel, turn 1"
    assert ["[bot]" in card(state, seat, 0, 22).plain for seat in (0, 1)] == [False, True]
    tally = {"wins": 1, "losses": 0, "draws": 0, "bot": False, "provisional": False}
    ratings = [
        Rating(rules=rules, rank=1, name="Hen", rating=rating, **tally)
        for rules, rating in [("classic", 900), ("eggs", 1234)]
    ]
    games = [
        PastGame(room=room, game="duel", at=0, verdict="won", about="", rating_change=change)
        for room, change in [("ABORTED", None), ("WON", 17)]
    ]
    record = RecordPage(ratings=ratings, games=games, next=None, muted=[])
    assert new_rating(record, "WON", "eggs") == "Rating 1234 (+17)"
    assert new_rating(record, "ABORTED", "eggs") == ""


def test_the_no_hit_warning_comes_only_near_the_limit():
    said = [notice_text(replace(DUEL, quiet_turns_left=n), 0, "", "").plain for n in (21, 1)]
    assert said == ["", "1 more turn with no hit, and hit points decide."]
