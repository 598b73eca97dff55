from itertools import count
from random import Random

import pytest

from fowlplay_protocol.duel import Fire, Move, Result, Turn
from fowlplay_protocol.errors import Refusal
from fowlplay_server.duel import BREEDS, RULE_SETS, Game
from fowlplay_server.duel.computer import choose
from tests.server.duel.computer import scripted_players
from tests.server.duel.computer.scripted_players import (
    CAMPERS,
    CHASERS,
    Match,
    computer,
    first_timer,
    greedy,
    rusher,
    shadow,
)
from tests.server.duel.drawing import duel, hit_points, play


@pytest.mark.parametrize("breed", BREEDS)
def test_normal_kills_a_chicken_that_stays_in_its_corner(breed):
    for number, camper in enumerate(CAMPERS):
        for seat in 0, 1:
            shot = "lane" if number == seat else "exact"
            game = scripted_players.duel(
                computer("normal"), camper, seat=seat, breed=breed, shot=shot
            )
            assert game.result == Result(seat, "knockout"), (camper.__name__, seat)


@pytest.mark.parametrize("chaser", CHASERS)
@pytest.mark.parametrize("level", ["easy", "normal"])
@pytest.mark.long
def test_duels_with_a_chaser_end_in_a_knock_out(level, chaser):
    any_breed = Match(computer(level), chaser, 9)
    plain = Match(computer(level), chaser, 2, breeds=["plain"], seed=100)
    for match in any_breed, plain:
        assert match.knockouts >= 0.8
        assert match.median_rounds < 60
        assert match.stalled_after_one_hit == 0


@pytest.mark.long
def test_a_first_time_player_beats_easy_more_often_than_not():
    assert Match(computer("easy"), first_timer, 18).lost > 0.5


@pytest.mark.long
def test_under_fuse_rules_rushing_beats_easy_but_not_normal():
    easy, normal = (
        Match(rusher, computer(level), 100, breeds=["plain"], rules="fuse")
        for level in ("easy", "normal")
    )
    assert easy.won > 0.5 and normal.won < 0.25


@pytest.mark.parametrize("level", ["easy", "normal", "hard"])
def test_it_shoots_a_fuse_that_wins(level):
    game = duel("A> . . o\n. . . o B>", rules="fuse")
    game.chickens[0].hp = game.chickens[1].hp = 1
    assert choose(game.save(), level, 1, positions=100) == Fire()


@pytest.mark.parametrize(("rules", "duels"), [("classic", 9), ("eggs", 27), ("fuse", 18)])
@pytest.mark.long
def test_normal_beats_easy(rules, duels):
    assert Match(computer("normal"), computer("easy"), duels, mirror=True, rules=rules).won >= 0.75


@pytest.mark.parametrize(
    ("rules", "positions"), [("classic", 300), ("eggs", 1_500), ("fuse", 3_000)]
)
@pytest.mark.long
def test_hard_beats_normal_even_with_a_small_budget(rules, positions):
    match = Match(computer("hard", positions), computer("normal"), 5, mirror=True, rules=rules)
    assert match.won > match.lost


@pytest.mark.parametrize(("rival", "seat"), [(greedy, 0), (shadow, 1), (CAMPERS[0], 0)])
@pytest.mark.long
def test_hard_ambushes_a_predictable_rival_and_knocks_it_out(rival, seat):
    assert scripted_players.duel(computer("hard", 1), rival, seat=seat).result == Result(
        seat, "knockout"
    )


@pytest.mark.parametrize("level", ["normal", "hard"])
def test_it_turns_away_from_a_dead_end(level):
    game = duel("o . o\no A^ o", rules="eggs")
    assert {choose(game.save(), level, seed, positions=500) for seed in range(5)} == {Turn("down")}


def test_hard_passes_up_a_shot_that_would_lose_the_duel():
    game = duel("A> . B<")
    game.chickens[0].hp = 1
    assert choose(game.save(), "hard", 0, seconds=0) == Move()


@pytest.mark.parametrize("level", ["normal", "hard"])
def test_it_takes_a_shot_that_wins(level):
    game = duel("A> . B<")
    game.chickens[0].hp = game.chickens[1].hp = 1
    assert choose(game.save(), level, 0) == Fire()


def test_hard_does_not_walk_into_the_line_of_fire():
    game = duel("A> . . . B<")
    game.play(computer("hard")(game, Random(0)))
    play(game, "fire")
    assert hit_points(game) == [10, 10]


@pytest.mark.parametrize("rules", RULE_SETS)
def test_hard_thinks_until_its_time_is_up_and_no_longer(rules):
    clock, game = count(), Game(rules=rules)
    assert choose(game.save(), "hard", 0, seconds=80, clock=clock.__next__) in game.legal_actions()
    assert next(clock) == 81


def test_a_budget_of_positions_takes_the_place_of_the_clock():
    def line(**time):
        game = Game(rules="eggs")
        for _ in range(12):
            game.play(choose(game.save(), "hard", 0, positions=1_000, **time))
        return game.save()

    assert line() == line(seconds=0, clock=count(step=1_000).__next__)


def test_the_seed_decides_and_nothing_else():
    def line(seed):
        return scripted_players.duel(computer("easy"), computer("normal"), seed=seed).save()

    assert line(1) == line(1) != line(2)


def test_there_is_nothing_to_choose_after_the_end():
    game = Game()
    play(game, "fire " * 60)
    with pytest.raises(Refusal, match="over"):
        choose(game.save(), "easy", 0)
