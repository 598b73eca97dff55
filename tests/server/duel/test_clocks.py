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


@pytest.mark.parametrize("how", ["drop", "leave", "unwatch"])
def test_a_friend_who_is_away_loses_only_if_their_rival_claims_it_after_a_minute(server, how):
    ann, bob, room = start_duel(server)
    assert ann.act(room, "claim")["code"] == "illegal_action"
    bob.drop() if how == "drop" else bob.ok(how, room=room)
    server.clock.advance(1)
    notice = ann.notices()[-1]
    assert (notice["kind"], notice["room"], notice["away_seconds"]) == ("presence", room, None)
    assert notice["away"] == [{"seat": 1, "ms_left": None, "clock_held": False, "claim_ms": 59_800}]
    server.clock.advance(58.75)
    assert ann.act(room, "claim")["message"] == "Your rival has 1 s left to come back."

    server.clock.advance(200)
    assert ann.updates() == []
    assert ann.act(room, "claim")["seq"] == ann.act(room, "claim")["seq"]
    assert ann.state(room)["result"] == {"winner": 0, "reason": "abandoned"}


def start_rated_duel(server):
    """The player who is to move, their rival, and their room, after a turn each."""
    players = [server.player("Ann"), server.player("Bob")]
    for player in players:
        player.ok("queue")
    server.clock.advance(1)
    room = players[0].ok("queue")["room"]
    players.sort(key=lambda player: player.ok("join", room=room)["seat"])
    for player in players:
        player.act(room, "move")
    return *players, room


def test_a_minute_away_loses_a_rated_duel_and_both_can_see_the_countdown(server):
    first, second, room = start_rated_duel(server)
    second.ok("unwatch", room=room)
    server.clock.advance(1)

    notice, (game,) = first.notices()[-1], second.ok("games")["games"]
    assert notice["away"] == [{"seat": 1, "ms_left": 59_800, "clock_held": False, "claim_ms": None}]
    assert notice["away_seconds"] == 60
    assert (game["away"], game["due"]) == (True, pytest.approx(server.clock.date() + 59, abs=0.01))
    assert ends_after(server, 59, first, room) == (0, "abandoned")


def test_coming_back_in_time_stops_the_countdown(server):
    ann, bob, room = start_duel(server)
    bob.drop()
    server.clock.advance(59)
    bob.again(room)
    server.clock.advance(200)
    assert ann.notices()[-1]["away"] == []
    assert ann.state(room)["phase"] == "playing"


def test_a_spectator_coming_and_going_does_not_restart_the_countdown(server):
    ann, bob, room = start_rated_duel(server)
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
    assert away == [{"seat": 1, "ms_left": None, "clock_held": True, "claim_ms": 60_000}]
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


def test_an_untimed_turn_shows_its_deadline_and_waits_for_a_player_who_is_away(server):
    ann, bob, room = start_duel(server, clock=None)
    assert ann.state(room)["due"] == server.clock.date() + 3600
    bob.drop()
    ann.act(room, "move")
    server.clock.advance(3599)

    bob = bob.again(room)

    assert bob.state(room)["due"] == server.clock.date() + 3600
    assert ends_after(server, 3600, ann, room) == (0, "idle")


def test_an_untimed_duel_whose_player_never_comes_back_is_lost_by_nobody(server):
    ann, bob, room = start_duel(server, clock=None)
    bob.drop()
    ann.act(room, "move")
    assert ends_after(server, 3600, ann, room) == (None, "expired")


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


def look_away(ann, room, how):
    if how == "hidden":
        ann.ok("watch", room=room, hidden=True)
    elif how == "silent":
        ann.silent = True
    else:
        ann.ok("unwatch", room=room)


@pytest.mark.parametrize("ending", ["claim", "flag"])
@pytest.mark.parametrize("how", ["hidden", "silent", "unwatch"])
def test_nobody_loses_a_duel_that_they_never_saw(server, how, ending):
    ann, bob = server.player("Ann"), server.player("Bob")
    room = ann.ok("create", game="duel")["room"]
    look_away(ann, room, how)
    bob.ok("join", room=room)
    if how == "silent" or ending == "claim":
        ann.drop()

    server.clock.advance(60 if ending == "claim" else 300)
    bob.act(room, "claim")

    assert bob.state(room)["result"] == {"winner": None, "reason": "aborted"}


@pytest.mark.parametrize("how", ["hidden", "unwatch"])
def test_a_host_who_comes_back_to_a_started_duel_has_all_their_time_and_can_lose(server, how):
    ann, bob = server.player("Ann"), server.player("Bob")
    room = ann.ok("create", game="duel")["room"]
    look_away(ann, room, how)
    bob.ok("join", room=room)
    server.clock.advance(200)

    assert ann.ok("watch", room=room)["state"]["clocks"] == [300_000, 300_000]
    assert bob.state(room)["clocks"] == [300_000, 300_000]
    assert ends_after(server, 300, bob, room) == (1, "timeout")
