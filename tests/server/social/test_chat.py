import pytest

from tests.support.in_memory import start_duel


def heard(viewer):
    return [(n["name"], n["seat"], n["text"]) for n in viewer.notices() if n["kind"] == "chat"]


def read(viewer, room):
    return [line["text"] for line in viewer.ok("chat", room=room)["lines"]]


def test_players_hear_spectators_only_after_the_end_even_through_a_restart(server):
    ann, bob, room = start_duel(server)
    (cy := server.player("Cy")).ok("watch", room=room)
    (ann_as_a_spectator := ann.again()).ok("watch", room=room)

    ann.ok("say", room=room, text="good  luck ")
    cy.ok("say", room=room, text="fire now!")

    assert heard(cy) == [("Ann", 0, "good luck"), ("Cy", None, "fire now!")]
    assert heard(bob) == heard(ann_as_a_spectator) == [("Ann", 0, "good luck")]
    server.restart()
    bob = bob.again(room)
    assert read(bob, room) == ["good luck"]
    bob.act(room, "resign")
    assert read(bob, room) == ["good luck", "fire now!"]
    cy.again().ok("say", room=room, text="told you")
    assert heard(bob) == [("Cy", None, "told you")]


@pytest.mark.parametrize("where", ["a duel", "the public island"])
def test_a_mute_holds_for_one_listener_until_it_is_lifted(server, where):
    ann, bob, room = start_duel(server)
    room = room if where == "a duel" else "ISLAND"
    ann.ok("watch", room=room), bob.ok("watch", room=room)
    ann.ok("mute", player=bob.welcome["player"])

    bob.ok("say", room=room, text="cluck")

    assert (heard(ann), read(ann, room), len(heard(bob))) == ([], [], 1)
    assert ann.ok("record")["muted"] == [{"player": bob.welcome["player"], "name": "Bob"}]
    ann.ok("mute", player=bob.welcome["player"], on=False)
    assert read(ann, room) == ["cluck"]
    assert bool(server.stored("SELECT * FROM chat")) == (where == "a duel")


def test_a_line_sent_again_with_its_key_is_said_once(server):
    ann, bob, room = start_duel(server)

    ann.ok("say", room="ISLAND", text="a key is for one room", key="1")

    for speaker in (ann, ann, bob):
        speaker.ok("say", room=room, text="hi", key="1")

    assert [name for name, _, _ in heard(bob)] == ["Ann", "Bob"]


def test_the_rate_is_a_players_on_all_their_connections(server):
    ann, bob, room = start_duel(server)
    for _ in range(20):
        ann.ok("say", room=room, text="spam")

    refusal = ann.again().ask("say", room=room, text="spam")

    assert (refusal["code"], refusal["limit"]) == ("rate_limited", "chat_lines_per_minute")
    bob.ok("say", room=room, text="stop")
    server.clock.advance(3)
    ann.ok("say", room=room, text="sorry")


@pytest.mark.parametrize(
    "text", ["", "x" * 201, "\x1b[2J", "a\nb", "\u202eevil", "a" + "\u0301" * 30]
)
def test_text_that_could_act_is_refused(server, text):
    ann, bob, room = start_duel(server)

    assert ann.refused("say", room=room, text=text) == "bad_message"
    assert heard(bob) == []


def test_a_line_that_cannot_be_stored_is_not_heard(server):
    ann, bob, room = start_duel(server)

    with server.failing_disk():
        assert ann.refused("say", room=room, text="hello") == "unavailable"

    assert heard(bob) == []


def test_mutes_go_when_a_player_expires(server):
    ann, _, _ = start_duel(server)
    lurker = server.player("Cy")
    ann.ok("mute", player=lurker.welcome["player"]), lurker.ok("mute", player=ann.welcome["player"])

    server.restart(downtime=31 * 86_400)

    assert server.stored("SELECT * FROM mutes") == []
