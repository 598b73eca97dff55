from pathlib import Path

import msgpack
import msgspec
import pytest

from fowlplay_protocol.duel import Move
from fowlplay_server.duel import BREEDS, RULE_SETS, FriedChicken, Game, RubberChicken
from fowlplay_server.duel.arena import match
from fowlplay_server.duel.arena.contestants import Contestant, read_contestant
from fowlplay_server.duel.arena.match import Settings, schedule
from fowlplay_server.duel.arena.stats import rate
from tests.support.in_memory import server, start_server  # noqa: F401


@pytest.mark.parametrize(
    ("text", "side"),
    [
        ("normal", Contestant("normal")),
        ("Hard:Fried", Contestant("hard", "fried")),
        ("bots/hard.py:rubber", Contestant(Path("bots/hard.py"), "rubber")),
        ("normal:", Contestant("normal")),
        (r"C:\bots\my.py", Contestant(Path(r"C:\bots\my.py"))),
        (r"C:\bots\my.py:rubber", Contestant(Path(r"C:\bots\my.py"), "rubber")),
    ],
)
def test_a_side_is_a_level_or_a_file_and_perhaps_a_breed(text, side):
    assert read_contestant(text) == side


def start(spec):
    game = match.new_game(spec)
    for action in match.opening_of(spec):
        game.play(action)
    return game


def specs(rules, one, other, games):
    return list(schedule(Settings(rules, None, 0, None), (one, other), games, list(BREEDS), False))


@pytest.mark.parametrize("rules", RULE_SETS)
def test_openings_vary_and_leave_both_unhurt_and_apart(rules):
    games = [
        start(spec) for spec in specs(rules, Contestant("easy"), Contestant("easy", "frozen"), 36)
    ]

    assert len({game.trail for game in games[::2]}) >= 17
    for game in games:
        assert game.ply >= 6 and game.turn == 0
        for chicken, enemy in (game.chickens, game.chickens[::-1]):
            assert (chicken.hp, chicken.specials_left) == (chicken.max_hp, chicken.specials)
            assert not chicken.idle_warning and enemy.square not in chicken.aim("lane")


def test_each_opening_is_played_from_both_seats_and_the_breeds_rotate():
    games = [
        start(spec) for spec in specs("eggs", Contestant("easy"), Contestant("easy", "rubber"), 4)
    ]

    assert [[chicken.breed for chicken in game.chickens] for game in games] == [
        *(["plain", "rubber"], ["rubber", "plain"]),
        *(["fried", "rubber"], ["rubber", "fried"]),
    ]
    assert games[0].trail == games[1].trail != games[2].trail


def test_a_bot_sees_the_state_that_a_server_would_send(server):  # noqa: F811
    ann = server.player("Ann")
    options = {"rules": "eggs", "opponent": "computer", "computer_breed": "rubber"}
    room = ann.ok("create", game="duel", breed="fried", options=options)["room"]
    ann.act(room, "move")
    game = Game(FriedChicken(), RubberChicken(), rules="eggs")
    game.play(Move())
    game.play(Move())
    spec = specs("eggs", Contestant(Path("Ann.py")), Contestant("normal"), 2)[0]

    state = match._state_for_bot(spec, game)

    assert msgpack.unpackb(msgspec.msgpack.encode(state)) == ann.state(room)


def test_the_interval_is_wilsons():
    # 15 of 20, with no two losses in one opening. The textbook gives 53.1% to 88.8%.
    interval = rate([1, 0] * 5 + [1, 1] * 5)

    assert (interval.rate, interval.low, interval.high) == (0.75, 0.5313, 0.8881)


def test_two_games_that_always_go_alike_count_as_one():
    assert rate([1, 1] * 15 + [0, 0] * 5) == rate([1, 0] * 5 + [1, 1] * 5)
