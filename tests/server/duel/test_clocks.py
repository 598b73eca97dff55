"""Clocks, absence, and the deadline of every phase."""

import pytest

from tests.support.in_memory import start_duel

BLITZ = {"initial": 10, "increment": 2}


def ends_after(server, seconds, viewer, room):
    """The winner and reason of a duel that has to end just then."""
    server.clock.advance(seconds - 0.25)
    assert viewer.state(room)["result"] is None
    server.clock.advance(0.25)
    result = viewer.state(room)["result"]
    return result and (result["winner"], result["reason"])


def spectator(server, room):
    eve = server.player("Eve")
    eve.ok("watch", room=room)
    return eve


def test_no_clock_runs_while_the_duel_waits(server):
    room = server.player("Ann").ok("create", game="duel")["room"]
    server.clock.advance(500)
    assert server.player("Bob").ok("join", room=room)["state"]["clocks"] == [300_000, 300_000]


def test_a_turn_costs_its_time_and_earns_the_increment(server):
    ann, bob, room = start_duel(server)
    server.clock.advance(10)
    ann.act(room, "move")
    assert bob.state(room)["clocks"] == [293_000, 300_000]
    server.clock.advance(4)
    assert spectator(server, room).state(room)["clocks"] == [293_000, 296_000]


def test_running_out_of_time_loses_and_stops_the_clocks(server):
    ann, bob, room = start_duel(server, clock=BLITZ)
    ann.act(room, "move")
    assert ends_after(server, 10, ann, room) == (0, "timeout")
    server.clock.advance(5)
    assert bob.ok("join", room=room)["state"]["clocks"] == [12_000, 0]


def test_a_turn_after_the_deadline_is_too_late_even_if_the_timer_is_later(server):
    ann, bob, room = start_duel(server, clock=BLITZ)
    server.clock.jump(11)
    assert ann.act(room, "move")["code"] == "illegal_action"
    assert bob.state(room)["result"] == {"winner": 1, "reason": "timeout"}


def test_refusals_offers_and_rejoining_win_no_time(server):
    ann, bob, room = start_duel(server, clock=BLITZ)
    server.clock.advance(6)
    ann.act(room, "special")
    ann.act(room, "draw")
    ann.drop()
    server.clock.advance(1)
    ann.again(room)
    assert ends_after(server, 3, bob, room) == (1, "timeout")


@pytest.mark.parametrize("how", ["drop", "leave"])
def test_sixty_seconds_away_loses_and_the_rival_sees_the_countdown(server, how):
    ann, bob, room = start_duel(server)
    bob.drop() if how == "drop" else bob.ok("leave", room=room)
    server.clock.advance(1)
    notice = ann.notices()[-1]
    assert (notice["kind"], notice["room"]) == ("presence", room)
    assert notice["away"] == [{"seat": 1, "ms_left": 59_800, "clock_held": False}]
    assert ann.updates() == []
    assert ends_after(server, 59, ann, room) == (0, "abandoned")


def test_coming_back_in_time_stops_the_countdown(server):
    ann, bob, room = start_duel(server)
    bob.drop()
    server.clock.advance(59)
    bob.again(room)
    server.clock.advance(200)
    assert ann.notices()[-1]["away"] == []
    assert ann.state(room)["phase"] == "playing"


def test_a_spectator_coming_and_going_does_not_restart_the_countdown(server):
    ann, bob, room = start_duel(server)
    bob.drop()
    server.clock.advance(30)
    spectator(server, room).drop()
    assert ends_after(server, 30, ann, room) == (0, "abandoned")


def test_downtime_is_not_charged_and_each_clock_waits_for_its_player(server):
    ann, bob, room = start_duel(server, clock=BLITZ)
    ann.act(room, "move")
    server.restart(downtime=30)
    server.clock.advance(100)
    ann = ann.again()
    away = ann.ok("join", room=room)["presence"]["away"]
    assert away == [{"seat": 1, "ms_left": 60_000, "clock_held": True}]
    server.clock.advance(59)
    assert bob.again(room).state(room)["clocks"] == [12_000, 10_000]
    assert ends_after(server, 10, ann, room) == (0, "timeout")


def test_a_duel_that_both_have_left_is_called_off(server):
    ann, bob, room = start_duel(server, clock=BLITZ)
    eve = spectator(server, room)
    ann.drop()
    bob.drop()
    assert ends_after(server, server.limits.deserted_seconds, eve, room) == (None, "deserted")


def test_a_duel_that_nobody_joins_expires(server):
    ann = server.player()
    room = ann.ok("create", game="duel")["room"]
    assert ends_after(server, server.limits.waiting_seconds, ann, room) == (None, "expired")


def test_an_untimed_turn_has_a_deadline_too(server):
    ann, _, room = start_duel(server, clock=None)
    server.clock.advance(3000)
    ann.act(room, "move")
    assert ann.state(room)["clocks"] is None
    assert ends_after(server, server.limits.idle_seconds, ann, room) == (0, "idle")


def test_an_outage_does_not_use_up_an_untimed_turn(start_server):
    server = start_server(idle_seconds=100)
    ann, bob, room = start_duel(server, clock=None)
    ann.drop()
    bob.drop()
    server.clock.advance(200)
    bob = bob.again(room)
    ann.again(room)
    assert ends_after(server, 100, bob, room) == (1, "idle")


def test_a_flag_does_not_fall_while_no_player_can_be_heard_from(server):
    ann, bob, room = start_duel(server, clock={"initial": 10})
    ann.silent = bob.silent = True

    server.clock.advance(30)

    assert not (ann.open or bob.open)
    state = ann.again(room).state(room)
    assert (state["phase"], state["clocks"]) == ("playing", [10_000, 10_000])


def test_a_flag_falls_on_a_silent_player_whose_rival_is_there(server):
    ann, bob, room = start_duel(server, clock={"initial": 10})
    ann.silent = True

    server.clock.advance(10)

    assert bob.state(room)["result"] == {"winner": 1, "reason": "timeout"}


def test_leaving_while_the_rival_is_away_wins_no_time(server):
    ann, bob, room = start_duel(server)
    server.clock.advance(20)
    bob.drop()
    ann.ok("leave", room=room)
    server.clock.advance(30)
    assert ann.ok("watch", room=room)["state"]["clocks"] == [250_000, 300_000]


def test_leaving_while_the_rival_is_away_does_not_put_off_an_untimed_turn(start_server):
    server = start_server(idle_seconds=50)
    ann, bob, room = start_duel(server, clock=None)
    bob.drop()
    server.clock.advance(40)
    ann.ok("leave", room=room), ann.ok("watch", room=room)
    assert ends_after(server, 10, ann, room) == (1, "idle")


@pytest.mark.parametrize(("apart", "left"), [(10, 300_000), (11, 269_000)])
def test_only_links_that_are_lost_together_give_the_turns_time_back(server, apart, left):
    ann, bob, room = start_duel(server)
    server.clock.advance(20)
    bob.drop()
    server.clock.advance(apart)
    ann.drop()
    server.clock.advance(100)
    assert ann.again(room).state(room)["clocks"][0] == left


def test_one_outage_gives_time_back_only_once(server):
    ann, _, room = start_duel(server)
    server.restart()
    for _ in range(3):
        ann = ann.again(room)
        server.clock.advance(5)
        ann.drop()
    assert ann.again(room).state(room)["clocks"][0] == 285_000


def test_players_who_act_after_a_restart_without_subscribing_are_on_the_clock(server):
    ann, bob, room = start_duel(server, clock=BLITZ)
    server.restart()
    ann.again().act(room, "move", ply=0), bob.again().act(room, "move", ply=1)
    assert ends_after(server, 12, spectator(server, room), room) == (1, "timeout")


@pytest.mark.parametrize(
    ("looks_in", "result"), [(False, (None, "aborted")), (True, (1, "abandoned"))]
)
def test_nobody_loses_a_duel_that_they_never_saw(server, looks_in, result):
    ann, bob = server.player("Ann"), server.player("Bob")
    room = ann.ok("create", game="duel")["room"]
    ann.drop()
    bob.ok("join", room=room)
    server.restart()
    bob = bob.again(room)
    if looks_in:
        ann.again(room).drop()
    assert ends_after(server, 60, bob, room) == result
