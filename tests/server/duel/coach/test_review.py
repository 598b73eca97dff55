"""Duels in which the mistake is known. Ann's and Bob's turns are given as words."""

from itertools import zip_longest

import pytest

from fowlplay_server.duel import Chicken
from fowlplay_server.duel.coach import analysis
from tests.support.in_memory import open_island, start_duel

# Ann walks along the top and down the right edge, where Bob waits at 7,9 and faces her.
AMBUSHED = "move move move move move down move move move", "up move" + " fire" * 7


def play(server, anns, bobs, **options):
    """Ann resigns, unless the duel is over."""
    ann, bob, room = start_duel(server, **options)
    for words in zip_longest(anns.split(), bobs.split()):
        for player, word in zip((ann, bob), words, strict=True):
            if word:
                action = {"kind": "turn", "direction": word}
                reply = player.act(room, **({"kind": word} if word in ("move", "fire") else action))
                assert reply["type"] == "ok", reply
    ann.act(room, "resign")
    return ann, room


def marks(player, room, seat=0):
    found, ply = [], 0
    while ply is not None:
        page = player.ok("review", room=room, ply=ply)
        found, ply = found + page["marks"], page["next"]
    return [mark for mark in found if mark["seat"] == seat]


def test_stepping_into_the_line_of_fire_is_marked_with_what_would_have_avoided_it(server):
    ann, room = play(server, *AMBUSHED, shot="lane")

    [mark] = marks(ann, room)

    assert (mark["ply"], mark["hp_lost"], mark["lost_game"]) == (16, 1, False)
    assert mark["played"] == {"kind": "move"} != mark["better"]
    assert mark["why"].startswith("Moving to 6,9 stepped into Bob's line of fire; ")
    assert mark["why"].endswith(" stays out of it.")
    assert ann.history(room)[mark["seq"] - 1]["events"][0]["end"] == [6, 9]


def test_a_mistake_that_the_rival_did_not_punish_is_not_marked(server):
    ann, room = play(server, AMBUSHED[0], "up move" + " fire" * 6 + " left", shot="lane")

    assert marks(ann, room) == []


def test_the_turn_that_lost_the_duel_says_so(server, monkeypatch):
    monkeypatch.setattr(Chicken, "max_hp", 1)
    ann, room = play(server, *AMBUSHED, shot="lane")

    [mark] = marks(ann, room)

    assert (mark["ply"], mark["lost_game"]) == (16, True)
    assert "which lost the duel" in mark["why"]


def test_a_second_idle_turn_is_marked(server):
    ann, room = play(server, "move down fire move", "move move up move", rules="eggs")

    [mark] = marks(ann, room)

    assert (mark["ply"], mark["better"], mark["hp_lost"]) == (4, {"kind": "move"}, 1)
    assert mark["why"] == (
        "Firing cost Ann a hit point for idling twice running; moving to 2,2 costs nothing."
    )


def test_walling_yourself_in_is_marked_where_it_happened_and_not_while_it_is_paid_for(server):
    # Ann lays a ring round 1,0 and 1,1, and at 2,0 walks into it. Until then she can turn.
    anns = "move down move left move up move" + " fire" * 11
    bobs = "move move move up move move move right move move down move move left move fire fire"
    ann, room = play(server, anns, bobs, rules="eggs")
    assert ann.state(room)["result"] == {"winner": 1, "reason": "exhausted"}

    found = marks(ann, room)

    [fatal] = [mark for mark in found if mark["lost_game"]]
    assert fatal == found[-1] and fatal["ply"] == 12
    assert "left Ann walled in by eggs" in fatal["why"]


def test_a_page_makes_few_searches_and_paging_changes_no_mark(server, monkeypatch):
    ann, room = play(server, *AMBUSHED, shot="lane")
    whole, searched, forecast_all = marks(ann, room), [], analysis.forecast_all
    monkeypatch.setattr(analysis, "SEARCHES_PER_PAGE", 2)
    monkeypatch.setattr(analysis, "forecast_all", lambda *a: searched.append(a) or forecast_all(*a))

    page = ann.ok("review", room=room)

    assert len(searched) == 2 and 0 < page["next"] < page["turns"] == 18
    assert marks(ann, room) == whole
    assert ann.ok("review", room=room, ply=500)["next"] is None


def test_anybody_with_the_code_can_review_a_duel_after_a_restart(server):
    ann, room = play(server, *AMBUSHED, shot="lane")
    before = marks(ann, room)

    server.restart()

    assert marks(server.player("Cy"), room) == before


@pytest.mark.parametrize(("number", "value"), [("damage", 2), ("stride", 3), ("max_hp", 12)])
def test_a_duel_whose_breed_has_been_tuned_since_is_refused(server, monkeypatch, number, value):
    ann, room = play(server, *AMBUSHED, shot="lane")
    monkeypatch.setattr(Chicken, number, value)

    reply = ann.ask("review", room=room)

    assert reply["code"] == "not_allowed" and "changed" in reply["message"]


def test_only_a_finished_duel_can_be_reviewed(server):
    ann, _, running = start_duel(server)
    waiting = ann.ok("create", game="duel")["room"]

    for room in (running, waiting, open_island(ann), "ISLAND"):
        assert ann.refused("review", room=room) == "not_allowed"
    ann.act(waiting, "abort")
    assert ann.ok("review", room=waiting)["marks"] == []


def test_reviews_are_limited_for_an_address(start_server):
    server = start_server(review_pages_per_minute=1)
    ann, room = play(server, "move", "move")
    ann.ok("review", room=room)

    assert server.player("Cy").ask("review", room=room)["limit"] == "review_pages_per_minute"
    server.clock.advance(60)
    ann.ok("review", room=room)


def test_the_summary_of_a_resigned_duel_names_the_turn_that_put_the_loser_behind(server):
    ann, room = play(server, "move down fire fire fire", "move move up move move", rules="fuse")

    page = ann.ok("review", room=room, ply=10)

    assert page["summary"].startswith("Ann fell behind for good at turn 5, by firing; ")
