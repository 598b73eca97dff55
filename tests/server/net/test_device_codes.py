"""Codes that bring a player, or one seat of theirs, to another device."""

import json
import secrets

import pytest

from fowlplay_protocol import tokens
from fowlplay_server.storage import players


def signed(token):
    exchange = tokens.Exchange(tokens.hash_token(token), tokens.new_nonce(), "")
    return {"nonce": exchange.client_nonce, "proof": exchange.code_proof}


def code_from(player, **fields):
    token = player.welcome["token"]
    reply = player.ok("device_code", **(asked := signed(token)), **fields)
    exchange = tokens.Exchange(tokens.hash_token(token), asked["nonce"], reply["nonce"])
    return json.loads(exchange.mask(bytes.fromhex(reply["sealed"])))["code"]


def device(server, code):
    return server.player("", secrets.token_urlsafe(32), code=code)


def refusal(server, code, token=None):
    token = token or secrets.token_urlsafe(32)
    return server.connect().refused("hello", protocol=1, name="", token=token, code=code)


def duel(server, **options):
    ann, bob = server.player("Ann"), server.player("Bob")
    room = ann.ok("create", game="duel", options=options)["room"]
    bob.ok("join", room=room)
    return ann, bob, room


def games(player):
    return {game["room"] for game in player.ok("games")["games"]}


def test_a_code_brings_the_player_and_their_games_once_and_both_devices_go_on(server):
    ann, _, room = duel(server)
    code = code_from(ann)
    server.restart()

    phone = device(server, code.lower().replace("-", " "))

    assert phone.welcome["player"] == ann.welcome["player"] and games(phone) == {room}
    assert refusal(server, code) == "bad_token"
    token = phone.welcome["token"]
    assert server.player("", token, code=code).welcome["name"] == "Ann"  # its reply was lost
    assert server.player("", ann.welcome["token"]).welcome["name"] == "Ann"
    assert server.connect().ok(
        "challenge", token_id=tokens.challenge_for(token).token_id, nonce="0" * 32
    )
    assert server.stored("SELECT hash FROM devices") == [(tokens.hash_token(token),)]
    assert device(server, code_from(phone)).welcome["name"] == "Ann"


def test_a_code_lasts_ten_minutes_or_until_the_next_and_is_no_token(server):
    ann, bob = server.player("Ann"), server.player("Bob")
    replaced, anns, bobs = code_from(ann), code_from(ann), code_from(bob)
    assert refusal(server, replaced) == "bad_token"
    assert refusal(server, None, token=anns.replace("-", "")) == "bad_token"
    assert refusal(server, anns, token="short") == "bad_message"

    server.clock.advance(599)
    assert device(server, anns).welcome["name"] == "Ann"
    server.clock.advance(2)
    assert refusal(server, bobs) == "bad_token"


def test_past_the_limit_on_guesses_even_the_right_code_waits(start_server):
    server = start_server(wrong_codes_per_minute=3)
    code = code_from(server.player("Ann"))
    guessers = [server.connect() for _ in range(8)]
    for guesser, guess in zip(guessers, ["00000-00000"] * 7 + [code], strict=True):
        guesser.send("hello", protocol=1, name="", token="t" * 32, code=guess)
    server.clock.advance(6)

    answers = [guesser.reply(1)["code"] for guesser in guessers]

    assert answers.count("bad_token") <= 4 and answers[-1] == "rate_limited"


def test_a_session_alone_gets_no_code_and_whoever_carries_it_cannot_read_one(server):
    ann = server.player("Ann")
    assert ann.refused("device_code", **signed("another token")) == "not_allowed"
    assert server.stored("SELECT * FROM devices") == []

    code = code_from(ann, page="http://barn.example/")

    assert code not in repr(ann.received) and code.encode().hex() not in repr(ann.received)


def test_a_new_key_signs_every_device_out(server):
    ann = server.player("Ann")
    phone, unused = device(server, code_from(ann)), code_from(ann)

    server.loop.finish(players.replace_token(server.manager.store, ann.welcome["player"]))

    assert refusal(server, None, phone.welcome["token"]) == refusal(server, unused) == "bad_token"


def test_a_hosts_code_is_good_for_that_room_alone(server):
    ann, bob, room = duel(server, seat=1)
    other = bob.ok("create", game="duel")["room"]

    seat = device(server, code_from(ann, room=room, name="bob"))

    assert seat.welcome["only_room"] == room and games(seat) == {room}
    seat.ok("join", room=room.lower())
    assert seat.act(room, "move")["type"] == "ok"
    seat.act(room, "resign")
    seat = server.player("", seat.welcome["token"])
    for type, fields in [
        *((type, {"room": other}) for type in ("join", "watch", "preview", "leave", "chat")),
        ("act", {"room": other, "action": {"kind": "abort"}}),
        ("rematch", {"room": room}),
        ("create", {"game": "duel"}),
        ("queue", {}),
        ("record", {}),
        ("mute", {"player": ann.welcome["player"]}),
        ("device_code", signed(seat.welcome["token"])),
    ]:
        assert seat.refused(type, **fields) == "not_allowed", type


def test_the_host_of_a_duel_is_the_host_of_its_rematch(server):
    ann, bob, first = duel(server)
    ann.act(first, "move")
    bob.act(first, "resign")
    assert ann.refused("device_code", **signed(ann.welcome["token"]), room=first, name="Bob")
    room = bob.ok("rematch", room=first)["room"]
    ann.ok("rematch", room=first)

    assert bob.refused("device_code", **signed(bob.welcome["token"]), room=room, name="Ann")
    assert device(server, code_from(ann, room=room, name="Bob")).welcome["only_room"] == room


@pytest.mark.parametrize(
    ("options", "asker", "name"),
    [({}, 1, "Ann"), ({}, 0, "Cy"), ({"public": True}, 0, "Bob")],
    ids=["a guest", "no seat", "strangers"],
)
def test_only_a_host_gets_a_code_and_only_for_a_guest(server, options, asker, name):
    *both, room = duel(server, **options)
    server.player("Cy").ok("watch", room=room)
    proof = signed(both[asker].welcome["token"])

    assert both[asker].refused("device_code", **proof, room=room, name=name) == "not_allowed"


def test_a_seat_in_a_tournament_includes_its_duels(server):
    host, bob, cy = map(server.player, ("Host", "Bob", "Cy"))
    room = host.ok("create", game="tournament", options={"host_plays": False})["room"]
    for each in bob, cy:
        each.ok("join", room=room)
    host.act(room, "start")
    server.clock.advance(10)
    (board,) = (pairing["room"] for pairing in host.state(room)["pairings"])

    seat = device(server, code_from(host, room=room, name="Bob"))

    assert games(seat) == {room, board}
    assert seat.ok("join", room=board)["seat"] is not None
    for each, rival in (bob, "Cy"), (cy, "Bob"):
        assert each.refused("device_code", **signed(each.welcome["token"]), room=board, name=rival)
