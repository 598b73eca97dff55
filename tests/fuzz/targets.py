"""Checks that must pass for any input. Hypothesis and the coverage-guided fuzzer share them."""

import json
import re
from contextlib import suppress

from fowlplay_client.moves_file import MovesFileError, parse_moves
from fowlplay_protocol import codec
from fowlplay_protocol.errors import Refusal
from tests.support.in_memory import open_island, start_duel

# Inputs name rooms by these, and get the real codes, which no fuzzer would guess.
DUEL, ISLAND = "DUELDUEL", "ISLEISLE"

_ANIMAL = {"kind": "add_animal", "name": "Hen", "row": 1, "col": 1, "moves": "DDDD"}
_DUEL_OPTIONS = {"rules": "classic", "shot": "lane", "opponent": "computer", "level": "easy"}
_DUEL_OPTIONS |= {"computer_breed": "fried", "seat": 1, "clock": {"initial": 1.5, "increment": 1}}
_ISLAND_OPTIONS = {"size": 9, "cats": [[3, 5], [4, 1]], "steps": 4, "tick_ms": 0, "public": True}

GOOD_REQUESTS = [
    {"id": 1, **request}
    for request in (
        {"type": "hello", "protocol": 1, "name": "Zo\u00eb", "token": None},
        {"type": "hello", "protocol": 1, "name": "", "sealed": "ab" * 43},
        {"type": "challenge", "token_id": "ab" * 8, "nonce": "cd" * 16},
        {"type": "info"},
        {"type": "preview", "room": DUEL},
        {"type": "create", "game": "duel", "options": _DUEL_OPTIONS, "breed": "fried", "key": "k"},
        {"type": "create", "game": "island", "options": _ISLAND_OPTIONS},
        {"type": "join", "room": ISLAND, "breed": "plain"},
        {"type": "watch", "room": "ISLAND"},
        {"type": "peek", "room": DUEL},
        {"type": "act", "room": DUEL, "ply": 0, "action": {"kind": "turn", "direction": "up"}},
        {"type": "act", "room": DUEL, "ply": 0, "action": {"kind": "draw"}},
        {"type": "act", "room": ISLAND, "action": _ANIMAL},
        {"type": "check", "room": ISLAND, "action": _ANIMAL},
        {"type": "leave", "room": DUEL},
        {"type": "list", "after": "A"},
        {"type": "history", "room": DUEL, "after": 1},
        {"type": "share", "room": DUEL, "secret": "s", "port": 0, "host": "127.0.0.1"},
    )
]


# Every update is a new row in one of these two.
END_OF_THE_LOG = "SELECT (SELECT max(id) FROM journal), (SELECT max(rowid) FROM bundles)"


def check_frame(server, data, as_json=False):
    """Before hello and after, `data` gets one reply, is no fault of the server's, and if refused
    changes nothing. Each frame meets new rooms, so that a finding can be replayed alone."""
    ann, bob, duel = start_duel(server)
    island = open_island(ann)
    stranger = server.connect()
    if isinstance(data, bytes):
        data = data.replace(DUEL.encode(), duel.encode()).replace(ISLAND.encode(), island.encode())
    elif as_json:
        data = data.replace(DUEL, duel).replace(ISLAND, island)
    for connection in (stranger, ann):
        if as_json:
            connection.speak_json()
        heard, stored = len(connection.received), server.stored(END_OF_THE_LOG)
        connection.raw(data)
        (reply,) = (m for m in connection.received[heard:] if m["type"] in ("ok", "error"))
        if reply["type"] == "error":
            assert reply["code"] not in ("internal", "unavailable"), reply
            assert reply["message"].isprintable() and len(reply["message"]) < 400, reply
            assert server.stored(END_OF_THE_LOG) == stored
        ping = {"type": "ping", "id": 1}  # it is still usable
        assert connection.raw(json.dumps(ping) if as_json else ping)["type"] == "ok"
    for connection in (stranger, ann, bob):
        connection.drop()


def check_decoder(data):
    """Read as a server reads a request, or as a client reads an update: a value or a refusal."""
    with suppress(Refusal):
        message = codec.decode(data)
        with suppress(Refusal):
            codec.read_request(message)
        codec.read_update(DUEL, message)


def check_moves_file(data, names, steps):
    try:
        moves = parse_moves(data, names, steps)
    except MovesFileError as error:
        assert str(error).isprintable() and len(str(error)) < 600
    else:
        assert len(moves) == len(names)
        assert all(re.fullmatch(f"[UDLR]{{{steps}}}", string) for string in moves)
