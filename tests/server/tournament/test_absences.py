"""Late entrants, withdrawals, no-shows and removals. Nobody holds a round up or dodges a duel."""

import pytest

from tests.server.tournament.rig import Tournament


def sitting_out(event):
    return {line["name"] for line in event.state["standings"] if line["sits_out"]}


def test_a_late_entrant_gets_half_a_point_once(server):
    event = Tournament(server, 4, rounds=7)
    event.play_round()
    late = event.enter()
    assert event.points["P5"] == 0.5

    late.ok("leave", room=event.code)
    event.play_round()
    late.ok("join", room=event.code)
    assert event.points["P5"] == 0.5
    event.play_round()
    assert "P5" in event.paired
    assert "Half of" in server.player("Later").ask("join", room=event.code)["message"]


def test_a_round_robin_takes_nobody_late(server):
    event = Tournament(server, 6, format="round_robin")
    assert server.player("Late").refused("join", room=event.code) == "room_full"


@pytest.mark.parametrize("format", ["swiss", "round_robin"])
def test_whoever_sits_out_is_not_paired_until_they_say_so(server, format):
    event = Tournament(server, 6, format=format, rounds=5)
    person = event.people["P1"]
    person.act(event.code, "sit_out")
    assert "P1" in event.paired  # the duel in hand stands
    event.play_round()
    person.again(event.code)  # as when a page is reloaded
    event.play_round()
    assert "P1" not in event.paired
    assert len(event.paired) == 5

    person.act(event.code, "sit_out", on=False)
    event.play_round()
    assert "P1" in event.paired


def test_a_no_show_loses_after_a_minute_and_sits_out_until_they_join(server):
    event = Tournament(server, 4)
    board, other = event.boards
    event.play(other)
    absent = board["players"][0]
    (present,) = event.sit_down(board, [1])
    server.clock.advance(59)
    assert present.ok("join", room=board["room"])["state"]["clocks"] == [120_000, 120_000]
    server.clock.advance(1)

    assert event.state["pairings"][0]["result"] == {"winner": 1, "reason": "no_show"}
    assert sitting_out(event) == {absent}
    event.people[absent].ok("join", room=event.code)
    assert sitting_out(event) == set()


@pytest.mark.parametrize(
    ("choice", "hidden", "is_back"),
    [(None, False, True), (None, True, False), ("sit_out", False, False), ("leave", False, False)],
)
def test_a_phone_that_wakes_is_back_in_unless_its_player_chose_to_go(
    server, choice, hidden, is_back
):
    event = Tournament(server, 4, rounds=5)
    board, other = event.boards
    phone = event.people[name := board["players"][0]]
    if choice:
        phone.act(event.code, choice) if choice == "sit_out" else phone.ok(choice, room=event.code)
    phone.drop()
    event.play(other)
    event.sit_down(board, [1])
    server.clock.advance(60)

    phone.again().ok("watch", room=event.code, hidden=hidden)
    server.clock.advance(12)
    assert (event.state["round"], name in event.paired) == (2, is_back)


def test_the_list_of_games_calls_back_whoever_missed_their_duel(server):
    def line(person):
        (game,) = (each for each in person.ok("games")["games"] if each["room"] == event.code)
        seconds = game["due"] and game["due"] - server.clock.date()
        return game["my_turn"], game["about"], seconds, game["away"]

    event = Tournament(server, 2, rounds=3)
    absent = event.people[event.boards[0]["players"][0]]
    (present,) = event.sit_down(event.boards[0], [1])
    assert line(present) == (False, "round 1 of 3", None, False)
    server.clock.advance(60)
    assert line(absent) == (True, "round 1 of 3, you sit out", 910, True)
    absent.ok("watch", room=event.code)
    assert line(absent) == line(event.host) == (False, "round 1 of 3", 10, False)


def test_two_no_shows_hold_the_round_for_two_minutes_and_score_nothing(server):
    event = Tournament(server, 2, rounds=3)
    server.clock.advance(120)

    assert event.state["pairings"][0]["points"] == [0, 0]
    assert (event.state["stage"], sitting_out(event)) == ("too_few", {"P1", "P2"})
    assert event.state["ms_left"] == 910_000
    server.clock.advance(1000)
    assert (event.state["phase"], event.state["rounds"]) == ("over", 1)


def test_a_duel_that_both_have_deserted_is_drawn(server):
    event = Tournament(server, 2)
    people = event.sit_down(board := event.boards[0])
    for person in people:
        person.act(board["room"], "move")
    for person in people:
        person.drop()
    server.clock.advance(120)

    assert event.points == {"P1": 0.5, "P2": 0.5}


def test_whoever_walks_out_of_a_duel_loses_it_and_is_paired_again(server):
    event = Tournament(server, 2, rounds=2)
    first, _ = event.sit_down(board := event.boards[0])
    first.act(board["room"], "move")
    assert "cannot be aborted" in first.act(board["room"], "abort")["message"]
    event.people[board["players"][1]].act(board["room"], "move")
    first.ok("leave", room=board["room"])
    server.clock.advance(60)

    assert event.state["pairings"][0]["result"] == {"winner": 1, "reason": "abandoned"}
    assert sitting_out(event) == set()
    assert first.refused("rematch", room=board["room"]) == "illegal_action"


def test_two_who_stall_by_dropping_their_links_cannot_hold_the_round_for_ever(server):
    event = Tournament(server, 2, clock={"initial": 100, "increment": 0})
    people = event.sit_down(board := event.boards[0])
    for _ in range(6):
        server.clock.advance(90)
        for person in people:
            person.drop()
        people = [person.again(board["room"]) for person in people]

    assert event.state["pairings"][0]["result"] == {"winner": None, "reason": "stopped"}


def test_a_removed_entrant_forfeits_at_once_and_their_name_is_gone(server):
    event = Tournament(server, 4)
    event.play_round()
    rude, rival = (board := event.boards[0])["players"]
    (person,) = event.sit_down(board, [1])
    before = event.points[rival]
    event.order("remove", name=rude)
    server.clock.advance(1)

    assert person.state(board["room"])["phase"] == "over"
    assert event.points[rival] == before + 1
    assert rude not in str(event.state)
    assert event.people[rude].refused("say", room=board["room"], text="Hello") == "not_allowed"
    assert rude not in str(person.ok("scorecard", room=event.code, name=rival))
    assert event.people[rude].refused("join", room=event.code) == "not_allowed"
    event.play_round()
    assert len(event.paired) == 3


def test_a_duel_that_the_operator_ends_is_a_draw(server):
    event = Tournament(server, 2)
    server.loop.finish(server.manager.call_off(event.boards[0]["room"], "operator"))
    server.settle()
    assert event.points == {"P1": 0.5, "P2": 0.5}


def test_a_removed_entrant_cannot_chat_in_the_duels_either(server):
    event = Tournament(server, 3)
    (board,), rude = event.boards, event.state["pairings"][-1]["players"][0]
    event.order("remove", name=rude)

    assert event.people[rude].refused("say", room=board["room"], text="Hello") == "not_allowed"
    event.sit_down(board)[0].ok("say", room=board["room"], text="Hello")


def test_no_round_is_paired_while_only_the_host_and_the_bots_are_connected(server):
    event = Tournament(server, 3, start=False)
    event.enter(bot=True)
    event.order("start")
    server.clock.advance(1)
    for board in event.boards:
        event.play(board)
    for name in ("P1", "P2", "P3"):
        event.people[name].drop()
    server.clock.advance(300)
    assert event.state["round"] == 1

    event.people["P1"].again(event.code)
    server.clock.advance(10)
    assert event.state["round"] == 2


def test_a_leader_cannot_win_by_leaving_their_last_rival_alone(server):
    event = Tournament(server, 2, rounds=5)
    leader, rival = (board := event.boards[0])["players"]
    event.play(board)
    event.people[leader].ok("leave", room=event.code)
    server.clock.advance(1000)

    assert (event.state["phase"], event.points) == ("over", {rival: 4, leader: 1})


def test_ending_a_tournament_that_nobody_follows_ends_its_duels(server):
    event = Tournament(server, 2)
    room = event.boards[0]["room"]
    server.restart()
    server.loop.finish(server.manager.call_off(event.code, "operator"))
    assert event.host.again().ok("peek", room=room)["phase"] == "over"


def test_dropping_the_link_gives_no_time_back_against_a_computer(server):
    event = Tournament(server, 1, computers=["hard"])
    room = event.boards[0]["room"]
    person = event.people["P1"].again(room)
    for _ in range(3):
        server.clock.advance(50)
        person.drop()
        person = person.again(room)

    assert event.points == {"Hard CPU": 1, "P1": 0}
