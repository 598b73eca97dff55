"""Past a limit, the answer names it."""

from fowlplay_server.island import Island
from tests.support.in_memory import open_island, start_duel

ELSEWHERE = "192.0.2.2"


def passed(reply):
    return reply.get("code"), reply.get("limit")


def test_a_connection_that_talks_too_fast_is_slowed_and_others_are_not(start_server):
    server = start_server(message_burst=5, messages_per_second=2)
    ann = server.player()
    assert [ann.ask("list")["type"] for _ in range(5)] == ["ok"] * 4 + ["error"]
    assert passed(ann.ask("create", game="duel")) == ("rate_limited", "messages_per_second")
    assert server.manager.rooms == {}
    server.player("Bob").ok("list")
    server.clock.advance(1)
    assert [ann.ask("list")["type"] for _ in range(3)] == ["ok", "ok", "error"]


def test_a_request_past_the_rate_is_refused_without_being_looked_at(start_server):
    server = start_server(message_burst=2)
    ann, bob, room = start_duel(server)
    assert bob.refused("dance") == "rate_limited"
    assert bob.refused("watch", room="00000000") == "rate_limited"
    assert bob.act(room, "move")["code"] == "rate_limited"
    assert ann.act(room, "move")["code"] == "rate_limited"
    assert bob.updates() == []


def test_a_name_that_is_too_long_names_the_limit(server):
    hello = server.connect().ask("hello", protocol=1, name="x" * 25)
    assert passed(hello) == ("bad_message", "name_length")
    ann = server.player()
    added = ann.act(open_island(ann), "add_animal", name="x" * 25, row=0, col=0, moves="RRRR")
    assert passed(added) == ("illegal_action", "name_length")


def test_new_players_are_limited_by_address_and_returning_ones_are_not(start_server):
    server = start_server(new_players_per_minute=1)
    ann = server.player()
    hello = server.connect().ask("hello", protocol=1, name="Bob")
    assert passed(hello) == ("rate_limited", "new_players_per_minute")
    assert ann.again().welcome == ann.welcome
    server.player("Cy", address=ELSEWHERE)
    server.clock.advance(60)
    assert server.player("Bob").welcome["name"] == "Bob"


def test_past_the_wrong_code_limit_a_right_guess_looks_like_a_wrong_one(start_server):
    server = start_server(wrong_codes_per_minute=2)
    room = server.player("Ann").ok("create", game="duel")["room"]
    eve = server.player("Eve")
    assert [eve.refused("peek", room=code) for code in ("?", "00000000")] == ["no_such_room"] * 2
    for request in ("peek", "watch", "join", "history", "leave"):
        for code in ("00000001", room):
            assert passed(eve.ask(request, room=code)) == ("rate_limited", "wrong_codes_per_minute")
    server.player("Cy", address=ELSEWHERE).ok("watch", room=room)
    server.clock.advance(30)
    eve.ok("watch", room=room)


def test_a_guessing_classmate_locks_nobody_out_of_their_own_or_a_public_room(start_server):
    server = start_server(wrong_codes_per_minute=1)
    ann, bob, room = start_duel(server)
    public = bob.ok("create", game="duel", options={"public": True})["room"]
    server.player("Eve").refused("watch", room="00000000")
    back = ann.again(room, public)
    assert back.act(room, "move")["type"] == "ok"
    assert back.ok("watch", room="ISLAND")["room"] == "ISLAND"


def test_rooms_are_limited_by_address_and_in_all(start_server):
    server = start_server(rooms_per_address=1, rooms=2)
    ann, bob = server.player("Ann"), server.player("Bob", address=ELSEWHERE)
    room = ann.ok("create", game="duel", key="k")["room"]
    assert passed(ann.ask("create", game="island")) == ("limit_reached", "rooms_per_address")
    assert ann.refused("create", game="duel", breed="dodo") == "invalid_options"
    assert ann.ok("create", game="duel", key="k")["room"] == room
    bob.ok("create", game="duel")
    cy = server.player("Cy", address="192.0.2.3")
    assert passed(cy.ask("create", game="duel")) == ("limit_reached", "rooms")
    cy.ok("join", room=room)


def test_a_connection_follows_only_so_many_rooms(start_server):
    server = start_server(rooms_per_connection=1)
    _, _, full = start_duel(server)
    cy = server.player("Cy")
    own = cy.ok("create", game="duel")["room"]
    assert passed(cy.ask("watch", room=full)) == ("limit_reached", "rooms_per_connection")
    assert cy.refused("create", game="duel") == "limit_reached"
    assert cy.refused("create", game="duel", options={"seat": 2}) == "invalid_options"
    assert cy.refused("join", room=full) == "room_full"
    cy.ok("join", room=own)
    cy.ok("leave", room=own)
    cy.ok("watch", room=full)


def test_a_bot_can_play_game_after_game_without_ever_leaving(start_server):
    server = start_server(rooms_per_connection=3, rooms_per_address=1)
    bot = server.player()
    for _ in range(10):
        room = bot.ok("create", game="duel", options={"opponent": "computer"})["room"]
        bot.act(room, "resign")
    assert len(server.manager.rooms) <= 3
    assert not server.manager.quota.by_address


def test_an_island_holds_only_so_many_members_and_animals(start_server):
    server = start_server(members_per_island=2, animals_per_island=1)
    ann, bob, cy = map(server.player, ("Ann", "Bob", "Cy"))
    room = open_island(ann)
    bob.ok("join", room=room)
    assert passed(cy.ask("join", room=room)) == ("room_full", "members_per_island")
    added = bob.act(room, "add_animal", name="Hen", row=0, col=0, moves="RRRR")
    assert passed(added) == ("room_full", "animals_per_island")


def test_a_resumed_duel_counts_against_its_address_and_a_finished_one_against_nobody(start_server):
    server = start_server(rooms_per_address=2, rooms=4)
    ann, rooms = server.player(), []
    for ending in ("resign",) * 4 + ("put down",) * 3:
        room = ann.ok("create", game="duel", options={"opponent": "computer"})["room"]
        ann.act(room, "resign") if ending == "resign" else ann.ok("leave", room=room)
        rooms.append(room)

    assert [ann.ask("join", room=room).get("limit") for room in rooms[4:]] == [
        None,
        None,
        "rooms_per_address",
    ]
    assert ann.refused("queue") == "limit_reached"
    server.player("Bob", address="192.0.2.9").ok("create", game="duel")


def test_opening_and_joining_rooms_has_a_rate_and_returning_to_a_seat_has_none(start_server):
    server = start_server(seats_per_minute=3)
    ann, bob = server.player("Ann"), server.player("Bob")
    room = ann.ok("create", game="island")["room"]
    for _ in range(2):
        bob.ok("join", room=room), bob.ok("leave", room=room)

    assert bob.ask("join", room=room)["limit"] == "seats_per_minute"
    assert ann.refused("create", game="duel") == "rate_limited"
    ann.ok("join", room=room)


def test_a_large_island_is_not_walked_again_for_a_look_and_its_pages_count_for_more(
    start_server, monkeypatch
):
    server = start_server(message_burst=50)
    host, herd = server.player(), [(f"Hen {n}", 1, 1, "UD" * 32) for n in range(40)]
    room = open_island(host, herd, steps=64, tick_ms=0)
    host.act(room, "start"), host.drop()
    monkeypatch.setattr(Island, "tick", None)
    reader = server.player("Bob")

    assert reader.ok("peek", room=room)["phase"] == "over"
    assert reader.refused("check", room=room, action={"kind": "start"}) == "not_seated"
    assert [reader.ask("history", room=room).get("code") for _ in "12"] == [None, "rate_limited"]
