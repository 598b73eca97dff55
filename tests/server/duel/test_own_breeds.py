"""Duels with a user's breed on a server: it is stored, and whatever it does harms only its side."""

import logging

import msgspec
import pytest

from fowlplay_protocol.class_folder import read_program
from fowlplay_server.duel import BREEDS, Game, own_breeds
from fowlplay_server.duel.computer import choose
from fowlplay_server.duel.offered_breeds import CheckedBreed, offer
from fowlplay_server.duel.saved import SavedDuel
from fowlplay_server.net.session import Owner
from tests.support.in_memory import start_duel
from tests.support.own_breeds import NINJA, VAMPIRE, forget_breeds, write_breed  # noqa: F401

# ruff: noqa: F811

STRONGER = NINJA.replace("max_hp = 4", "max_hp = 9")
HEAD = NINJA.partition("    def ")[0] + "    range = 20\n    "


@pytest.fixture
def load(write_breed):
    """Offers a breed unchecked, as one is whose fault shows only in a rare position."""

    def load(code=NINJA):
        key = BREEDS.add(own_breeds._read(write_breed(code)))
        offer(CheckedBreed(key, {rules: BREEDS[key].info(rules) for rules in BREEDS[key].traits}))
        return key

    return load


def restart(server):
    forget_breeds()
    server.restart()


def ninja_duel(server, rival="plain", **options):
    ann, bob = server.player("Ann"), server.player("Bob")
    room = ann.ok("create", game="duel", breed="ninja", options=options)["room"]
    bob.ok("join", room=room, breed=rival)
    ann.act(room, "move")
    return ann, bob, room


def ninja(player, room):
    return player.state(room)["chickens"][0]


def test_an_edit_reaches_a_new_duel_and_a_rematch_but_not_a_running_duel(server, load):
    load()
    ann, bob, old = ninja_duel(server)
    load(STRONGER)
    cat, _, new = ninja_duel(server)
    bob.act(old, "move")
    bob.act(old, "resign")

    assert (ninja(ann, old)["breed"], ninja(ann, old)["max_hp"]) == ("ninja", 4)
    assert ninja(cat, new)["max_hp"] == ann.ok("info")["breeds"][-1]["hp"] == 9
    assert ann.ok("rematch", room=old)["state"]["chickens"][1]["max_hp"] == 9
    assert ann.ask("review", room=old)["type"] == "ok"  # which it is only on the old code


def test_a_duel_goes_on_and_is_reviewed_without_its_file(server, load, write_breed):
    load()
    ann, bob, room = ninja_duel(server)
    before = ann.state(room)
    write_breed().unlink()
    restart(server)

    ann, bob = ann.again(room), bob.again(room)
    assert bob.state(room) == before
    assert bob.act(room, "move")["type"] == bob.act(room, "resign")["type"] == "ok"
    restart(server)
    ann = ann.again(room)
    assert ann.ask("review", room=room)["type"] == "ok"
    assert ann.ok("rematch", room=room)["state"]["chickens"][1]["max_hp"] == 4


def test_a_duel_stored_with_no_code_goes_on_once_its_file_is_offered(server, load, write_breed):
    load()
    ann, bob, room = ninja_duel(server)
    before, (cat, _, other) = ann.state(room), start_duel(server)
    live = server.manager.rooms[room]
    duel = msgspec.msgpack.decode(live.room.save(), type=SavedDuel)
    duel.game, duel.report = duel.report.game, None
    old_key = f"ninja@{own_breeds._text_hash(read_program(write_breed()))}"
    as_released = msgspec.to_builtins(duel)
    as_released["breeds"][0] = as_released["game"]["chickens"][0]["breed"] = old_key
    live.room.save = lambda: msgspec.msgpack.encode(as_released)
    ann.act(room, "draw")
    restart(server)

    assert cat.again(other).act(other, "move")["type"] == "ok"
    assert "file of the breed ninja" in ann.again().ask("join", room=room)["message"]
    load()
    bob = bob.again(room)
    assert bob.state(room) == before
    assert bob.act(room, "move")["type"] == "ok"


@pytest.mark.parametrize(
    "hook",
    [
        "def after_being_hit(self, enemy): 1 / 0",
        "def absorbs(self, damage):\n        while True: pass",
        "def after_being_hit(self, enemy): enemy.square = self.square; return []",
        "def status(self): return ('\\x1b[2J',) if self.hits_taken else ()",
        "def hit(self, damage): __import__('posix')._exit(0)",
    ],
)
def test_a_breed_that_fails_when_it_is_hit_loses_and_its_rival_does_not(server, load, caplog, hook):
    caplog.set_level(logging.INFO)
    key = load(HEAD + hook)
    ann, bob, room = ninja_duel(server, "fried", rules="fuse")
    bob.act(room, "turn", direction="up")
    for player in ann, bob, ann, bob, ann, bob, ann:
        player.act(room, "move")
    assert bob.act(room, "fire")["type"] == "ok"

    assert bob.state(room)["result"] == {"winner": 1, "reason": "crashed"}
    assert f"crashed, by the breed {key}" in caplog.text
    assert [record for record in caplog.records if record.levelno >= logging.ERROR] == []


def test_the_first_state_has_the_breeds_own_aim_and_its_refusals_are_its_own(server, load):
    hooks = "def pattern(self, shot): return [(5, 5)]\n    def why_no_special(self): return 'No.'"
    load(HEAD + "special, specials = 'nap', 1\n    " + hooks)
    ann = server.player("Ann")
    reply = ann.ok("create", game="duel", breed="ninja", options={"opponent": "computer"})

    assert reply["state"]["chickens"][0]["aim"] == [[5, 5]]
    assert {"kind": "special"} not in reply["state"]["legal"]
    assert ann.act(reply["room"], "special")["message"] == "No."
    assert ann.act(reply["room"], "move")["type"] == "ok"
    server.settle()
    assert ann.state(reply["room"])["ply"] == 2


def test_a_turn_that_no_worker_can_play_changes_nothing(server, load, monkeypatch):
    from fowlplay_server.workers.process_pool import WorkerLost

    async def lost(*_):
        raise WorkerLost

    load()
    ann, bob, room = ninja_duel(server)
    with monkeypatch.context() as patch:
        patch.setattr(server.engine, "run_code", lost)
        assert bob.act(room, "move")["code"] == "unavailable"

    assert bob.act(room, "fire")["type"] == "ok"
    assert (ann.state(room)["ply"], ann.state(room)["chickens"][1]["col"]) == (2, 9)


def test_a_player_cannot_pick_a_stored_breed_that_is_not_offered(server, load):
    key = load()
    ninja_duel(server)
    restart(server)

    for breed in "ninja", key:
        assert server.player().refused("create", game="duel", breed=breed) == "invalid_options"


@pytest.mark.parametrize("is_on_demand", [True, False])
def test_only_the_machines_own_player_can_load_a_file(server, write_breed, tmp_path, is_on_demand):
    if is_on_demand:
        server.service.context.owner = Owner("right", tmp_path, None, None, None)
    ann = server.player()

    assert ann.refused("load_breed", path=str(write_breed()), secret="wrong") == "not_allowed"
    assert ann.refused("create", game="duel", breed="ninja") == "invalid_options"


@pytest.mark.parametrize(("has_file", "damage"), [(True, 2), (False, 1)])
def test_a_bot_looks_ahead_with_its_copy_of_the_file_or_with_the_numbers(
    server, load, write_breed, monkeypatch, has_file, damage
):
    load()
    ann, _, room = ninja_duel(server)
    forget_breeds()
    monkeypatch.setenv("FOWLPLAY_BREEDS", str(write_breed()) if has_file else "")
    me = Game.from_state(ann.state(room)).chickens[0]

    assert (me.max_hp, me.damage_to(me)) == (4, damage)


@pytest.mark.parametrize(
    "hook",
    [
        "def damage_to(self, enemy): 1 / 0",
        "def advance(self): self.square = (4, 5) if self.square[0] != 4 else (5, 4); return []",
        "def end_turn(self): sum(range(20_000))",
    ],
)
@pytest.mark.parametrize("rules", ["classic", pytest.param("fuse", marks=pytest.mark.long)])
def test_the_computer_answers_whatever_a_breed_does_in_its_search(load, hook, rules):
    game = Game(BREEDS[load(HEAD + hook)](), BREEDS[load(VAMPIRE)](), rules=rules)
    game.enemy.square = (0, 2)
    ticks = iter(range(10**9))

    action = choose(game.save(), "hard", 0, seconds=50, clock=lambda: next(ticks))
    assert action in game.legal_actions()
