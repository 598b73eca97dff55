"""Fuse rules: a shot at the eggs joined to a chicken hits it, and burns them away."""

from random import Random

import msgspec
import pytest

from fowlplay_protocol.events import Burned
from fowlplay_server.duel import BREEDS, RULE_SETS, Chicken, Game
from tests.server.duel.drawing import assert_board, duel, hit_points, play


def fuse_duel(drawing, a="plain", b="plain"):
    return duel(drawing, a, b, rules="fuse")


def test_the_plain_chicken_has_five_hit_points_and_covers_six_squares():
    game = Game(rules="fuse")
    assert (hit_points(game), game.shot, game.quiet_turns_left) == ([5, 5], "lane", None)
    assert_board(game, "A> * * * * * * . . .")
    assert (Chicken().hp, hit_points(Game())) == (10, [10, 10])


def test_a_shot_at_the_fuse_hits_and_burns_all_of_it_but_no_other_egg():
    game = fuse_duel("""
        . . .  . . . .  .
        o o A> . . o B^ .
        . . .  . . o .  .
        . . .  . . o o  o
    """)
    assert game.chicken_state(0, "A").on_target and not game.chicken_state(1, "B").on_target
    assert game.chicken_state(0, "A").fuse == ((1, 1), (1, 0))
    assert Burned(1, (1, 5), [(1, 5), (2, 5), (3, 5), (3, 6), (3, 7)]) in play(game, "fire")
    assert hit_points(game) == [5, 4]
    assert_board(game, ". . . . . . . .\no o A> . . . B^ .")


def test_eggs_do_not_join_diagonally_and_a_miss_burns_nothing():
    game = fuse_duel("A> . . o . .\n. . . . o B^")
    play(game, "fire")
    assert (hit_points(game), game.eggs) == ([5, 5], ((0, 3), (1, 4)))


def test_a_shot_hits_once_never_hurts_the_shooter_and_burns_its_joined_eggs():
    game = fuse_duel("o A> o o B^\no o o . .")
    assert set(game.chicken_state(0, "A").fuse) == set(game.chicken_state(1, "B").fuse)
    play(game, "fire")
    assert (hit_points(game), game.eggs) == ([5, 4], ())


def test_a_direct_hit_burns_the_fuse_too_and_the_seventh_square_is_out_of_range():
    game = fuse_duel("A> . . . . . B> o\n. . . . . . o .")
    play(game, "fire")
    assert (hit_points(game), game.eggs) == ([5, 4], ())
    game = fuse_duel("A> . . . . . . o B>")
    play(game, "fire")
    assert hit_points(game) == [5, 5]


def test_one_idle_turn_is_free_and_a_hit_on_a_fuse_is_not_idle():
    game = fuse_duel("Av . . o\n. . . B>")
    play(game, "right up fire left fire right fire")
    assert hit_points(game) == [4, 2]


def test_what_a_breed_sets_itself_goes_before_its_parents_numbers_for_a_rule_set():
    class Sturdy(Chicken):
        max_hp = 7

    sturdy = Game(Sturdy(), rules="fuse").chickens[0]
    assert (sturdy.hp, sturdy.range) == (7, 6)
    assert Game(sturdy).chickens[0].range == 2


@pytest.mark.parametrize("rules", RULE_SETS)
@pytest.mark.parametrize("breed", BREEDS)
def test_a_state_from_the_wire_gives_the_exact_position(server, rules, breed):
    rng, (ann, bob) = Random(f"{rules} {breed}"), map(server.player, ("Ann", "Bob"))
    room = ann.ok("create", game="duel", breed=breed, options={"rules": rules})["room"]
    bob.ok("join", room=room, breed=rng.choice(list(BREEDS)))
    real = server.manager.rooms[room].room._game
    real.chickens[1].square = (0, 2)  # random chickens would seldom meet
    ann.act(room, "fire")
    for _ in range(30):
        state = ann.state(room)
        game = Game.from_state(state)
        unread = {"trail": ()} if rules == "classic" else {"trail": (), "quiet_turns": 0}
        assert game.save() == msgspec.structs.replace(real.save(), **unread)
        if state["phase"] == "over":
            break
        action = min(game.legal_actions(), key=lambda a: eagerness(game, a, rng))
        events = msgspec.to_builtins(game.play(action))
        (ann, bob)[state["turn"]].act(room, **msgspec.to_builtins(action))
        added = {"path", "joined", "splash"}  # by the room, to explain a hit
        sent = [{k: e[k] for k in e.keys() - added} for e in ann.updates()[-1]["events"]]
        assert sent == msgspec.json.decode(msgspec.json.encode(events))
    assert any(chicken.hits_taken for chicken in real.chickens)


def eagerness(game, action, rng):
    """Ranks hits first, because after one the chickens have most to remember."""
    return -game.after(action).mover.hits_taken + 1.2 * rng.random()
