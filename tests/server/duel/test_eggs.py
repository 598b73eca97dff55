import pytest

from fowlplay_protocol.duel import Result
from fowlplay_protocol.events import Ended, Idled, Moved
from fowlplay_server.duel import Game
from tests.server.duel.drawing import assert_board, duel, hit_points, play


@pytest.mark.parametrize(
    ("before", "after"),
    [
        pytest.param("A> . . .", "o o A> .", id="on the square left and the one crossed"),
        pytest.param("A> . o .", "o A> o .", id="an egg cuts a stride short"),
        pytest.param("A> o . .", "A> o . .", id="a move that goes nowhere lays none"),
        pytest.param("A> . B<", "o A> B<", id="the enemy still stops it"),
    ],
)
def test_a_move_lays_eggs(before, after):
    game = duel(before, rules="eggs")
    play(game, "move")
    assert_board(game, after)


def test_eggs_are_listed_in_order():
    game = Game(rules="eggs")
    play(game, "move move")
    assert game.eggs == ((0, 0), (0, 1), (9, 8), (9, 9))


def test_classic_rules_have_no_eggs_and_no_idling():
    game = Game()
    play(game, "move move fire fire fire fire")
    assert (game.eggs, hit_points(game)) == ((), [10, 10])
    assert not game.chicken_state(0, "A").idle_warning


def test_a_pushed_chicken_lays_eggs_too():
    game = duel("A> B< . . .", "kungpao", rules="eggs")
    play(game, "fire")
    assert_board(game, "A> o o B< .")


@pytest.mark.parametrize("board", ["A> B^", "A> o B^"])
def test_shots_hit_the_next_square_and_fly_over_eggs(board):
    game = duel(board, rules="eggs")
    play(game, "fire")
    assert hit_points(game) == [10, 9]


@pytest.mark.parametrize("idle", ["fire", "move", "up"])
def test_one_idle_turn_is_free_and_each_further_one_costs_a_hit_point(idle):
    game = duel("A> o", rules="eggs")
    assert play(game, "fire")[-1] == Idled(0, 0, 10)
    assert [game.chicken_state(seat, "").idle_warning for seat in (0, 1)] == [True, False]
    assert play(game, f"move {idle}")[-1] == Idled(0, 1, 9)
    assert play(game, "move fire")[-1] == Idled(0, 1, 8)


def test_a_move_earns_the_free_turn_back():
    game = Game(rules="eggs")
    assert play(game, "down move move") == [Moved(0, (0, 0), (2, 0))]
    assert play(game, "move right")[-1] == Idled(0, 0, 10)


def test_a_hit_earns_the_free_turn_back_even_if_it_is_absorbed():
    game = duel("A^ B^", b="rubber", rules="eggs")
    play(game, "right fire fire")
    assert not game.chickens[0].idle_warning


def test_no_guard_absorbs_idling():
    game = duel("A>", "spring", rules="eggs")
    play(game, "fire move fire")
    assert game.chickens[0].hp == game.chickens[0].max_hp - 1
    assert "guarded" in game.chickens[0].status()


def test_idling_away_the_last_hit_point_loses():
    game = Game(rules="eggs")
    assert play(game, "fire " * 21)[-2:] == [Idled(0, 1, 0), Ended(1, "exhausted")]


def test_a_shot_still_knocks_out():
    game = duel("A> B<", rules="eggs")
    play(game, "fire " * 19)
    assert game.result == Result(0, "knockout")


def test_there_is_no_round_limit():
    game = Game(rules="eggs")
    game.quiet_turns = 59
    play(game, "move move")
    assert (game.result, game.quiet_turns_left) == (None, None)
