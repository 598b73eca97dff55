"""Walled-off egg duels: what is claimed to be certain, and how such a duel is finished."""

from itertools import product
from random import Random

import pytest

from fowlplay_server.duel import BREEDS, Chicken, Direction, Game
from fowlplay_server.duel import room as room_module
from fowlplay_server.duel.computer.packed import ACTIONS, PackedGame
from fowlplay_server.duel.computer.sealed import is_walled_off, prove
from fowlplay_server.duel.saved import BY_LETTER
from fowlplay_server.duel_rules.breeds import BUILT_IN
from tests.server.duel.drawing import duel
from tests.support.in_memory import start_duel

SHUT_IN = """
    A> o
    o  o
"""


def cramped(rng):
    """Two chickens of any breed and state, in a corner that is mostly eggs."""
    breeds = (BREEDS[rng.choice(list(BUILT_IN))]() for _ in range(2))
    game = Game(*breeds, rules="eggs", shot=rng.choice(["lane", "exact"]))
    corner = list(product(range(4), range(6)))
    first, second, *free = rng.sample(corner, rng.randint(10, 16))
    game.board.eggs = frozenset(product(range(10), repeat=2)) - {first, second, *free}
    game.ply = rng.randrange(2)
    for chicken, square in zip(game.chickens, (first, second), strict=True):
        chicken.square, chicken.facing = square, rng.choice(list(Direction))
        chicken.hp, chicken.hits_taken = rng.randint(1, 5), rng.randrange(4)
        chicken.specials_left = rng.randint(0, chicken.specials)
        chicken.idle_warning = rng.random() < 0.5
        chicken.conditions = rng.choice([{}, {}, {}, {"chilled": 2}, {"reloading": 1}])
    return game


def assert_wins_against_every_reply(game, proof):
    packed, plan = PackedGame(game), iter(proof.plan)
    positions, seat = {packed.start}, game.turn
    while positions:
        planned = [ACTIONS.index(BY_LETTER[next(plan)])] if seat == proof.winner else None
        following = {packed.after(at, a) for at in positions for a in planned or at[1].actions}
        assert not (planned and None in following), "the plan has an illegal action"
        following.discard(None)
        positions = {at for at in following if at[1].hp and at[3].hp}
        for at in following - positions:
            assert (at[1] if at[1].hp else at[3]).seat == proof.winner
        seat = 1 - seat


@pytest.mark.parametrize("count", [1_000, pytest.param(10_000, marks=pytest.mark.long)])
def test_a_proof_wins_against_every_reply_for_every_breed(count):
    rng, winners, losers = Random(count), set(), set()
    for game in (cramped(rng) for _ in range(count)):
        if proof := prove(game):
            assert_wins_against_every_reply(game, proof)
            winners.add(game.chickens[proof.winner].breed)
            losers.add(game.chickens[1 - proof.winner].breed)
    assert winners == losers == set(BUILT_IN)


def test_only_egg_rules_have_walls_that_last():
    assert prove(duel(SHUT_IN, rules="eggs")).winner == 1
    assert not is_walled_off(duel(SHUT_IN, rules="fuse"))
    assert not is_walled_off(duel("A> o", rules="eggs"))


def test_nothing_is_claimed_while_a_shot_over_the_wall_could_decide():
    game = duel("A> o Bv\no o", rules="eggs")
    game.chickens[1].hp = 1
    assert is_walled_off(game) and prove(game) is None


def test_a_spring_chicken_that_can_hop_out_has_not_lost():
    game = duel(SHUT_IN, a="spring", rules="eggs")
    assert prove(game) is None
    game.mover.specials_left = 0
    assert prove(game).winner == 1


def test_nothing_is_claimed_about_a_special_of_a_players_own():
    class Ghost(Chicken):
        special, specials = "vanish", 1

        def use_special(self, enemy, shot):
            self.square = (5, 5)
            return []

    game = Game(Ghost(), rules="eggs")
    game.board.eggs = frozenset({(0, 1), (1, 0)})
    assert prove(game) is None


@pytest.fixture
def shut_in(monkeypatch):
    """Egg duels start with seat 0 shut in its corner."""
    load_game = room_module.load_game

    def load_with_a_wall(*arguments):
        game = load_game(*arguments)
        game.board.eggs |= {(0, 1), (1, 0)}
        return game

    monkeypatch.setattr(room_module, "load_game", load_with_a_wall)


def kinds(player, room):
    return [event["kind"] for update in player.history(room) for event in update["events"]]


def decided(server):
    ann, bob, room = start_duel(server, rules="eggs")
    assert ann.act(room, "play_out")["code"] == "illegal_action"
    ann.act(room, "fire")
    return ann, bob, room


def test_both_are_told_once_and_the_winner_may_choose_another_way_to_win(server, shut_in):
    ann, bob, room = decided(server)
    for player in ann, bob:
        assert player.updates()[-1]["events"][-1] == {"kind": "walled_off", "winner": 1}

    bob.act(room, "turn", direction="right")

    assert ann.updates()[-1]["state"]["certain_winner"] == 1
    assert kinds(ann, room).count("walled_off") == 1


def test_no_update_claims_a_win_that_has_been_thrown_away(server, shut_in):
    options = {"rules": "eggs", "seat": 1}
    ann, bob = server.player("Ann"), server.player("Bob")
    room = bob.ok("create", game="duel", options=options, breed="fried")["room"]
    ann.ok("join", room=room)

    while (state := ann.state(room))["phase"] == "playing":  # Bob has less health, and wastes it
        (ann, bob)[state["turn"]].act(room, "fire")

    states = [update["state"] for update in ann.history(room)]
    claims = [state for state in states if state["certain_winner"] is not None]
    assert state["result"]["winner"] == 0 and claims[0]["certain_winner"] == 1
    for state in claims:
        assert prove(Game.from_state(state)).winner == state["certain_winner"]


def test_a_claim_that_no_worker_has_confirmed_is_dropped(server, shut_in):
    ann, bob, room = start_duel(server, rules="eggs")
    server.engine.pause()
    ann.act(room, "fire")
    bob.act(room, "move")
    assert ann.state(room)["certain_winner"] is None
    server.engine.resume()
    server.settle()
    server.engine.pause()
    ann.act(room, "fire")
    assert ann.state(room)["certain_winner"] == 1

    bob.act(room, "turn", direction="down")

    assert ann.state(room)["certain_winner"] is None
    server.engine.resume()


def test_playing_out_survives_a_restart_and_a_repeat(server, shut_in):
    ann, bob, room = decided(server)
    bob.act(room, "play_out")
    seq = len(ann.history(room))
    assert bob.act(room, "play_out")["type"] == "ok" and len(ann.history(room)) == seq
    assert [{"kind": "playing_out", "seat": 1}] in [each["events"] for each in ann.history(room)]

    server.restart()
    ann = ann.again(room)
    ann.act(room, "fire")
    assert (ann.state(room)["ply"], ann.state(room)["playing_out"]) == (4, [1])
    ann.act(room, "play_out")
    server.settle()

    assert ann.state(room)["result"] == {"winner": 1, "reason": "exhausted"}


def test_a_winner_who_is_being_played_for_may_leave(server, shut_in):
    ann, bob, room = decided(server)
    bob.act(room, "play_out")
    bob.ok("leave", room=room)

    server.clock.advance(server.limits.away_seconds + 1)

    assert ann.state(room)["phase"] == "playing"


def test_the_computer_resigns_a_duel_that_it_has_lost(server, shut_in):
    ann = server.player("Ann")
    options = {"opponent": "computer", "computer_breed": "plain", "rules": "eggs", "seat": 1}
    room = ann.ok("create", game="duel", options=options)["room"]

    assert ann.state(room)["result"] == {"winner": 1, "reason": "resigned"}
    assert kinds(ann, room)[-2:] == ["walled_off", "ended"]


def test_a_turn_of_an_open_duel_between_people_needs_no_worker(server):
    ann, bob, room = start_duel(server, rules="eggs")
    ann.act(room, "move")
    bob.act(room, "move")
    assert server.engine.asked == []
