"""A party's host, who can stay out of the game, pause it and end it."""

import pytest


def start_party(server, pupils=1, start=True, **options):
    host = server.player("Host")
    room = host.ok("create", game="party", options=options)["room"]
    people = [server.player(f"P{number}") for number in range(1, pupils + 1)]
    for person in people:
        person.ok("join", room=room)
    if start:
        assert host.act(room, "start")["type"] == "ok"
    return host, people, room


def test_thirty_pupils_fit_beside_a_host_who_stays_out(server):
    host, _, room = start_party(server, 30, start=False, host_plays=False, rounds=1)
    assert server.player("More").refused("join", room=room) == "room_full"
    host.act(room, "start")

    state = host.again(room).state(room)
    assert sorted(score["seat"] for score in state["scores"]) == list(range(1, 31))
    assert (len(state["animals"]), state["keeper"]) == (29, 30)
    assert host.act(room, "plan_route", round=1, moves="R")["code"] == "illegal_action"
    server.clock.advance(60)
    assert (host.state(room)["phase"], host.ok("record")["games"]) == ("over", [])


@pytest.mark.parametrize("host_plays", [True, False])
def test_the_state_says_who_will_keep_the_cats(server, host_plays):
    host, _, room = start_party(server, host_plays=host_plays, rounds=6)
    state = host.state(room)
    promised = [state["keeper"], *state["keepers"]]
    server.clock.advance(600)

    events = [event for update in host.history(room) for event in update["events"]]
    assert [event["keeper"] for event in events if event["kind"] == "round_began"] == promised
    assert (len(promised), len(set(promised)), 0 in promised) == (6, 4, host_plays)


def test_a_pause_holds_the_timer_even_through_a_restart(server):
    host, (pupil,), room = start_party(server)
    assert "Only the host" in pupil.act(room, "pause")["message"]
    host.act(room, "pause")
    server.restart()
    host = host.again(room)
    server.clock.advance(600)
    assert (host.state(room)["stage"], host.state(room)["ms_left"]) == ("planning", None)

    host.act(room, "pause", on=False)
    assert host.state(room)["ms_left"] == 30_000
    server.clock.advance(30)
    assert host.state(room)["stage"] == "walking"


@pytest.mark.parametrize("at_once", [True, False])
def test_the_host_ends_it_with_the_scores_as_they_stand(server, at_once):
    host, (pupil,), room = start_party(server)
    while host.state(room)["round"] == 1:
        server.clock.advance(1)
    host.act(room, "finish", at_once=at_once)
    assert (host.state(room)["phase"] == "over") == at_once
    server.clock.advance(60)

    state = host.state(room)
    assert (state["phase"], state["round"], state["called_off"]) == ("over", 2, None)
    assert host.updates()[-1]["events"][-1]["reason"] == "finished"
    assert pupil.ok("record")["games"][0]["game"] == "party"


def test_the_room_of_a_host_who_does_not_play_waits_for_them(server):
    host, (pupil,), room = start_party(server, start=False, host_plays=False)
    host.drop()
    server.clock.advance(3599)
    assert (pupil.state(room)["phase"], pupil.state(room)["host"]) == ("waiting", 0)
    server.clock.advance(1)
    assert pupil.state(room)["called_off"] == "expired"
