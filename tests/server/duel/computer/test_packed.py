"""The packed game agrees with the real classes."""

import random
from itertools import product

import pytest

from fowlplay_server.duel import BREEDS, RULE_SETS, Chicken, Direction, Game
from fowlplay_server.duel.computer.packed import ACTIONS, PackedGame
from fowlplay_server.duel.computer.search import Search


def scramble(game, rng):
    """Puts the chickens near each other, hurt, and among eggs if the rules have them."""
    top, left = rng.randrange(6), rng.randrange(6)
    squares = rng.sample(list(product(range(top, top + 5), range(left, left + 5))), 8)
    for chicken in game.chickens:
        chicken.square, chicken.facing = squares.pop(), rng.choice(list(Direction))
        chicken.hp, chicken.hits_taken = rng.randint(1, chicken.max_hp), rng.randrange(4)
    for square in squares:
        game.board.lay(square)
    game.quiet_turns = rng.choice([0, 55])
    return game


def assert_agreement(game, rng, turns=12):
    """Tries every action at each turn of a random duel that favours hits."""
    search = Search(game)
    position = search.game.start
    for _ in range(turns):
        assert search.is_over(position) == bool(game.result)
        if game.result:
            return
        options, games = search.options(position), {}
        assert {ACTIONS[action] for action in options} == set(game.legal_actions())
        for action, after in options.items():
            games[action] = game.copy()
            games[action].play(ACTIONS[action])
            assert after == PackedGame(games[action]).start, (game.save(), ACTIONS[action])
        assert position[1].chicken.max_hp == game.mover.max_hp
        hits = [action for action in options if games[action].quiet_turns == 0]
        action = rng.choice([*options, *hits * 5])
        game, position = games[action], options[action]


@pytest.mark.parametrize("shot", ["exact", "lane"])
@pytest.mark.parametrize("rules", RULE_SETS)
def test_every_pair_of_breeds_plays_the_same_packed(rules, shot):
    rng = random.Random(0)
    for first, second in [*product(BREEDS.values(), repeat=2)] * 2:
        assert_agreement(scramble(Game(first(), second(), rules=rules, shot=shot), rng), rng)


@pytest.mark.parametrize("numbers", RULE_SETS)
def test_a_game_with_another_rule_sets_numbers_plays_the_same_packed(numbers):
    """A stored classic game may have older numbers, and shares a process with new games."""
    rng = random.Random(0)
    for breed in BREEDS.values():
        assert_agreement(scramble(Game(breed(), breed(), numbers=numbers), rng), rng)


class Panicky(Chicken):
    """Unlike any breed that ships: its stride and its aim depend on its hit points."""

    stride = property(lambda self: 3 if self.hp < 4 else 1)
    range = property(lambda self: 2 + self.hp % 3)


@pytest.mark.parametrize("rules", RULE_SETS)
def test_an_unknown_breed_plays_the_same_packed(rules):
    rng = random.Random(0)
    for _ in range(40):
        assert_agreement(scramble(Game(Panicky(), Panicky(), rules=rules), rng), rng)
