import hashlib
import hmac

import pytest


def seal(connection, token, nonce="ab" * 16):
    """Follows the protocol's page, with none of our own code."""
    key = hashlib.sha256(token.encode()).digest()
    answer = connection.ok("challenge", token_id=key[:8].hex(), nonce=nonce)

    def sign(word):
        return hmac.digest(key, f"{word} {nonce} {answer['nonce']}".encode(), "sha256")

    assert answer["proof"] == sign("proof").hex()
    pad = sign("seal0") + sign("seal1")
    return bytes(byte ^ pad[i] for i, byte in enumerate(token.encode())).hex()


def test_hello_gives_a_player_their_name_and_a_token(server):
    welcome = server.connect().ok("hello", protocol=1, name="Ann")
    assert welcome.keys() == {"type", "id", "player", "name", "token", "only_room", "date"}
    assert welcome["date"] == server.clock.date()
    assert welcome["name"] == "Ann"
    assert len(welcome["token"]) >= 32


def test_a_token_brings_the_player_back_under_their_own_name_even_after_a_restart(server):
    first = server.player("Ann").welcome
    server.restart()
    assert server.player("Somebody else", first["token"]).welcome == first


def test_a_sealed_token_brings_the_player_back_and_is_not_sent_in_return(server):
    welcomes = [server.player(f"Hen {number}").welcome for number in range(20)]
    for first in welcomes:
        again = server.connect()
        welcome = again.ok("hello", protocol=1, name="", sealed=seal(again, first["token"]))
        assert welcome | {"id": 1} == first | {"token": ""}


def test_a_sealed_token_opens_no_other_connection(server):
    token = server.player().welcome["token"]
    hello = {"protocol": 1, "name": "Mal", "sealed": seal(server.connect(), token)}
    other = server.connect()
    assert other.refused("hello", **hello) == "bad_message"
    seal(other, token)  # the same challenge, word for word
    assert other.refused("hello", **hello) == "bad_token"


def test_the_stored_hash_does_not_sign_in(server):
    token = server.player().welcome["token"]
    ((stored,),) = server.stored("SELECT token_hash FROM players")
    reader = server.connect()
    seal(reader, token)
    assert reader.refused("hello", protocol=1, name="", sealed=stored.hex()) == "bad_token"
    assert reader.refused("hello", protocol=1, name="", token=stored.hex()) == "bad_token"


@pytest.mark.parametrize(
    ("token_id", "code"), [("00" * 8, "bad_token"), ("", "bad_message"), ("zz" * 8, "bad_message")]
)
def test_a_challenge_that_names_no_token_is_refused(server, token_id, code):
    server.player()
    assert server.connect().refused("challenge", token_id=token_id, nonce="ab" * 16) == code


def test_an_unknown_token_is_refused_and_the_connection_can_start_afresh(server):
    connection = server.connect()
    assert connection.refused("hello", protocol=1, name="Ann", token="nope") == "bad_token"
    assert connection.refused("info") == "hello_first"
    assert connection.ok("hello", protocol=1, name="Ann")["name"] == "Ann"


@pytest.mark.parametrize("twin", ["Ann", "ANN", " Ann ", "\uff21nn"])
def test_a_taken_or_look_alike_name_gets_a_free_variant(server, twin):
    server.player("Ann")
    assert server.player(twin).welcome["name"] == f"{twin.strip()} 2"


def test_a_class_that_all_send_the_longest_name_at_once_get_names_that_differ_and_fit(server):
    connections = [server.connect() for _ in range(60)]
    ids = [c.send("hello", protocol=1, name="x" * 24) for c in connections]
    names = {c.reply(id)["name"] for c, id in zip(connections, ids, strict=True)}
    assert len(names) == 60
    assert max(map(len, names)) == 24


def test_nobody_can_pass_for_the_computer(server):
    assert server.player("computer").welcome["name"] == "computer 2"


def test_a_name_that_would_act_on_a_terminal_is_refused(server):
    connection = server.connect()
    for name in ["", "  ", "\x1b[2J", "a\nb", "\u202eevil", "\u0301", "a" + "\u0301" * 9]:
        assert connection.refused("hello", protocol=1, name=name) == "bad_message"
    assert server.stored("SELECT * FROM players") == []


def test_a_name_that_looks_like_markup_is_kept_as_text(server):
    assert server.player("[@click=app.quit]x").welcome["name"] == "[@click=app.quit]x"


def test_a_second_hello_cannot_change_who_is_talking(server):
    ann = server.player("Ann")
    assert ann.refused("hello", protocol=1, name="Bob") == "bad_message"
    assert ann.ok("create", game="duel")["state"]["chickens"][0]["name"] == "Ann"


def test_the_first_code_that_applies_to_a_hello_is_given(server):
    new = server.connect()
    assert new.refused("hello", protocol="2", name="Ann", token="nope") == "bad_message"
    assert new.refused("hello", protocol=2, name="Ann", token="nope") == "unsupported_protocol"
    assert new.refused("watch") == "bad_message"
    assert new.refused("watch", room="nowhere") == "hello_first"


def test_info_lists_the_breeds_the_rule_sets_and_the_limits(start_server):
    info = start_server(name_length=30).player().ok("info")
    breeds = {breed["name"]: breed for breed in info["breeds"]}
    assert len(breeds) == 9
    assert [breeds["plain"][n] for n in ("hp", "damage", "range", "stride")] == [10, 1, 2, 2]
    assert all(breed["description"] for breed in breeds.values())
    assert info["rules"][0]["name"] == "classic"
    assert info["limits"]["name_length"] == 30
