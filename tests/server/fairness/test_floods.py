"""What one client can make a room send to the others."""

import itertools

import pytest

from tests.server.tournament.rig import Tournament
from tests.support.in_memory import start_duel

SECONDS = 8
MOST_BYTES = 8 * 40_000  # a third of what a link of 1 Mbit/s carries in that time


def flood(server, witness, requests):
    """Sends each request once the last is answered. Returns the bytes that the witness got."""
    before, ends_at = sum(witness.sizes), server.clock.now() + SECONDS
    requests = itertools.cycle(requests)
    while server.clock.now() < ends_at:
        sender, type, fields = next(requests)
        id = sender.send(type, **fields)
        server.clock.advance(0.01)
        while not any(message.get("id") == id for message in sender.received[-9:]):
            server.clock.advance(0.05)
    return sum(witness.sizes) - before


def test_an_entrant_who_toggles_sit_out_is_slowed_by_the_size_of_the_audience(server):
    event = Tournament(server, 60)
    toggles = [
        (event.people["P1"], "act", {"room": event.code, "action": {"kind": "sit_out", "on": on}})
        for on in (True, False)
    ]

    assert 50_000 < flood(server, event.people["P2"], toggles) < MOST_BYTES


@pytest.mark.parametrize("entry", ["open", "approve"])
def test_a_member_or_an_applicant_who_comes_and_goes_is_slowed(server, entry):
    event = Tournament(server, 59, start=False)
    event.order("set_entry", entry=entry)
    eve = server.player("Eve")
    requests = [(eve, type, {"room": event.code}) for type in ("join", "leave")]

    assert 50_000 < flood(server, event.people["P2"], requests) < MOST_BYTES


def test_a_watcher_who_comes_and_goes_causes_few_long_lists_of_absentees(server):
    event, eve = Tournament(server, 60, start=False), server.player("Eve")
    for person in event.people.values():
        person.drop()
    server.clock.advance(1)
    requests = [(eve, type, {"room": event.code}) for type in ("watch", "leave")]

    assert 0 < flood(server, event.host, requests) < 5_000


def test_a_player_who_is_over_the_share_still_takes_turns_at_once(start_server):
    server = start_server(sent_mib_per_player_minute=1, sent_mib_per_address_minute=1)
    ann, bob, duel = start_duel(server)
    event = Tournament(server, 0, start=False)
    ann.ok("join", room=event.code)
    for _ in range(99):
        ann.send("leave", room=event.code)
        ann.send("join", room=event.code)
    server.settle()
    waiting = bob.again().send("join", room=event.code)
    server.settle()

    assert all(message.get("id") != waiting for message in server.connections[-1].received)
    assert ann.again(duel).act(duel, "move")["type"] == bob.act(duel, "move")["type"] == "ok"


def test_somebody_alone_in_a_room_is_charged_nothing_for_sending(start_server):
    host = start_server(sent_mib_per_player_minute=1).player()
    room = host.ok("create", game="island", options={"cats": [[3, 5], [4, 1]]})["room"]

    for number in range(100):
        added = host.act(room, "add_animal", name=f"Hen {number}", row=0, col=0, moves="RRRR")
        assert added["type"] == "ok"
