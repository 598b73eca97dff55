"""Envelopes, and requests that are refused."""

import msgpack

from tests.support.in_memory import open_island, start_duel

MOVE = {"kind": "move"}

UNREADABLE = [
    b"",
    b"\xc1",
    msgpack.packb({"type": "info", "id": 1})[:-2],
    msgpack.packb({"type": "info", "id": 1}) + b"\x00",
    b"\x81\xa1\xff\x01",
    b"\x91" * 5000 + b"\x01",
    b"\xdd\xff\xff\xff\xff",
    '{"type": "info", "id": 1}',
    [1, 2],
    None,
    {"type": "info"},
    {"type": "info", "id": True},
    {"type": "info", "id": 1.0},
    {"type": "info", "id": "1"},
    {"type": "info", "id": msgpack.ExtType(1, b"x")},
]


def malformed(room):
    return [
        {},
        {"type": "dance"},
        {"type": ["info"]},
        {"type": "x" * 10_000},
        {"type": "create"},
        {"type": "create", "game": "chess"},
        {"type": "create", "game": "duel", "options": []},
        {"type": "create", "game": "duel", "key": "k" * 257},
        {"type": "join", "room": 5},
        {"type": "join", "room": room.encode()},
        {"type": "act", "room": room, "action": MOVE},
        {"type": "act", "room": room, "action": MOVE, "ply": False},
        {"type": "act", "room": room, "action": MOVE, "ply": 0.0},
        {"type": "act", "room": room, "action": "move", "ply": 0},
        {"type": "act", "room": room, "action": {"kind": "\x1b[2J"}, "ply": 0},
        {"type": "act", "room": room, "action": {"kind": "turn", "direction": 1}, "ply": 0},
        {"type": "history", "room": room, "after": -1},
        {"type": "history", "room": room, "after": 2**64 - 1},
    ]


def test_a_reply_repeats_any_integer_id(server):
    ann = server.player()
    for id in [0, -1, 7, 7, 2**64 - 1, -(2**63)]:
        reply = ann.raw({"type": "list", "id": id})
        assert (reply["type"], reply["id"]) == ("ok", id)


def test_requests_sent_together_are_answered_once_each_and_in_order(server):
    ann = server.player()
    ids = [ann.send("create", game="duel"), ann.send("dance"), ann.send("info")]
    server.settle()
    assert [message["id"] for message in ann.received[1:]] == ids


def test_a_message_whose_id_cannot_be_read_gets_an_error_with_a_nil_id(server):
    ann = server.player()
    for frame in UNREADABLE:
        reply = ann.raw(frame)
        assert (reply["type"], reply["id"], reply["code"]) == ("error", None, "bad_message"), frame


def test_a_malformed_request_gets_its_id_and_a_short_printable_reason(server):
    ann, _, room = start_duel(server)
    for id, request in enumerate(malformed(room)):
        reply = ann.raw({**request, "id": id})
        assert (reply["id"], reply.get("code")) == (id, "bad_message"), request
        assert 0 < len(reply["message"]) < 250
        assert reply["message"].isprintable()


def test_the_reason_names_the_field(server):
    assert "room" in server.player().ask("join", room=5)["message"]


def test_unknown_fields_are_ignored_in_requests_and_actions(server):
    ann = server.connect()
    ann.ok("hello", protocol=1, name="Ann", agent={"bot": [1]})
    room = ann.ok("create", game="duel", options={"opponent": "computer"}, mood="good")["room"]
    assert ann.ok("act", room=room, ply=0, action={**MOVE, "style": 9}, why=None)["seq"] == 2


def test_the_first_code_that_applies_to_an_action_is_given(server):
    ann, bob, room = start_duel(server)
    eve = server.player("Eve")
    left = {"kind": "turn", "direction": "left"}  # as Bob already faces
    assert eve.refused("act", room="00000000", action=left) == "bad_message"
    assert eve.refused("act", room="00000000", action=left, ply=5) == "no_such_room"
    assert eve.refused("act", room=room, action=left, ply=5) == "not_seated"
    assert bob.refused("act", room=room, action=left, ply=5) == "stale"
    assert bob.refused("act", room=room, action=left, ply=0) == "not_your_turn"
    ann.act(room, "move")
    assert bob.refused("act", room=room, action=left, ply=1) == "illegal_action"
    assert eve.refused("join", room=room, breed="dodo") == "room_full"


def test_a_refusal_changes_nothing_and_hurts_nobody_else(server):
    ann, bob, room = start_duel(server)
    island = open_island(bob)
    waiting = bob.ok("create", game="duel")["room"]
    ann.ok("join", room=island)
    server.clock.advance(1)

    def everything():
        tables = [
            server.stored(f"SELECT * FROM {t}") for t in ("rooms", "journal", "bundles", "seats")
        ]
        return tables, {code: live.room.save() for code, live in server.manager.rooms.items()}

    before, heard = everything(), len(bob.received)
    animal = {"kind": "add_animal", "name": "Hen", "row": 0, "col": 0, "moves": "RRRX"}
    for frame in UNREADABLE + [
        {**request, "id": 1}
        for request in [
            *malformed(room),
            {"type": "act", "room": room, "action": MOVE, "ply": 1},
            {"type": "act", "room": room, "action": {"kind": "special"}, "ply": 0},
            {"type": "act", "room": room, "action": {"kind": "start"}},
            {"type": "act", "room": island, "action": {"kind": "start"}},
            {"type": "act", "room": island, "action": animal},
            {"type": "join", "room": waiting, "breed": "dodo"},
            {"type": "create", "game": "duel", "breed": "dodo"},
            {"type": "create", "game": "island", "options": {"size": 3}},
        ]
    ]:
        assert ann.raw(frame)["type"] == "error", frame
    server.clock.advance(1)
    assert everything() == before
    assert len(bob.received) == heard
    assert ann.act(room, "move")["type"] == "ok"
    assert bob.state(room)["ply"] == 1


def test_check_answers_as_act_would_and_does_nothing(server):
    ann, bob, room = start_duel(server)
    assert bob.refused("check", room=room, action=MOVE, ply=0) == "not_your_turn"
    assert ann.ok("check", room=room, action={"kind": "resign"}).keys() == {"type", "id"}
    assert bob.updates() == []
    assert ann.act(room, "move")["seq"] == 3


def test_peek_says_where_the_asker_stands_and_subscribes_to_nothing(server):
    ann, bob = server.player("Ann"), server.player("Bob")
    room = ann.ok("create", game="duel")["room"]
    fields = ("room", "game", "phase", "seat", "present", "free_seat")
    his, hers = bob.ok("peek", room=room.lower()), ann.again().ok("peek", room=room)
    assert [his[f] for f in fields] == [room, "duel", "waiting", None, False, True]
    assert [hers[f] for f in fields] == [room, "duel", "waiting", 0, True, True]
    ann.act(room, "abort")
    assert bob.updates() == []


def test_an_ordinary_server_does_not_share(server):
    assert server.player().refused("share", room="ISLAND", secret="x") == "not_allowed"
