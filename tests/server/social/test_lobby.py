from fowlplay_protocol.replies import RoomSummary
from fowlplay_server.rooms.live_room import LiveRoom


def lists(viewer):
    """What the notices since the last call showed, less the public island."""
    return [
        [(r["phase"], r["players"], r["watchers"]) for r in n["rooms"] if r["room"] != "ISLAND"]
        for n in viewer.notices()
        if n["kind"] == "lobby"
    ]


def test_the_lobby_follows_a_public_room_from_opening_to_end_and_no_private_one(server):
    ann, bob, cy, idler = map(server.player, ("Ann", "Bob", "Cy", "Idler"))
    assert [room["room"] for room in idler.ok("lobby")["rooms"]] == ["ISLAND"]
    room = ann.ok("create", game="duel", options={"public": True})["room"]

    for step in (
        lambda: bob.ok("create", game="island"),
        lambda: bob.ok("join", room=room),
        lambda: ann.act(room, "move"),
        lambda: cy.ok("watch", room=room),
        lambda: bob.act(room, "resign"),
    ):
        server.clock.advance(1)
        step()
    server.clock.advance(1)

    assert lists(idler) == [
        [("waiting", ["Ann"], 0)],
        [("playing", ["Ann", "Bob"], 0)],
        [("playing", ["Ann", "Bob"], 1)],
        [],
    ]


def test_a_lobby_that_nobody_follows_costs_nothing(server):
    timers = len(server.clock.timers)
    ann, bob = server.player("Ann"), server.player("Bob")
    ann.ok("lobby"), bob.ok("lobby")

    ann.ok("lobby", on=False), bob.drop()
    server.clock.advance(1)

    assert len(server.clock.timers) == timers


def test_pages_notices_and_turns_summarise_no_room(server, monkeypatch):
    ann, bob = server.player("Ann"), server.player("Bob")
    room = ann.ok("create", game="duel", options={"public": True})["room"]
    bob.ok("join", room=room)
    summarised = []
    monkeypatch.setattr(LiveRoom, "summary", summarised.append)

    bob.ok("lobby"), ann.act(room, "move"), server.clock.advance(1)

    assert {listed["room"] for listed in bob.ok("list")["rooms"]} == {room, "ISLAND"}
    assert summarised == []


def test_a_long_list_is_paged_in_order_and_announced_less_often(server):
    def add(code):
        server.service.manager.public_rooms.put(
            code, RoomSummary(code, "duel", "waiting", [], 0, 0)
        )

    for code in reversed(codes := [f"Z{number:04}" for number in range(5000)]):
        add(code)
    ann = server.player("Ann")
    first = ann.ok("lobby")
    assert [room["room"] for room in first["rooms"]] == ["ISLAND", *codes[:99]]
    assert ann.ok("list", after=first["next"])["next"] == codes[198]
    assert ann.ok("list", after=codes[-101])["next"] is None

    for change in range(20):
        add(f"A{change}"), server.clock.advance(0.5)
    assert len(lists(ann)) == 2
    server.clock.advance(5)
    assert len(lists(ann)) == 1
