"""Duels with a breed from a file, as that file changes, goes and comes back."""

import logging
from contextlib import closing
from functools import partial

import pytest
from fowlplay_server.duel.breed_file import read_breed_file

from fowlplay_protocol.duel import Move
from fowlplay_server.duel import BREEDS, Game
from fowlplay_server.duel.computer import choose
from fowlplay_server.net.session import Owner
from fowlplay_server.workers.process_pool import ProcessPool
from tests.support.in_memory import start_duel
from tests.support.own_breeds import NINJA, forget_breeds, write_breed  # noqa: F401

# ruff: noqa: F811

STRONGER = NINJA.replace("max_hp = 4", "max_hp = 9")


@pytest.fixture
def offer(write_breed):
    return lambda code=NINJA: BREEDS.offer(read_breed_file(write_breed(code)))


@pytest.fixture
def restart(server, tmp_path):
    def restart(downtime=0):
        forget_breeds(tmp_path)
        server.restart(downtime)

    return restart


def ninja_duel(server):
    ann, bob = server.player("Ann"), server.player("Bob")
    room = ann.ok("create", game="duel", breed="ninja")["room"]
    bob.ok("join", room=room)
    ann.act(room, "move")
    return ann, bob, room


def ninja(player, room):
    return player.state(room)["chickens"][0]


def test_an_edit_reaches_a_new_duel_and_a_rematch_but_not_a_running_duel(server, offer):
    offer()
    ann, bob, old = ninja_duel(server)
    offer(STRONGER)
    cat, _, new = ninja_duel(server)
    bob.act(old, "move")
    bob.act(old, "resign")

    assert (ninja(ann, old)["breed"], ninja(ann, old)["max_hp"]) == ("ninja", 4)
    assert ninja(cat, new)["max_hp"] == ann.ok("info")["breeds"][-1]["hp"] == 9
    assert ann.ok("rematch", room=old)["state"]["chickens"][1]["max_hp"] == 9
    assert ann.ask("review", room=old)["type"] == "ok"  # which it is only on the old code


@pytest.mark.parametrize("now", [None, STRONGER, "raise SystemExit"])
def test_a_live_duel_waits_for_its_file_and_no_other_room_suffers(
    server, offer, restart, write_breed, caplog, now
):
    offer()
    ann, bob, room = ninja_duel(server)
    before, (cat, _, other) = ann.state(room), start_duel(server)
    write_breed().unlink() if now is None else write_breed(now)
    restart()

    assert cat.again(other).act(other, "move")["type"] == "ok"
    server.clock.advance(3_600)
    assert "breed ninja is gone or has changed" in ann.again().ask("join", room=room)["message"]
    assert [record for record in caplog.records if record.levelno >= logging.ERROR] == []

    write_breed(name="moved.py")
    bob = bob.again(room)
    assert bob.state(room) == before
    assert bob.act(room, "move")["type"] == "ok"


@pytest.mark.parametrize("is_started", [True, False])
def test_a_finished_duel_loads_and_replays_without_its_file(
    server, offer, restart, write_breed, is_started
):
    offer()
    ann = server.player("Ann")
    room = ann.ok("create", game="duel", breed="ninja")["room"]
    if is_started:
        server.player("Bob").ok("join", room=room)
    ann.act(room, "resign")
    history, last = ann.history(room), ann.state(room)
    write_breed().unlink()
    restart()

    ann = ann.again(room)
    assert (ann.history(room), ann.state(room)) == (history, last)
    if is_started:
        for request in "review", "rematch":
            assert "breed ninja is gone" in ann.ask(request, room=room)["message"]


def test_a_player_cannot_have_a_file_run_that_was_never_offered(server, write_breed, tmp_path):
    BREEDS.paths = [tmp_path]
    key = f"ninja@{read_breed_file(write_breed()).version}"

    for breed in "ninja", key:
        assert server.player().refused("create", game="duel", breed=breed) == "invalid_options"
    assert not BREEDS.is_loaded(key)


@pytest.mark.parametrize("is_on_demand", [True, False])
def test_only_the_machines_own_player_can_load_a_file(server, write_breed, tmp_path, is_on_demand):
    if is_on_demand:
        server.service.context.owner = Owner("right", tmp_path, None, None, None)

    refusal = server.player().refused("load_breed", path=str(write_breed()), secret="wrong")

    assert (refusal, "ninja" in BREEDS) == ("not_allowed", False)


def test_a_worker_plays_a_breed_whose_file_has_since_gone(offer, write_breed):
    with closing(ProcessPool("test", 1)) as pool:
        for code in NINJA, STRONGER:  # the second is loaded while the worker is running
            game = Game(offer(code)(), rules="fuse").after(Move())
            write_breed().unlink()
            job = partial(choose, game.save(), "normal", 0)
            assert pool.threads.submit(pool.run, job).result() == job()


def test_a_bot_can_look_ahead_with_its_copy_of_the_file(server, offer, tmp_path):
    offer()
    ann, _, room = ninja_duel(server)
    forget_breeds(tmp_path)

    assert Game.from_state(ann.state(room)).chickens[0].max_hp == 4
