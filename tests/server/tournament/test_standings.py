"""A round robin's tie-break, and what the records say."""

import json

import pytest
from msgspec import msgpack

from tests.server.tournament.rig import Tournament

NAMES = ["P1", "P2", "P3", "P4"]


@pytest.fixture
def event(server):
    return Tournament(server, 4, format="round_robin")


def play_with_a_leaver(event):
    """P4 leaves after one round. The lower number wins, except that P3 beats P1."""
    while event.state["phase"] != "over":
        for board in event.boards:
            players = board["players"]
            winner = "P3" if set(players) == {"P1", "P3"} else min(players)
            event.play(board, players.index(winner))
        event.people["P4"].act(event.code, "sit_out")
        event.server.clock.advance(12)


def lines(standings, *fields):
    return {line["name"]: [line[field] for field in fields] for line in standings}


def exported(event):
    page = event.host.ok("export", room=event.code, table="standings", format="json")
    return json.loads(page["text"])


def test_it_does_not_matter_who_met_the_leaver_before_they_left(event):
    play_with_a_leaver(event)
    event.restart()

    expected = {"P1": [1, 2, 2], "P2": [1, 2, 2], "P3": [1, 2, 2], "P4": [4, 0, 0]}
    for standings in event.state["standings"], exported(event):
        assert lines(standings, "place", "points", "sonneborn_berger") == expected
    for name in NAMES[:3]:
        card = event.host.ok("scorecard", room=event.code, name=name)
        assert {each["rival"] for each in card["rounds"]} == set(NAMES) - {name}
        assert card["tie_breaks"] == event.state["tie_breaks"] == ["sonneborn_berger"]
        assert event.people[name].ok("record")["games"][0]["about"] == "place 1 of 4, 2 points"


def store_as_before_0_2(server, code):
    server.restart()
    for table, room in ("rooms", "id"), ("journal", "room"):
        its = f"{room} = (SELECT id FROM rooms WHERE code = ?)"
        for row, saved in server.stored(f"SELECT id, saved FROM {table} WHERE {its}", code):
            old = {
                key: value for key, value in msgpack.decode(saved).items() if key != "by_buchholz"
            }
            server.damage(f"UPDATE {table} SET saved = ? WHERE id = ?", msgpack.encode(old), row)


def test_a_round_robin_that_finished_under_buchholz_keeps_its_places(server, event):
    play_with_a_leaver(event)
    store_as_before_0_2(server, event.code)
    event.restart()

    assert [line["place"] for line in exported(event)] == [1, 1, 3, 4]
    assert len(event.host.ok("scorecard", room=event.code, name="P1")["tie_breaks"]) == 3


def test_one_that_was_still_running_is_placed_without_it(server, event):
    store_as_before_0_2(server, event.code)
    event.restart()
    play_with_a_leaver(event)
    event.restart()

    assert [line["place"] for line in exported(event)] == [1, 1, 1, 4]


def test_a_record_counts_one_point_in_the_singular(server):
    event = Tournament(server, 2)
    event.play_round()
    said = {person.ok("record")["games"][0]["about"] for person in event.people.values()}
    assert said == {"place 1 of 2, 1 point", "place 2 of 2, 0 points"}


def test_a_deserted_duel_names_the_winner_who_gets_its_point(server):
    event = Tournament(server, 2)
    (board,) = event.boards
    (first,) = event.sit_down(board, [0])
    first.act(board["room"], "move")
    first.drop()
    server.clock.advance(200)

    assert event.host.ok("watch", room=board["room"])["state"]["result"]["winner"] == 0
    assert event.points[board["players"][0]] == 1
