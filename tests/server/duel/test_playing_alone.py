"""The ladder, the puzzles and a player's progress, through the wire."""

import msgspec
import pytest

from fowlplay_protocol.duel import DuelState, Fire, Move, Resign, Turn
from fowlplay_protocol.events import Burned, Fired
from fowlplay_server.duel import Chicken, Direction, FriedChicken, Game, puzzles
from fowlplay_server.duel.hits import HitExplainer
from fowlplay_server.duel.ladder import RIVALS
from tests.server.duel.test_slow import DAY, pass_time
from tests.support.playing_alone import puzzle_turn


def start(player, **options):
    return player.ok("create", game="duel", options=options)["room"]


def play(player, room, action):
    fields = msgspec.to_builtins(action)
    assert player.act(room, fields.pop("kind"), **fields)["type"] == "ok"


def beat(server, player, room):
    """The scripted rival walks into the edge and idles, and the player walks up and down."""
    while not (state := player.state(room))["result"]:
        game = Game.from_state(state)
        walks = [a for a in game.legal_actions() if a != Fire()]
        play(player, room, max(walks, key=lambda action: _squares_walked(game, action)))
        server.settle()
    assert player.state(room)["result"]["winner"] == 0


def _squares_walked(game, action):
    after = game.after(action)
    ahead = after.enemy.facing.step(after.enemy.square)
    return 2 * (after.enemy.square != game.mover.square) + after.board.is_free(ahead)


def turn(player, room, is_right=True):
    return puzzle_turn(msgspec.convert(player.state(room), DuelState), is_right)


def solve(server, player, room):
    while not player.state(room)["result"]:
        play(player, room, turn(player, room))
        server.settle()
    assert player.state(room)["result"]["winner"] == 0


def ladder(player):
    progress = player.ok("progress")
    won = {each["rung"]: each["star"] for each in progress["rivals"] if each["beaten"]}
    return won, progress["next_rung"]


def test_a_rung_is_a_fuse_duel_against_its_rival(server):
    ann = server.player()
    state = ann.state(room := start(ann, rung=3))
    ann.act(room, "move")

    rival = state["chickens"][1]
    assert (rival["name"], rival["breed"]) == (RIVALS[2].name, RIVALS[2].breed)
    assert [state[key] for key in ("rules", "computer", "rung", "counts")] == ["fuse", 1, 3, True]
    assert server.engine.asked[-1].level == "rung3"


def test_progress_outlasts_a_restart_and_the_games_themselves(server):
    ann = server.player()
    assert ladder(ann) == ({}, 1)
    play(ann, start(ann, rung=2), Move())
    play(ann, start(ann, rung=5), Resign())
    beat(server, ann, start(ann, rung=1))
    server.damage("DELETE FROM past_games")
    server.restart()

    assert ladder(ann.again()) == ({1: True}, 2)
    assert ladder(server.player("Bob")) == ({}, 1)


def test_a_hint_costs_the_star_even_through_a_restart_and_a_rematch_can_earn_it(server):
    ann = server.player()
    room = start(ann, rung=10)
    ann.ok("hint", room=room), ann.ok("hint", room=room)
    assert [update["events"] for update in ann.updates()] == [[{"kind": "hinted"}]]
    server.restart()
    beat(server, ann := ann.again(room), room)
    assert ladder(ann) == ({10: False}, 10)

    state = ann.ok("rematch", room=room)["state"]
    assert (state["rung"], state["counts"], state["hinted"]) == (10, True, False)


def test_a_rung_with_another_breed_does_not_count(server):
    ann = server.player()
    beat(server, ann, room := start(ann, rung=1, computer_breed="plain"))

    assert (ann.state(room)["counts"], ladder(ann)) == (False, ({}, 1))


@pytest.mark.parametrize(
    "options",
    [
        {"rung": 0},
        {"rung": 11},
        {"rung": 1, "rules": "classic"},
        {"rung": 1, "level": "easy"},
        {"rung": 1, "opponent": "human"},
        {"rung": 1, "puzzle": 1},
        {"puzzle": 0},
        {"puzzle": 10**9},
        {"puzzle": "tomorrow"},
        {"puzzle": 1, "seat": 1},
    ],
)
def test_options_that_contradict_a_rung_or_a_puzzle_are_refused(server, options):
    assert server.player().refused("create", game="duel", options=options) == "invalid_options"


def test_a_wrong_move_is_refuted_and_the_puzzle_can_be_tried_again(server):
    ann = server.player()
    room = ann.ok("create", game="duel", breed="rubber", options={"puzzle": 1})["room"]
    first = ann.state(room)
    assert first["puzzle"] == {"number": 1, "turns": 2, "turns_left": 2, "today": False}
    assert first["chickens"][0]["breed"] == "plain"
    assert ann.refused("hint", room=room) == "not_allowed" and ann.ok("games")["games"] == []

    play(ann, room, turn(ann, room, is_right=False))
    server.settle()
    assert ann.state(room)["ply"] == 2 and ann.state(room)["result"]["winner"] == 1
    rival_hp = ann.state(room)["chickens"][1]["hp"]
    assert ann.updates()[-1]["events"][-1] == {"kind": "refuted", "hp": rival_hp, "damage": 0}
    assert ann.ok("progress")["solved"] == 0

    again = ann.ok("rematch", room=room)["room"]
    assert ann.state(again) == first
    server.restart()
    solve(server, ann := ann.again(again), again)
    progress = ann.ok("progress")
    assert (progress["solved"], progress["next_puzzle"], ann.ok("record")["games"]) == (1, 2, [])


def test_everybody_has_the_same_daily_puzzle_and_a_missed_day_ends_a_streak(server, monkeypatch):
    monkeypatch.setattr(puzzles, "daily", lambda day: 1 + day % 5)  # the quick ones
    ann, bob, streaks = server.player(), server.player("Bob"), []
    for solves in True, True, False, False, True:
        room = start(ann, puzzle="today")
        assert ann.state(room)["puzzle"] == bob.state(start(bob, puzzle="today"))["puzzle"]
        if solves:
            play(ann, room, Resign())
            solve(server, ann, ann.ok("rematch", room=room)["room"])
            play(ann, start(ann, puzzle="today"), Resign())
        streaks.append((daily := ann.ok("progress")["daily"])["streak"])
        assert daily["number"] == ann.state(room)["puzzle"]["number"]
        server.restart(DAY)
        ann, bob = ann.again(), bob.again()

    assert streaks == [1, 2, 2, 0, 1]
    assert (daily["tries"], daily["solved"]) == (2, True)
    assert daily["share"].endswith("🟥🟩 Streak: 1 day.") and daily["day"] in daily["share"]


@pytest.mark.parametrize(("days", "streak"), [(1, 1), (2, 0)])
def test_a_daily_puzzle_that_is_tried_again_after_midnight_counts_for_its_day(
    server, monkeypatch, days, streak
):
    monkeypatch.setattr(puzzles, "daily", lambda day: 1 + day % 5)
    ann = server.player()
    play(ann, room := start(ann, puzzle="today"), Resign())
    server.restart(days * DAY)
    again = (ann := ann.again()).ok("rematch", room=room)
    solve(server, ann, again["room"])

    daily = ann.ok("progress")["daily"]
    assert (daily["streak"], daily["solved"], daily["tries"]) == (streak, False, 0)
    assert again["state"]["puzzle"]["today"] == bool(streak)


def test_a_duel_that_was_put_down_is_still_listed_after_an_evening_of_puzzles(server):
    ann = server.player()
    room = start(ann, rung=1)
    for _ in range(110):
        ann.ok("unwatch", room=start(ann, puzzle=1))

    assert [game["room"] for game in ann.ok("games")["games"]] == [room]


def test_a_puzzle_that_is_left_ends_on_disk_after_a_day_and_is_no_try(server):
    ann = server.player()
    ann.ok("unwatch", room=(room := start(ann, puzzle="today")))
    server.restart()
    pass_time(server, DAY + 60)

    assert server.stored("SELECT status FROM rooms WHERE code = ?", room) == [("over",)]
    assert ann.again().ok("watch", room=room)["state"]["result"]["reason"] == "expired"
    assert server.stored("SELECT * FROM feats") == server.stored("SELECT * FROM deadlines") == []


def explained(game, *actions):
    hits = HitExplainer()
    for action in actions:
        eggs, events = game.board.eggs, game.play(action)
        hits.explain(events, game, eggs)
    return events


@pytest.mark.parametrize("is_own_egg", [True, False])
def test_a_hit_along_a_fuse_has_its_path_and_says_if_the_shooter_laid_part_of_it(is_own_egg):
    game = Game(rules="fuse")
    game.enemy.square, game.enemy.facing = (1, 0), Direction.DOWN
    if is_own_egg:
        turns = Move(), Move(), Turn("left"), Fire(), Fire()
        path = (0, 1), (0, 0), (1, 0), (2, 0)
    else:
        game.mover.square, game.mover.facing = (1, 4), Direction.LEFT
        turns, path = (Fire(), Move(), Fire()), ((1, 0), (2, 0))
    (burned,) = (event for event in explained(game, *turns) if isinstance(event, Burned))

    assert (burned.path, burned.joined) == (path, is_own_egg)


@pytest.mark.parametrize(("square", "splash"), [((1, 2), (0, 2)), ((0, 3), None)])
def test_a_hit_by_a_splash_names_its_egg(square, splash):
    game = Game(FriedChicken(), Chicken(), rules="eggs")
    game.board.eggs, game.enemy.square = frozenset({(0, 2)}), square
    fired = explained(game, Fire())[0]

    assert isinstance(fired, Fired) and (fired.hit, fired.splash) == (True, splash)
