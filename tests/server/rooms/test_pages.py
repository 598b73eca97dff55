"""`list` and `history`. The harness fails any message over 256 KiB."""

from dataclasses import fields

import msgpack

from fowlplay_server.limits import Limits
from tests.support.in_memory import open_island, start_duel


def listed(connection):
    return {room["room"]: room for room in connection.ok("list")["rooms"]}


def test_only_public_unfinished_rooms_are_listed(server):
    ann, bob, room = start_duel(server, public=True)
    ann.ok("create", game="duel")
    open_island(ann)
    rooms = listed(bob)
    assert rooms.keys() == {room, "ISLAND"}
    assert rooms[room] == {
        "room": room, "game": "duel", "phase": "playing", "players": ["Ann", "Bob"], "watchers": 0,
        "seated": 2, "about": "classic rules, 5 min + 3 s", "shut": False,
    }  # fmt: skip
    bob.act(room, "resign")
    assert listed(bob).keys() == {"ISLAND"}


def test_a_room_is_not_listed_before_it_is_stored(server):
    ann, bob = server.player("Ann"), server.player("Bob")
    ann.send("create", game="duel", options={"public": True, "opponent": "computer"})
    assert listed(bob).keys() == {"ISLAND"}
    assert len(listed(bob)) == 2


def test_the_list_comes_in_pages_with_each_room_once(start_server):
    ann = start_server(rooms_per_connection=150, rooms_per_address=300).player()
    made = [ann.ok("create", game="duel", options={"public": True})["room"] for _ in range(120)]
    first = ann.ok("list")
    second = ann.ok("list", after=first["next"])
    assert second["next"] is None
    assert [r["room"] for r in first["rooms"] + second["rooms"]] == sorted([*made, "ISLAND"])


def test_history_is_what_was_sent_also_for_a_live_room(server):
    ann, bob, room = start_duel(server)
    for player in (ann, bob, ann):
        server.clock.advance(1)
        player.act(room, "move")
    sent = [{key: u[key] for key in ("seq", "events", "state")} for u in ann.updates()]
    eve = server.player("Eve")
    page = eve.ok("history", room=room, after=2)
    assert (page["updates"], page["more"]) == (sent, False)
    assert [update["seq"] for update in eve.history(room)] == [1, 2, 3, 4, 5]
    for after in (5, 99):
        page = eve.ok("history", room=room, after=after)
        assert (page["updates"], page["more"]) == ([], False)


def test_a_long_history_comes_in_pages_without_gaps(server):
    ann = server.player()
    room = ann.ok("create", game="duel")["room"]
    for request in ("leave", "join") * 55:
        ann.ok(request, room=room)
    assert ann.ok("history", room=room, after=0)["more"]
    assert [update["seq"] for update in ann.history(room)] == list(range(1, 112))


def test_the_largest_island_that_the_limits_allow_fits_in_every_message(start_server):
    most = {field.name: field.metadata["most"] for field in fields(Limits)}
    biggest = {n: most[n] for n in ("name_length", "animals_per_island", "members_per_island")}
    server = start_server(
        kib_per_player_minute=10**6, kib_per_address_minute=10**6, **biggest, message_burst=10_000
    )

    def widest(number):  # four bytes a character
        return chr(0x20000 + number) * biggest["name_length"]

    host = server.player(widest(0))
    room = open_island(host, [], size=12, steps=64, tick_ms=0)
    host.drop()
    host = host.again()  # unsubscribed, to spare the test a thousand updates
    for number in range(1, biggest["members_per_island"]):
        member = server.player(widest(number))
        member.ok("join", room=room)
        member.drop()
    for number in range(biggest["animals_per_island"]):  # all meet their fate in the last tick
        host.act(room, "add_animal", name=widest(number), row=0, col=0, moves="RL" * 32)
    host.act(room, "start")

    end = host.ok("join", room=room)
    assert [a["fate"] for a in end["state"]["animals"]] == ["starved"] * 250
    pages = [host.ok("history", room=room, after=end["seq"] - back) for back in (3, 2, 1)]
    assert [(len(p["updates"]), p["more"]) for p in pages] == [(1, True), (1, True), (1, False)]
    assert len(msgpack.packb(pages[-1])) > 180_000
    first = host.ok("history", room=room, after=0)
    assert first["more"]
    assert len(msgpack.packb(first)) > 240_000


def test_a_page_of_history_never_fills_what_a_reader_has_left(start_server):
    ann = start_server(buffered_bytes=10_000).player()
    room = open_island(ann, [(f"Hen {number}", 0, 0, "RLRL") for number in range(30)])

    def page():
        return ann.ok("history", room=room)

    assert 4_000 < len(msgpack.packb(page())) < 5_000
    ann.unread_bytes = 9_999
    assert len(page()["updates"]) == 1
    assert len(ann.history(room)) == 31


def test_a_crowded_room_is_listed_with_four_names_and_the_real_count(server):
    host = server.player()
    room = host.ok("create", game="party", options={"public": True})["room"]
    for number in range(25):
        server.player(f"Pupil {number}").ok("join", room=room)
    (listed,) = (entry for entry in host.ok("list")["rooms"] if entry["room"] == room)
    assert (len(listed["players"]), listed["seated"]) == (4, 26)
