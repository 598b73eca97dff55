import pytest

from fowlplay_protocol.duel import Fire
from fowlplay_protocol.errors import Refusal
from fowlplay_protocol.events import Fired, Hit, Moved, Pushed, UsedSpecial
from fowlplay_server.duel import RULE_SETS, Chicken, FriedChicken
from tests.server.duel.drawing import assert_board, duel, hit_points, play


@pytest.mark.parametrize(("board", "left"), [("A> . B<", 9), ("A> . B^", 8), ("A> . B>", 8)])
def test_an_offensive_chicken_hits_harder_from_the_side_or_behind(board, left):
    game = duel(board, "fried")
    play(game, "fire")
    assert game.chickens[1].hp == left


def test_fried_outranges_plain():
    game = duel("A> . . . B<", "fried")
    play(game, "fire fire")
    assert hit_points(game) == [FriedChicken.max_hp, 9]


@pytest.mark.parametrize("rules", RULE_SETS)
def test_fried_has_the_longer_range_that_it_describes_under_all_rules(rules):
    fried = FriedChicken.info(rules)
    assert fried.range > Chicken.info(rules).range
    assert f"up to { {4: 'four', 9: 'nine'}[fried.range] } squares" in fried.description


def test_buffalo_sprays_three_squares_wide():
    game = duel(". Av", "buffalo")
    assert_board(
        game,
        """
        . Av .
        . .  .
        * *  *
        """,
    )


def test_buffalo_reloads_for_one_turn():
    game = duel("A>", "buffalo")
    play(game, "fire fire")
    state = game.chicken_state(0, "A")
    assert (state.status, state.aim) == (("reloading",), [])
    with pytest.raises(Refusal, match="reloading"):
        play(game, "fire")
    play(game, "move fire")
    assert Fire() in game.legal_actions()


def test_kungpao_knocks_back():
    game = duel("A> . B< . .", "kungpao")
    assert play(game, "fire")[-1] == Pushed(1, (0, 2), (0, 4))
    assert_board(game, "A> . . . B<")


def test_a_knock_back_stops_at_the_edge():
    game = duel(". B> . A<", "kungpao")
    play(game, "fire")
    assert_board(game, "B> . . A<")


def test_rocket_moves_and_fires_in_one_turn():
    game = duel("A> . . . B<", "rocket")
    events = play(game, "special")
    assert [type(event) for event in events] == [UsedSpecial, Moved, Fired, Hit]
    assert_board(game, ". . A> . B<")


def test_specials_run_out():
    game = duel("A>", "rocket")
    play(game, "special fire " * game.mover.specials)
    with pytest.raises(Refusal, match="no charge left"):
        play(game, "special")
