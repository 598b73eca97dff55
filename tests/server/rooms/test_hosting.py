"""What every room with a host has: its entry, its applicants, and a host who may go away."""

import pytest

pytestmark = pytest.mark.parametrize("game", ["island", "party", "tournament"])


def open_room(server, game, **options):
    host = server.player("Host")
    options = {"host_plays": True, **options} if game == "tournament" else options
    return host, host.ok("create", game=game, options=options)["room"]


def applicants(person, room):
    return (person.ok("peek", room=room)["mine"] or {}).get("applicants", [])


def test_a_closed_room_keeps_its_members_and_takes_no_newcomer(server, game):
    host, room = open_room(server, game)
    ann, bob = server.player("Ann"), server.player("Bob")
    ann.ok("join", room=room)
    assert "Only the host" in ann.act(room, "set_entry", entry="closed")["message"]
    seq = host.act(room, "set_entry", entry="closed")["seq"]
    assert host.act(room, "set_entry", entry="closed")["seq"] == seq

    assert "closed" in bob.ask("join", room=room)["message"]
    assert bob.refused("say", room=room, text="Hello") == "not_allowed"
    assert ann.again().ok("join", room=room)["seat"] == 1
    host.act(room, "set_entry", entry="open")
    assert bob.ok("join", room=room)["seat"] == 2


def test_only_the_host_sees_a_name_until_it_is_approved(server, game):
    host, room = open_room(server, game, entry="approve")
    ann, rude, watcher = server.player("Ann"), server.player("Rude"), server.player("Cy")
    watcher.ok("watch", room=room)
    for person in (ann, rude, ann):
        assert person.ok("join", room=room)["seat"] is None
    assert rude.refused("say", room=room, text="Hello") == "not_allowed"
    server.restart()
    host, ann, rude, watcher = (each.again() for each in (host, ann, rude, watcher))

    assert watcher.ok("watch", room=room)["state"]["applicants"] == 2
    assert [applicants(each, room) for each in (host, ann, watcher)] == [
        ["Ann", "Rude"],
        ["Ann"],
        [],
    ]
    for _ in range(2):  # a repeat is harmless
        assert host.act(room, "admit", name="ann")["type"] == "ok"
        assert host.act(room, "remove", name="Rude")["type"] == "ok"
    assert (watcher.state(room)["members"], applicants(rude, room)) == (["Host", "Ann"], [])
    assert rude.refused("join", room=room) == "not_allowed"
    assert "Rude" not in str(watcher.received) + str(watcher.history(room))


@pytest.mark.parametrize(("entry", "members"), [("open", ["Host", "Ann"]), ("closed", ["Host"])])
def test_opening_admits_the_applicants_and_closing_does_not(server, game, entry, members):
    host, room = open_room(server, game, entry="approve")
    gone = server.player("Bob")
    for person in (gone, server.player("Ann")):
        person.ok("join", room=room)
    gone.ok("leave", room=room)
    host.act(room, "set_entry", entry=entry)

    assert (host.state(room)["members"], host.state(room)["applicants"]) == (members, 0)


def test_a_removed_member_cannot_chat(server, game):
    host, room = open_room(server, game)
    (rude := server.player("Rude")).ok("join", room=room)
    host.act(room, "remove", name="Rude")
    assert rude.refused("say", room=room, text="Hello") == "not_allowed"


def test_a_person_who_is_there_stands_in_for_the_host_until_they_are_back(server, game):
    host, room = open_room(server, game)
    bot, gone, ann = server.player("Bot", bot=True), server.player("Bob"), server.player("Ann")
    for person in (bot, gone, ann):
        person.ok("join", room=room)
    gone.drop()
    host.drop()
    server.clock.advance(59)
    assert ann.state(room)["host"] == 0
    server.clock.advance(1)

    assert ann.state(room)["host"] == 3
    assert ann.act(room, "remove", name="Bob")["type"] == "ok"
    assert "cannot be removed" in ann.act(room, "remove", name="Host")["message"]
    host.again(room)
    assert ann.state(room)["host"] == 0
    assert "Only the host" in ann.act(room, "abort")["message"]


def test_an_admitted_applicant_no_longer_counts_as_a_watcher(server, game):
    host, room = open_room(server, game, entry="approve")
    server.player("Ann").ok("join", room=room)
    server.clock.advance(1)
    host.act(room, "admit", name="Ann")
    server.clock.advance(1)
    assert [notice["watchers"] for notice in host.notices()] == [1, 0]


def test_a_stand_in_who_gives_up_their_seat_is_followed_by_another(server, game):
    host, room = open_room(server, game)
    ann, bob = server.player("Ann"), server.player("Bob")
    for person in (ann, bob):
        person.ok("join", room=room)
    host.drop()
    server.clock.advance(60)
    ann.ok("leave", room=room)
    ann.ok("watch", room=room)
    server.clock.advance(60)
    assert bob.state(room)["host"] == 2


def test_the_creator_is_the_only_host_again_even_after_the_start(server, game):
    host, room = open_room(server, game)
    (ann := server.player("Ann")).ok("join", room=room)
    host.drop()
    server.clock.advance(60)
    ann.act(room, "add_animal", name="Duck", row=0, col=0, moves="RRRR")
    assert ann.act(room, "start")["type"] == "ok"
    host.again(room)
    assert (ann.state(room)["host"], ann.state(room)["phase"]) == (0, "playing")


def test_the_host_can_admit_somebody_they_declined_and_nobody_they_removed(server, game):
    host, room = open_room(server, game, entry="approve")
    ann = server.player("Ann")
    ann.ok("join", room=room)
    host.act(room, "remove", name="Ann")
    assert host.ok("peek", room=room)["mine"] == {"declined": ["Ann"]}
    assert ann.ok("peek", room=room)["why_no_seat"] == "The host has not let you in."

    host.act(room, "admit", name="Ann")
    assert ann.ok("join", room=room)["seat"] == 1
    ann.ok("say", room=room, text="Thanks")
    assert [line["name"] for line in host.ok("chat", room=room)["lines"]] == ["Ann"]
    assert "(removed)" not in str(host.history(room))

    host.act(room, "remove", name="Ann")
    assert "Nobody called" in host.act(room, "admit", name="Ann")["message"]


def test_the_lobby_says_when_a_room_is_closed(server, game):
    host, room = open_room(server, game, public=True)
    for entry in "closed", "approve":
        host.act(room, "set_entry", entry=entry)
        (listed,) = (each for each in host.ok("list")["rooms"] if each["room"] == room)
        assert listed["shut"] == (entry == "closed")
