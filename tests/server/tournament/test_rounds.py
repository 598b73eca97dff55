"""From the first entrant to the winner."""

import pytest

from tests.server.tournament.rig import Tournament


def test_a_round_is_shown_with_its_duels_in_which_both_already_sit(server):
    event = Tournament(server, 5)

    assert (event.state["round"], event.state["rounds"], event.state["stage"]) == (1, 3, "duels")
    *duels, bye = event.state["pairings"]
    assert (bye["room"], bye["players"][1], bye["result"]["reason"]) == (None, None, "bye")
    for board in duels:
        duel = event.host.ok("watch", room=board["room"])["state"]
        assert [chicken["name"] for chicken in duel["chickens"]] == board["players"]
        assert (duel["rules"], duel["tournament"], duel["rated"]) == ("fuse", event.code, False)
    shown = [update["state"] for update in event.host.history(event.code)]
    assert all(p["room"] or p["result"] for state in shown for p in state["pairings"])


def test_the_next_round_waits_for_the_last_duel_and_then_for_the_pause(server):
    event = Tournament(server, 4)
    first, second = event.boards
    event.play(first)
    server.clock.advance(30)
    assert (event.state["round"], event.points[first["players"][0]]) == (1, 1)

    event.play(second, winner=None)
    assert (event.state["stage"], event.state["ms_left"]) == ("break", 10_000)
    server.clock.advance(9)
    assert event.state["round"] == 1
    server.clock.advance(1)
    assert event.state["round"] == 2
    assert sorted(event.points.values()) == [0, 0.5, 0.5, 1]


def test_it_ends_on_a_winner_who_is_in_everybodys_record(server):
    event = Tournament(server, 2, pause_seconds=0)
    winner, loser = event.boards[0]["players"]
    event.play_round()

    assert event.state["phase"] == "over"
    assert event.host.updates()[-1]["events"][-1]["winner"] == event.state["members"].index(winner)
    games = event.people[winner].ok("record")["games"]
    assert [(game["game"], game["verdict"]) for game in games] == [
        ("tournament", "won"),
        ("duel", "won"),
    ]
    assert event.people[loser].ok("record")["games"][0]["about"] == "place 2 of 2, 0 points"
    assert event.host.ok("record")["games"] == []


@pytest.mark.parametrize(
    ("entrants", "format", "rounds"),
    [
        (2, "swiss", 1),
        (3, "swiss", 3),
        (30, "swiss", 5),
        (5, "round_robin", 5),
        (6, "round_robin", 5),
    ],
)
def test_the_usual_number_of_rounds_goes_by_the_field(server, entrants, format, rounds):
    assert Tournament(server, entrants, start=False, format=format).state["rounds"] == rounds


def test_only_the_host_starts_it_and_only_with_two_entrants(server):
    event = Tournament(server, 1, start=False)
    assert "two entrants" in event.host.act(event.code, "start")["message"]
    assert "Only the host" in event.enter().act(event.code, "start")["message"]


def test_a_host_who_plays_is_an_entrant_with_their_breed(server):
    host, guest = server.player("Host"), server.player("Ann")
    options = {"host_plays": True}
    code = host.ok("create", game="tournament", options=options, breed="fried")["room"]
    guest.ok("join", room=code, breed="rubber")
    host.act(code, "start")

    duel = host.ok("join", room=host.state(code)["pairings"][0]["room"])["state"]
    assert {c["name"]: c["breed"] for c in duel["chickens"]} == {"Host": "fried", "Ann": "rubber"}


@pytest.mark.parametrize(
    "options",
    [{"rules": "chess"}, {"rounds": 0}, {"format": "cup"}, {"bots": False, "computers": ["easy"]}],
)
def test_bad_options_are_refused(server, options):
    assert (
        server.player().refused("create", game="tournament", options=options) == "invalid_options"
    )


def test_a_pause_holds_the_next_round_and_not_the_duels(server):
    event = Tournament(server, 4)
    event.order("pause")
    event.play_round()
    server.clock.advance(7200)
    assert (event.state["round"], event.state["paused"], sum(event.points.values())) == (1, True, 2)

    event.order("pause", on=False)
    server.clock.advance(10)
    assert event.state["round"] == 2


def test_finishing_early_waits_for_the_duels_that_decide_it(server):
    event = Tournament(server, 4)
    event.order("finish")
    assert (event.state["phase"], event.state["rounds"]) == ("playing", 1)

    event.play_round()
    assert (event.state["phase"], event.state["round"]) == ("over", 1)
    event.order("finish")  # a repeat is harmless


def test_finishing_at_once_draws_the_unfinished_duels_and_keeps_the_rest(server):
    event = Tournament(server, 4)
    done, running = event.boards
    event.play(done)
    first, _ = event.sit_down(running)
    event.order("finish", at_once=True)
    server.clock.advance(1)

    assert event.state["phase"] == "over"
    assert [pairing["points"] for pairing in event.state["pairings"]] == [[1, 0], [0.5, 0.5]]
    assert first.state(running["room"])["result"] == {"winner": None, "reason": "stopped"}


def test_ending_the_tournament_ends_its_duels(server):
    event = Tournament(server, 2)
    (first,) = event.sit_down(board := event.boards[0], [0])
    server.loop.finish(server.manager.call_off(event.code, "operator"))
    server.settle()

    assert event.state["called_off"] == "operator"
    assert [pairing["points"] for pairing in event.state["pairings"]] == [[0.5, 0.5]]
    assert list(event.points.values()) == [0.5, 0.5]
    assert first.state(board["room"])["phase"] == "over"


def test_no_round_is_paired_while_nobody_at_all_is_connected(server):
    event = Tournament(server, 4)
    for board in event.boards:
        event.play(board)
    server.restart()
    server.clock.advance(300)
    event.host = event.host.again(event.code)
    event.people["P1"].again(event.code)
    server.clock.advance(9)
    assert event.state["round"] == 1
    server.clock.advance(1)
    assert event.state["round"] == 2


def test_coming_and_going_cannot_put_a_round_off(server):
    event = Tournament(server, 5, start=False)
    server.engine.pause()
    event.order("start")
    for on in (True, False, True):
        event.people["P1"].act(event.code, "sit_out", on=on)
    server.engine.resume()
    server.settle()

    assert (len(server.engine.asked), event.state["round"], event.points["P1"]) == (1, 1, 0)
    assert all("P1" not in board["players"] for board in event.boards)


def test_a_scorecard_adds_up_to_the_tie_breaks(server):
    event = Tournament(server, 5)
    while event.state["phase"] != "over":
        event.play_round()

    for line in event.state["standings"]:
        rounds = event.host.ok("scorecard", room=event.code, name=line["name"])["rounds"]
        assert sum(each["points"] for each in rounds) == line["points"]
        assert sum(each["buchholz"] for each in rounds) == line["buchholz"]
        assert sum(each["buchholz"] for each in rounds if not each["cut"]) == line["buchholz_cut"]
        assert sum(each["buchholz"] * each["points"] for each in rounds) == line["sonneborn_berger"]
    assert event.host.refused("scorecard", room=event.code, name="Host") == "not_allowed"


@pytest.mark.long
def test_a_full_field_fits_in_messages_and_its_results_share_updates(start_server):
    server = start_server(kib_per_address_minute=10**6, sent_mib_per_address_minute=10**6)
    event = Tournament(server, 128)
    before = event.host.seq(event.code)
    event.play_round()

    assert (event.state["round"], event.state["rounds"], len(event.boards)) == (2, 7, 64)
    assert event.host.seq(event.code) - before < 10
    assert max(event.host.sizes) < 30_000


def test_the_field_is_limited_to_128_beside_the_host(server, monkeypatch):
    monkeypatch.setattr("fowlplay_server.tournament.room.MOST_ENTRANTS", 3)
    monkeypatch.setattr("fowlplay_server.tournament.entrants.MOST_ENTRANTS", 3)
    event = Tournament(server, 3, start=False)
    assert not event.state["takes_entrants"]
    assert server.player("Late").refused("join", room=event.code) == "room_full"


@pytest.mark.parametrize("format", ["swiss", "round_robin"])
def test_a_scorecards_sums_are_the_figures_in_the_standings(server, format):
    event = Tournament(server, 5, format=format, rounds=3)
    server.clock.advance(1)
    for winner in 0, None, 1:
        event.play_round(winner)

    assert event.state["round"] >= 3
    for line in event.state["standings"]:
        card = event.host.ok("scorecard", room=event.code, name=line["name"])
        assert card["sums"] == [line[column] for column in ("points", *card["tie_breaks"])]
