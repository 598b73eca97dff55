"""Tournaments in which the server runs entrants' code."""

import base64
import logging

import pytest

from fowlplay_protocol.class_folder import read_class
from fowlplay_server.net.session import Owner
from tests.server.tournament.rig import Tournament
from tests.server.workshop.rig import CRASHER, GIANT, TALKER, packed, said, save
from tests.support.own_breeds import write_breed  # noqa: F401

pytestmark = pytest.mark.long


def waiting(server, **options):
    return Tournament(server, 0, start=False, **options)


def enter(event, name, bot=None, **fields):
    pupil = event.server.pupil(name, bot=bot or TALKER.format(word=f"secret of {name}"))
    assert pupil.ok("enter", room=event.code, **{"breed": "plain"} | fields)["fault"] is None
    return pupil


def enter_for(event, name, bot=CRASHER, host=None, **fields):
    host = host or event.host
    version = host.ok("put_program", text=packed(bot=bot))["version"]
    return host.ask("enter_for", room=event.code, name=name, bot=version, **fields)


def names(event):
    return [line["name"] for line in event.state["standings"]]


def test_a_championship_plays_itself_through_a_restart_with_nobody_connected(server):
    event = waiting(server, format="round_robin")
    pupils = [enter(event, "Ann"), enter(event, "Bob", breed=None), enter(event, "Cy", CRASHER)]
    enter_for(event, "Di", TALKER.format(word="Di"))
    event.order("start")
    for pupil in pupils:
        assert not any(game["my_turn"] or game["due"] for game in pupil.ok("games")["games"])
    assert event.host.ok("watch", room=event.code)["presence"]["away"] == []
    server.clock.advance(5)
    server.restart(downtime=1000)
    server.clock.advance(60)
    event.host = event.host.again(event.code)
    assert (event.state["phase"], event.state["round"], event.points["Cy"]) == ("over", 3, 0)
    assert all(e["entered"] and e["bot"] and not e["sits_out"] for e in event.state["standings"])
    card = event.host.ok("scorecard", room=event.code, name="Cy")
    assert [each["reason"] for each in card["rounds"]] == ["crashed"] * 3
    assert event.host.ok("export", table="games", room=event.code)["text"].count("crashed") == 3


def test_code_and_output_reach_only_their_author_and_the_host(server, caplog):
    caplog.set_level(logging.DEBUG)
    event, eve = waiting(server, rounds=1), server.player("Eve")
    ann = enter(event, "Ann", breed=None)
    bob = enter(
        event, "Bob", "def choose(s):\n print('secret of Bob')\n raise ValueError('secret')\n"
    )
    eve.ok("watch", room=event.code)
    event.order("start")
    server.clock.advance(60)
    duel = event.state["pairings"][0]["room"]
    for room in event.code, duel:
        eve.ok("watch", room=room)
        eve.history(room)
    eve.ok("export", table="standings", room=event.code)
    eve.ok("review", room=duel)
    assert said(eve, duel) == set()
    assert said(ann, duel) <= {"secret of Ann"} and said(bob, duel) == {"secret of Bob"}
    assert said(event.host, duel) == said(ann, duel) | said(bob, duel)
    assert [who.refused("entries", room=event.code) for who in (ann, eve)] == ["not_allowed"] * 2
    public = str(eve.received)
    assert "secret" not in public + caplog.text
    # Whoever knew a version could enter it in a tournament of their own, and download it.
    assert not any(v in public for (v,) in server.stored("SELECT version FROM programs"))


def test_an_entry_changes_only_when_working_code_is_entered_again(server):
    event = waiting(server, rounds=2, format="round_robin")
    ann, _ = enter(event, "Ann"), enter(event, "Bob")
    save(ann, bot="def choose(state:\n")
    assert ann.ok("enter", room=event.code, breed="plain")["fault"]["line"] == 1
    assert ann.ok("peek", room=event.code)["mine"] == {"entry": {"bot": 1, "breed": None}}
    event.order("start")
    first = event.state["pairings"][0]["room"]
    save(ann, bot=TALKER.format(word="mended"))
    ann.ok("enter", room=event.code, breed="plain")
    server.clock.advance(60)
    second = event.state["pairings"][0]["room"]
    assert (said(ann, first), said(ann, second)) == ({"secret of Ann"}, {"mended"})
    server.loop.finish(server.manager.store.programs.forget_unused(0, 0))
    assert server.stored("SELECT count(*) FROM programs WHERE unused_since IS NULL") == [(3,)]


def test_too_strong_a_breed_needs_the_host_to_lift_the_rule(server):
    ann, fair, lifted = (
        server.pupil("Ann", breed=GIANT),
        waiting(server),
        waiting(server, any_breed=True),
    )
    refused = ann.ok("enter", room=fair.code)
    assert "too strong" in refused["fault"]["text"] and refused["trial"] > 0.65
    assert ann.ok("enter", room=lifted.code)["fault"] is None
    assert (names(fair), names(lifted)) == ([], ["Ann"])


def test_a_breed_that_the_server_offers_needs_its_trial_too(server, write_breed):  # noqa: F811
    server.service.context.owner = Owner("secret", None, None, None, None)
    ann, fair = server.player("Ann", address="127.0.0.1"), waiting(server)
    (path := write_breed()).write_text(GIANT)
    ann.ok("load_breed", path=str(path), secret="secret")
    plays = {"game": "tournament", "breed": "giant", "options": {"host_plays": True}}
    for reply in ann.ask("join", room=fair.code, breed="giant"), ann.ask("create", **plays):
        assert "too strong" in reply["message"]
    assert "too strong" in ann.ok("enter", room=fair.code, breed="giant")["fault"]["text"]
    assert ann.ok("join", room=waiting(server, any_breed=True).code, breed="giant")["seat"] == 1


def test_a_class_of_bots_is_not_held_to_its_hosts_own_share_of_the_disk(server):
    server.restart(kib_per_player_minute=24)
    event = waiting(server, rounds=3, pause_seconds=0)
    for name in "Ann", "Bob", "Cy", "Di":
        enter_for(event, name, TALKER)
    event.order("start")
    server.clock.advance(10)
    assert event.state["phase"] == "over"


def test_the_hosts_tools_work_on_entries(server):
    event = waiting(server, entry="approve", rounds=5)
    ann, bob, cy = (enter(event, name) for name in ("Ann", "Bob", "Cy"))
    save(ann, bot=TALKER.format(word="newer"))
    ann.ok("enter", room=event.code, breed="plain")
    assert names(event) == []
    event.order("set_entry", entry="open")
    event.order("remove", name="Cy")
    assert cy.refused("enter", room=event.code) == "not_allowed"
    event.order("start")
    server.clock.advance(5)
    assert said(ann, duel := event.state["pairings"][0]["room"]) == {"newer"}
    bob.ok("act", room=event.code, action={"kind": "sit_out"})
    enter(event, "Late")
    server.clock.advance(10)
    assert (event.state["round"], event.paired) == (2, {"Ann", "Late"})
    server.loop.finish(server.manager.expel({ann.welcome["player"]}))
    assert "Ann" not in names(event)
    assert "Ann" not in str(bob.ok("watch", room=duel)) + str(bob.history(duel))


def test_a_person_who_stays_away_cannot_end_a_championship_of_entered_bots(server):
    event = waiting(server, rounds=3)
    for name in "Ann", "Bob", "Cy":
        enter(event, name)
    event.enter().drop()
    event.order("start")
    event.host.drop()
    server.clock.advance(3600)
    event.host = event.host.again(event.code)
    assert (event.state["phase"], event.state["round"]) == ("over", 3)
    assert [e["name"] for e in event.state["standings"] if e["sits_out"]] == ["P1"]


def test_entries_wait_for_next_weeks_lesson_but_not_for_ever(server):
    event = waiting(server)
    enter(event, "Ann").drop()
    server.clock.advance(7.5 * 86_400)
    assert event.state["phase"] == "waiting"
    server.clock.advance(86_400)
    assert event.state["called_off"] == "expired"


def test_a_tournament_for_people_takes_a_breed_but_no_bot(server):
    event, ann = waiting(server, bots=False, any_breed=True), server.player("Ann")
    assert ann.refused("enter", room=event.code) == "not_allowed"
    assert enter_for(event, "Ivy")["code"] == "not_allowed"
    ann.ok("enter", room=event.code, by_hand=True)
    (line,) = event.state["standings"]
    assert (line["breed"], line["bot"], line["entered"]) == ("ninja", False, False)


def test_the_host_enters_and_updates_pupils_by_name_and_downloads_them_all(server, tmp_path):
    event = waiting(server, any_breed=True)
    ann = enter(event, "Ann", breed=None)
    event.order("set_entry", entry="closed")
    giant = event.host.ok("put_program", text=packed("breed.py", breed=GIANT))["version"]
    enter_for(event, "Ivy")
    enter_for(event, "Gone")
    event.order("remove", name="Gone")
    server.restart()
    event.host, ann = event.host.again(event.code), ann.again()
    assert enter_for(event, "Ivy", TALKER, own_breed=giant)["fault"] is None
    assert enter_for(event, "Jo", "import nothing")["fault"]["line"] == 1
    refused = enter_for(event, "ann"), enter_for(event, "Gone"), enter_for(event, "Kim", host=ann)
    assert [each["code"] for each in refused] == ["not_allowed"] * 3
    assert names(event) == ["Ann", "Ivy"]

    (file := tmp_path / "class.zip").write_bytes(
        base64.b64decode(event.host.ok("entries", room=event.code)["text"])
    )
    found = {
        each.name: (each.bot.files["bot.py"].decode(), each.breed.files["breed.py"].decode())
        for each in read_class(file)
    }
    drafts = ann.ok("workshop")
    assert found == {
        "Ann": (drafts["bot"]["text"], drafts["breed"]["text"]),
        "Ivy": (TALKER, GIANT),
    }
