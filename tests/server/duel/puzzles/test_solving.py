"""The defence, and the puzzles in a duel that was played."""

import json
from types import SimpleNamespace

import msgspec
import pytest

from fowlplay_protocol.duel import Fire, Move, Turn
from fowlplay_server.duel import Game
from fowlplay_server.duel.coach import missed_wins
from fowlplay_server.duel.coach.command import pages
from fowlplay_server.duel.puzzles import defend, from_duel, least_hp
from tests.server.duel.drawing import duel, play
from tests.support.in_memory import start_duel

# A wins in 2 by turning right: B may move, but its fuse stays in A's row.
TAKING_AIM = """
    .  .  .  .  .
    .  .  .  .  .
    .  .  .  .  B^
    Av .  .  .  o
"""


def position(drawing, hit_points=(5, 1), rules="fuse"):
    game = duel(drawing, rules=rules)
    game.chickens[0].hp, game.chickens[1].hp = hit_points
    return game


def test_the_right_move_gets_a_defence_and_a_wrong_one_is_refuted():
    game = position(TAKING_AIM)

    assert defend(game.after(Turn("right")).save(), 1) == (Move(), False)
    assert defend(game.after(Turn("right")).save(), 0) == (Move(), True)
    assert defend(game.after(Move()).save(), 1) == (Move(), True)


@pytest.mark.parametrize(
    ("hit_points", "turns", "least"),
    [((5, 5), 1, 4), ((5, 5), 2, 3), ((5, 3), 2, 1), ((1, 5), 1, None)],
)
def test_a_refutation_says_how_near_the_solver_could_come(hit_points, turns, least):
    assert least_hp(position("A> . . B<", hit_points), turns) == least


def test_a_knockout_is_the_plainest_refutation():
    game = position("A> . . B<", hit_points=(1, 2))

    assert defend(game.after(Fire()).save(), 1) == (Fire(), True)


def test_a_rival_who_has_to_turn_faces_a_target_or_else_a_way_out():
    cornered = position("B< o\n. .\n. . . Av", hit_points=(5, 5))
    in_line = position("B< o Av", hit_points=(5, 5))

    assert defend(cornered.after(Fire()).save(), 1) == (Turn("down"), True)
    assert defend(in_line.after(Fire()).save(), 1) == (Turn("right"), True)


def test_a_position_becomes_a_puzzle_for_whoever_is_to_move():
    game = position(TAKING_AIM)
    swapped = position(TAKING_AIM.replace("Av", "Bv").replace("B^", "A^"), hit_points=(1, 5))
    swapped.ply = 7

    assert from_duel(swapped.save()) == from_duel(game.save()) == (game.save(), 2)


def test_a_win_at_once_no_win_and_other_rules_make_no_puzzle():
    assert from_duel(position("A> . B^").save()) is None
    assert from_duel(Game(rules="fuse").save()) is None
    assert from_duel(position(TAKING_AIM, rules="eggs").save()) is None


def test_a_rival_who_must_idle_on_the_last_reply_has_lost_in_time():
    game = position("B> o\no .\n. .\n. . . Av")

    assert from_duel(game.save())[1] == 2


def misses(game, turns):
    games, actions = [game], []
    for word in turns.split():
        actions.append({"move": Move(), "fire": Fire()}.get(word) or Turn(word))
        games.append(games[-1].after(actions[-1]))
    transcript = SimpleNamespace(actions=actions, seqs=range(10, 99), opening=0)
    return [(m.ply, m.seq, m.seat, m.turns) for m in missed_wins.missed_wins(transcript, games)]


def test_a_win_that_was_taken_is_not_missed():
    assert misses(position(TAKING_AIM), "right move fire") == []


def test_a_chance_that_was_let_go_turn_after_turn_is_listed_once():
    game = position(TAKING_AIM)
    later = game.copy()
    play(later, "left move")
    assert from_duel(later.save())[1] == 2

    assert misses(game, "left move up right") == [(0, 10, 0, 2)]


def test_the_search_for_missed_wins_stops_at_its_budget(monkeypatch):
    monkeypatch.setattr(missed_wins, "REVIEW_POSITIONS", 5)

    assert misses(position(TAKING_AIM), "left move") == []


def duel_with_two_missed_wins(server):
    """Bob idles down to one hit point. Ann turns away from him, and he walks on without firing."""
    ann, bob, room = start_duel(server, rules="fuse")
    anns = "move move move move move down left up"
    bobs = "fire fire fire fire up move move move"
    for words in zip(anns.split(), bobs.split(), strict=True):
        for player, word in zip((ann, bob), words, strict=True):
            act(player, room, word)
    ann.act(room, "resign")
    return ann, bob, room


def act(player, room, word):
    fields = {"kind": word} if word in ("move", "fire") else {"kind": "turn", "direction": word}
    reply = player.act(room, **fields)
    assert reply["type"] == "ok", reply


@pytest.mark.long
def test_the_review_of_a_room_and_of_its_file_end_with_the_same_missed_wins(server):
    ann, _, room = duel_with_two_missed_wins(server)

    page = {"next": 0}
    while page["next"] is not None:
        page = ann.ok("review", room=room, ply=page["next"])
    *_, from_file = pages(json.dumps({"updates": ann.history(room)}).encode())

    missed = page["missed_wins"]
    assert [(m["seat"], m["ply"], m["turns"]) for m in missed] == [(0, 12, 2), (1, 15, 2)]
    assert [ann.history(room)[m["seq"] - 1]["state"]["ply"] for m in missed] == [13, 16]
    assert msgspec.to_builtins(from_file.missed_wins) == missed


def test_a_missed_win_is_tried_again_from_the_first_seat_and_counts_for_nothing(server):
    _, bob, room = duel_with_two_missed_wins(server)

    opened = bob.ok("retry", room=room, ply=15, key="once")
    first = opened["state"]
    assert bob.ok("retry", room=room, ply=15, key="once")["room"] == opened["room"] != room
    assert first["puzzle"] == {"number": None, "turns": 2, "turns_left": 2, "today": False}
    mine, theirs = ([each[key] for key in ("row", "col", "hp")] for each in first["chickens"])
    assert (first["chickens"][0]["name"], mine, theirs) == ("Bob", [5, 9, 1], [0, 9, 3])

    act(bob, opened["room"], "move")
    server.settle()
    assert bob.state(opened["room"])["result"] == {"winner": 1, "reason": "refuted"}

    again = bob.ok("rematch", room=opened["room"])["room"]
    server.restart()
    bob = bob.again(again)
    assert bob.state(again) == first
    for _ in range(2):
        act(bob, again, "fire")
        server.settle()
    assert bob.state(again)["result"] == {"winner": 0, "reason": "knockout"}
    progress = bob.ok("progress")
    assert (progress["solved"], progress["daily"]["tries"]) == (0, 0)


def test_only_a_forced_win_in_a_finished_duel_can_be_tried_again(server):
    ann, _, room = duel_with_two_missed_wins(server)
    running = ann.ok("create", game="duel", options={"rung": 1})["room"]

    for code, ply in (room, 0), (room, 16), (room, 500), (running, 0):
        assert ann.refused("retry", room=code, ply=ply) == "not_allowed"
    assert ann.refused("retry", room=room, ply=-2) == "bad_message"
