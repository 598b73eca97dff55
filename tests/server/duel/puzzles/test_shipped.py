"""The shipped puzzles are what they claim to be."""

from math import inf

import pytest

from fowlplay_protocol.duel import Fire, Move
from fowlplay_server.duel import Game
from fowlplay_server.duel.puzzles import count, daily, defend, puzzle
from fowlplay_server.duel_rules.breeds import BUILT_IN
from tests.puzzles import make
from tests.puzzles.judging import judge

NUMBERS = range(1, count() + 1)
PROVED_WITH = {  # each breed's numbers under fuse rules, in the order of their names
    "plain": "1 5 6 0 2",
    "fried": "1 4 9 0 2",
    "buffalo": "2 2 5 0 2",
    "kungpao": "1 2 4 4 0 2",
    "rocket": "1 5 3 2 2",
    "rubber": "2 1 4 1 4 4 1 2",
    "frozen": "1 3 1 2 3 4 0 1",
    "spring": "1 1 4 3 6 2 2",
    "weathercock": "1 1 5 4 6 0 2",
}


def naive_wins(game, plies):
    """Whether seat 0 wins within so many plies, by the plain `Game` and nothing of the solver's."""
    if game.result or not plies:
        return bool(game.result) and game.result.winner == 0
    outcomes = (naive_wins(game.after(action), plies - 1) for action in game.legal_actions())
    return all(outcomes) if game.turn else any(outcomes)


def is_solved_by_repeating(action, number):
    saved, turns = puzzle(number)
    game = Game.restore(saved)
    for turns_left in reversed(range(turns)):
        game.play(action if action in game.legal_actions() else Move())
        if game.result:
            break
        reply, is_refuted = defend(game.save(), turns_left)
        game.play(reply)
        if game.result or is_refuted:
            break
    return bool(game.result) and game.result.winner == 0


def test_the_breeds_have_the_numbers_that_the_puzzles_were_proved_with():
    """After tuning a breed, replace the puzzles that the long tests reject, and then this table."""
    now = {}
    for name, breed in BUILT_IN.items():
        chicken = Game(breed(), rules="fuse").mover
        numbers = {key: getattr(chicken, key) for key in dir(breed)}
        now[name] = " ".join(str(n) for n in numbers.values() if type(n) is int)

    assert now == PROVED_WITH


def test_there_are_two_years_of_puzzles_and_the_first_hundred_are_plain():
    puzzles = [puzzle(number) for number in NUMBERS]
    turns = [turns for _, turns in puzzles]

    assert len({make.stance(saved) for saved, _ in puzzles}) == count() >= 730
    assert turns == sorted(turns) and set(turns) == {2, 3, 4, 5}
    assert {each.breed for saved, _ in puzzles[:100] for each in saved.chickens} == {"plain"}
    assert {saved.chickens[0].breed for saved, _ in puzzles} == set(BUILT_IN)


@pytest.mark.parametrize("number", [0, -1, count() + 1])
def test_a_number_with_no_puzzle_is_refused(number):
    with pytest.raises(ValueError, match=f"There is no puzzle {number}: they go from 1 to"):
        puzzle(number)


def test_the_daily_puzzle_does_not_repeat_and_every_week_has_easy_and_hard_ones():
    days = [daily(day) for day in range(20_819, 20_819 + count())]

    assert sorted(days) == list(NUMBERS)
    for first in range(count() - 6):
        week = days[first : first + 7]
        assert min(week) < count() / 4 and max(week) > count() * 3 / 4


def prove(number):
    """Proves a puzzle on the real rules, and checks every reply of the defence by them too."""
    saved, turns = puzzle(number)
    game = Game.restore(saved)
    assert game.save() == saved
    assert not naive_wins(game, 2 * turns - 2)
    assert sum(naive_wins(game.after(key), 2 * turns - 1) for key in game.legal_actions()) == 1
    assert not is_solved_by_repeating(Fire(), number)
    assert not is_solved_by_repeating(Move(), number)
    check_defence(game, turns - 1)


def check_defence(game, turns_left):
    """Tries every move, and follows each one that still wins in time."""
    for after in map(game.after, game.legal_actions()):
        if after.result:
            continue
        reply, is_refuted = defend(after.save(), turns_left)
        replied = after.after(reply)
        assert is_refuted != naive_wins(replied, 2 * turns_left)
        if not is_refuted:
            others = map(after.after, after.legal_actions())
            assert lasts(replied, turns_left) == max(lasts(each, turns_left) for each in others)
            check_defence(replied, turns_left - 1)


def lasts(game, turns):
    """Returns the plies that seat 0 needs to win, or infinity if so many turns are too few."""
    return next((plies for plies in range(2 * turns + 1) if naive_wins(game, plies)), inf)


@pytest.mark.parametrize("number", [1, 31, 150])
def test_a_puzzle_has_one_solution_and_the_best_defence(number):
    prove(number)


@pytest.mark.long
@pytest.mark.parametrize("number", NUMBERS)
def test_every_puzzle_has_one_solution_and_the_best_defence(number):
    prove(number)


@pytest.mark.long
def test_every_puzzle_is_a_good_one_and_no_easier_than_the_last():
    judged = [judge(puzzle(number)[0]) for number in NUMBERS]

    assert [each and each.turns for each in judged] == [puzzle(number)[1] for number in NUMBERS]
    assert [each.difficulty for each in judged] == sorted(each.difficulty for each in judged)


@pytest.mark.long
def test_the_same_seed_makes_the_same_file():
    first, again, other = (make.make(seed, {2: 3}, {3: 2}, plain_first=3) for seed in (1, 1, 2))

    assert first == again != other
    assert first.count(b"\n") == 5
