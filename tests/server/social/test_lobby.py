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
