import random
from itertools import product

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fowlplay_protocol.duel import Fire, Move, Special, Turn
from fowlplay_protocol.errors import Refusal
from fowlplay_protocol.events import Ended
from fowlplay_server.duel import BREEDS, RULE_SETS, Direction, Game, SavedGame

ACTIONS = [Move(), Fire(), Special(), *(Turn(direction.word) for direction in Direction)]


def everything(game):
    """Returns all the attributes, so that one which saving forgets is noticed."""
    return [game.eggs] + [
        {name: value for name, value in vars(part).items() if name not in ("board", "chickens")}
        for part in (game, *game.chickens)
    ]


def play_checked(game, action):
    before = game.save()
    if action not in game.legal_actions():
        with pytest.raises(Refusal):
            game.play(action)
        assert game.save() == before
        return
    restored = Game.restore(msgspec.msgpack.decode(msgspec.msgpack.encode(before), type=SavedGame))
    twin = game.copy()
    events = twin.play(action)
    assert game.save() == before
    assert game.play(action) == restored.play(action) == events
    assert everything(game) == everything(restored) == everything(twin)
    assert isinstance(events[-1], Ended) == (game.result is not None)
    assert game.chickens[0].square != game.chickens[1].square
    for chicken in game.chickens:
        assert all(0 <= n <= 9 for n in chicken.get_location())
        assert chicken.square not in game.eggs
        assert 0 <= chicken.hp <= chicken.max_hp
        assert 0 <= chicken.specials_left <= chicken.specials


def fuel(game):
    """Returns a value that falls with every turn and is bounded below, so every duel ends."""
    return (
        sum(chicken.specials_left for chicken in game.chickens),
        sum(chicken.hp for chicken in game.chickens),
        sum(chicken.absorbs(1) for chicken in game.chickens),
        game.quiet_turns_left,
        game.board.size**2 - len(game.eggs),
        sum(not chicken.idle_warning for chicken in game.chickens),
    )


@pytest.mark.parametrize("rules", RULE_SETS)
def test_every_pair_of_breeds_keeps_the_invariants_to_the_end(rules):
    rng = random.Random(0)
    for first, second in product(BREEDS.values(), repeat=2):
        shot = rng.choice(["exact", "lane"])
        game = Game(first(), second(), rules=rules, shot=shot)
        game.chickens[1].square = (0, 2)  # random chickens would seldom meet
        while not game.result:
            aimed = game.mover.would_hit(game.enemy, shot)
            ply, before = game.ply, fuel(game)
            play_checked(game, Fire() if aimed and rng.random() < 0.9 else rng.choice(ACTIONS))
            assert game.ply == ply or fuel(game) < before


squares = st.tuples(st.integers(0, 3), st.integers(0, 3))
breeds = st.sampled_from(list(BREEDS.values()))


@settings(max_examples=60)
@given(
    breeds,
    breeds,
    st.sampled_from(list(RULE_SETS)),
    st.sampled_from(["exact", "lane"]),
    st.lists(squares, min_size=2, max_size=2, unique=True),
    st.lists(st.sampled_from(ACTIONS), min_size=10, max_size=40),
)
def test_any_actions_at_close_quarters_keep_the_invariants(
    first, second, rules, shot, starts, actions
):
    game = Game(first(), second(), rules=rules, shot=shot)
    game.chickens[0].square, game.chickens[1].square = starts
    for action in actions:
        play_checked(game, action)
