"""A state offers exactly what its room would accept, whatever has happened in it."""

import shutil
from contextlib import closing, suppress
from pathlib import Path
from random import Random
from typing import get_args

import msgspec
import pytest

from fowlplay_protocol.common import Abort, Admit, Finish, Pause, Remove, SetEntry, Start
from fowlplay_protocol.duel import Draw, Fire, PlayOut, Resign
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.island import AddAnimal
from fowlplay_protocol.requests import Act, Create, Join
from fowlplay_protocol.tournament import SitOut
from fowlplay_server.duel.offers import offers_in
from fowlplay_server.duel.room import DuelRoom
from fowlplay_server.duel.saved import Proof, Series
from fowlplay_server.duel.setup import set_up
from fowlplay_server.duel.terms import Offer
from fowlplay_server.island.room import IslandRoom
from fowlplay_server.limits import Limits
from fowlplay_server.party.room import PartyRoom
from fowlplay_server.player import Player
from fowlplay_server.rooms.room import Repeat
from fowlplay_server.tournament.room import TournamentRoom
from tests.support.in_memory import Server

ANN, BOB, CY, WATCHER, LATE = (Player(n, n) for n in ("Ann", "Bob", "Cy", "Watcher", "Late"))
RELEASED = Path(__file__).parents[1] / "fixtures/released"
ENDINGS = {"abort": Abort(), "resign": Resign(), "draw": Draw(), "play_out": PlayOut()}
DUELS = {
    "friends": ({}, {}),
    "computer": ({"opponent": "computer"}, {}),
    "rated": ({}, {"rated": True}),
    "rematch": ({}, {"follows": Series("BEFORE", ["Ann", "Bob"], (1, 0))}),
    "tournament": ({}, {"tournament": "EVENT"}),
    "its computer": ({}, {"tournament": "EVENT", "levels": {1: "easy"}}),
    "walled off": ({}, {"proof": Proof(0, "MM")}),
}
ROOMS = {
    "island": (IslandRoom, {"cats": [(0, 0), (0, 1)]}),
    "party": (PartyRoom, {"rounds": 1}),
    "teacher's tournament": (TournamentRoom, {}),
    "tournament": (TournamentRoom, {"host_plays": True}),
}


def copy(room):
    return type(room)(room.save(), room.seq, room.limits, 0)


def has_effect(room, player, action):
    try:
        request = Act("ROOM", action, getattr(room.view(0), "ply", None))
        return not isinstance(room.act(player, request, 0), Repeat)
    except Refusal:
        return False


def duel_accepts(room, player, offer):
    if offer in ENDINGS:
        is_an_abort = offer == "resign" and room.phase == "waiting"
        return has_effect(room, player, ENDINGS[offer]) and not is_an_abort
    try:
        if offer == "hint":
            room.game_to_hint_at(player)
        elif offer == "rematch":
            room.prepare_rematch("ROOM", player, Random(0))
    except Refusal as refusal:
        return refusal.code == Code.NOT_YOUR_TURN
    return offer != "say" or room.may_chat(player)


@pytest.mark.parametrize("kind", DUELS)
def test_a_duel_offers_what_it_accepts(kind):
    (options, fields), rng = DUELS[kind], Random(kind)
    duel = msgspec.structs.replace(set_up(Create("duel", options), rng), **fields)
    for _ in range(12):
        room = DuelRoom(msgspec.msgpack.encode(duel), 0, Limits(), 0)
        room.join(ANN, Join(""), 0)
        for _ in range(8):
            state = room.view(0)
            for player, offered in zip([*room.seats, WATCHER], state.offers, strict=True):
                if player:
                    accepted = {o for o in get_args(Offer) if duel_accepts(copy(room), player, o)}
                    assert set(offered) == accepted, (player.name, state)
            if rng.random() < 0.25:
                has_effect(room, rng.choice([ANN, BOB]), rng.choice([Draw(), *ENDINGS.values()]))
            elif state.phase == "waiting":
                room.join(BOB, Join(""), 0)
            elif state.legal:
                has_effect(room, room.seats[state.turn], rng.choice(state.legal))


def hosted_actions(room):
    """Returns, for each kind of action, enough of them that one would change something."""
    names = [who.name for who in room.everybody]
    return {
        "start": [Start()],
        "abort": [Abort()],
        "resign": [Resign()],
        "remove": list(map(Remove, names)),
        "admit": list(map(Admit, names)),
        "set_entry": [SetEntry("approve"), SetEntry("open"), SetEntry("closed")],
        "pause": [Pause(True), Pause(False)],
        "finish": [Finish(at_once=True)],
        "sit_out": [SitOut(True), SitOut(False)],
        "add_animal": [AddAnimal("Duck", 4, 4, "RRRR"), AddAnimal(f"Hen {room.seq}", 5, 5, "RRRR")],
    }


@pytest.mark.parametrize("kind", ROOMS)
def test_a_hosted_room_offers_what_it_accepts(kind):
    (game, options), rng, seen = ROOMS[kind], Random(kind), set()
    for _ in range(10):
        room = game(game.prepare(Create(game.game, options), ANN, rng), 0, Limits(), 0)
        room.join(ANN, Join(""), 0)
        for room.seq in range(1, 14):
            state, actions = room.view(0), hosted_actions(room)
            seen.add(state.phase)
            has_nobody_to = {"admit": not state.applicants, "remove": len(room.everybody) < 2}
            unknown = {offer for offer, is_so in has_nobody_to.items() if is_so}
            member = next(iter(room.players[1:]), None)
            for player, offered in zip([ANN, member, WATCHER], state.offers, strict=True):
                if player:
                    accepted = {"say"} if room.may_chat(player) else set()
                    for offer, tried in actions.items():
                        if any(has_effect(copy(room), player, action) for action in tried):
                            accepted.add(offer)
                    assert accepted <= set(offered) <= accepted | unknown, (player.name, state)
            for seat, name in enumerate(state.members):
                if name and "remove" in state.offers[0]:
                    is_removed = has_effect(copy(room), ANN, Remove(name))
                    assert is_removed == (seat not in state.unremovable)
            newcomer = rng.choice([BOB, CY, LATE])
            if rng.random() < 0.5 and room.seat_of(newcomer) is None:
                with suppress(Refusal):
                    room.join(newcomer, Join(""), 0)
            else:
                offer = rng.choice(["start", "start", "add_animal", *actions])
                has_effect(room, ANN, rng.choice(actions[offer]))
    assert seen >= {"waiting", "playing", "over"}


def test_an_ordinary_turn_does_not_look_at_the_offers():
    room = DuelRoom(DuelRoom.prepare(Create("duel", {}), ANN, Random(0)), 0, Limits(), 0)
    for player in ANN, BOB:
        room.join(player, Join(""), 0)
    looks = []
    for player in [ANN, BOB] * 3:
        assert has_effect(room, player, room.view(0).legal[0])
        looks.append(offers_in.cache_info())

    assert looks[0] != looks[1] == looks[-1]


def test_the_last_turn_brings_the_offer_of_a_rematch():
    request = Create("duel", {"rules": "eggs"})
    room = DuelRoom(DuelRoom.prepare(request, ANN, Random(0)), 0, Limits(), 0)
    for player in ANN, BOB:
        room.join(player, Join(""), 0)
    while room.phase == "playing":
        assert has_effect(room, room.seats[room.view(0).turn], Fire())

    assert room.view(0).offers == (("rematch", "say"), ("rematch", "say"), ("say",))


@pytest.mark.parametrize(
    ("format", "name", "offers"),
    [
        *((format, "put-down duel", {"resign", "hint", "say"}) for format in "13"),
        *((format, "finished duel", {"rematch", "say"}) for format in "13"),
        *((format, "running duel", {"resign", "say"}) for format in "13"),  # its draw is on offer
        ("3", "its running duel", {"resign", "draw", "say"}),
    ],
)
def test_a_duel_that_a_release_stored_gets_its_terms(format, name, offers, tmp_path):
    contents = msgspec.json.decode((RELEASED / format / "contents.json").read_bytes())
    code = (contents["rooms"] | contents.get("hosted", {}).get("rooms", {}))[name]
    with closing(Server(Path(shutil.copy(RELEASED / format / "fowlplay.db", tmp_path)))) as server:
        state = server.player().ok("watch", room=code)["state"]

    assert set(state["offers"][0]) == offers
    assert ("draw" in state["offers"][1]) == ("running" in name)
    assert state["offers"][2] == ([] if state["tournament"] else ["say"])
