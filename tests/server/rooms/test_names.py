"""A rename holds wherever a name is shown, and a removed player's name and words are gone."""

import pytest

from fowlplay_server.storage import players
from fowlplay_server.storage.orders import ShowNewName
from tests.server.tournament.rig import Tournament
from tests.support.in_memory import start_duel

HOSTED = pytest.mark.parametrize("game", ["island", "party", "tournament"])


def rename(server, *changes):
    """Does what `admin rename` does for each person and name, and then lets the server look."""
    store, finish = server.manager.store, server.loop.finish
    for person, name in changes:
        id = person.welcome["player"]
        assert finish(players.rename(store, id, name))
        finish(store.orders.give(ShowNewName(id, finish(store.unfinished_rooms_of(id)))))
    finish(server.service.take_orders())
    server.settle()


def all_about(reader, room):
    """Returns all that the reader can be told about a room, as text."""
    asked = [reader.ok(request, room=room) for request in ("watch", "peek", "chat")]
    tables = [reader.ask("export", room=room, table=t) for t in ("standings", "games", "scores")]
    return str([*asked, *tables, reader.history(room), reader.ok("record")])


def notices(person, kind):
    return [each for each in person.received if each["type"] == "notice" and each["kind"] == kind]


def speakers(person):
    return [(notice["player"], notice["name"]) for notice in notices(person, "speaker")]


def under_way(server, game):
    """Returns a started room with its host and Rude, who has spoken and on an island has a yeti."""
    host, rude, bob = (server.player(name) for name in ("Host", "Rude", "Bob"))
    options = {"cats": [[0, 7], [8, 7]]} if game == "island" else {}
    room = host.ok("create", game=game, options=options)["room"]
    for person, animal, row in (rude, "Yeti", 2), (bob, "Hen", 3):
        person.ok("join", room=room)
        person.ok("say", room=room, text=f"{animal} forever")
        if game == "island":
            added = person.act(room, "add_animal", name=animal, row=row, col=1, moves="RRRR")
            assert added["type"] == "ok"
    assert host.act(room, "start")["type"] == "ok"
    server.clock.advance(3.2)
    return room, host, rude


def finish(server, game, room, host):
    if game != "island":
        host.act(room, "finish", at_once=True)
    server.clock.advance(5)
    assert host.state(room)["phase"] == "over"


@HOSTED
def test_an_applicant_whose_page_is_closed_is_admitted_under_the_new_name(server, game):
    host, rude = server.player("Host"), server.player("Rude")
    room = host.ok("create", game=game, options={"entry": "approve"})["room"]
    rude.ok("join", room=room)
    rude.drop()
    rename(server, (rude, "Kind"))

    assert host.updates()[-1]["events"] == [{"kind": "applicants_changed"}]
    assert host.act(room, "admit", name="Kind")["type"] == "ok"
    assert "Rude" not in all_about(host, room)


@HOSTED
@pytest.mark.parametrize("when", ["running", "over and open", "over and closed"])
def test_a_rename_holds_in_the_state_the_history_the_chat_and_the_exports(server, game, when):
    room, host, rude = under_way(server, game)
    if when != "running":
        finish(server, game, room, host)
    before = all_about(host, room)
    if when == "over and closed":
        server.restart()
        host = host.again()
    rename(server, (rude, "Kind"))

    if when != "over and closed":
        assert speakers(host) == [(rude.welcome["player"], "Kind")]
    if when == "over and open":
        assert "Kind" in notices(host, "resumed")[-1]["state"]["members"]
    after = all_about(host, room)
    assert "Rude" not in after and after.count("Kind") >= before.count("Rude") > 5
    server.restart()
    assert "Rude" not in all_about(host.again(), room)


@HOSTED
def test_a_rename_reaches_somebody_who_came_and_went(server, game):
    host, rude = server.player("Host"), server.player("Rude")
    room = host.ok("create", game=game)["room"]
    for request in "join", "leave":
        rude.ok(request, room=room)
    rename(server, (rude, "Kind"))

    assert host.history(room)[-1]["events"] == [{"kind": "left", "seat": 1, "name": "Kind"}]
    assert "Rude" not in all_about(host, room)


def test_two_players_can_swap_names_in_the_middle_of_a_walk(server):
    room, host, rude = under_way(server, "party")
    server.clock.advance(28)
    assert host.state(room)["stage"] == "walking"
    rename(server, (rude, "Spare"), (host, "Rude"), (rude, "Host"))

    history = host.again().history(room)
    assert {update["state"]["members"][0] for update in history} == {"Rude"}
    assert {update["state"]["members"][1] for update in history[1:]} == {"Host"}


def test_a_finished_duel_and_its_records_take_the_new_name(server):
    ann, bob, room = start_duel(server)
    ann.act(room, "move")
    ann.act(room, "resign")
    rename(server, (ann, "Kind, truly"))
    rename(server, (ann, "Zoe"))

    assert "Ann" not in (shown := all_about(bob, room)) and "Kind" not in shown
    assert bob.ok("record")["games"][0]["about"] == "v Zoe, classic"


def test_a_name_that_is_also_a_word_of_the_game_changes_nothing_else(server):
    odd = server.player("plain")
    room = odd.ok("create", game="duel", options={"opponent": "computer"})["room"]
    rename(server, (odd, "Kind"))

    chicken = odd.again().history(room)[0]["state"]["chickens"][0]
    assert (chicken["name"], chicken["breed"]) == ("Kind", "plain")


def test_a_watcher_of_the_public_island_is_renamed_in_its_chat(server):
    ann, rude = server.player("Ann"), server.player("Rude")
    ann.ok("watch", room="ISLAND")
    rude.ok("say", room="ISLAND", text="Hello")
    rename(server, (rude, "Kind"))

    assert speakers(ann) == [(rude.welcome["player"], "Kind")]
    assert [line["name"] for line in ann.ok("chat", room="ISLAND")["lines"]] == ["Kind"]


@HOSTED
def test_a_removed_player_and_their_words_are_gone(server, game):
    room, host, rude = under_way(server, game)
    seq = host.act(room, "remove", name="Rude")["seq"]
    assert speakers(host) == [(rude.welcome["player"], None)]
    finish(server, game, room, host)

    for _ in range(2):
        shown = all_about(host, room)
        assert "Rude" not in shown and "Yeti" not in shown and "Hen forever" in shown
        server.restart()
        host = host.again()
    assert rude.again().history(room)[seq - 1]["events"] == [{"kind": "removed", "name": "Rude"}]


def test_a_removed_entrant_is_gone_from_all_their_duels_and_loses_the_one_in_play(server):
    event, rivals = Tournament(server, 4), {}
    for is_last in False, True:
        (board,) = (each for each in event.boards if "P1" in each["players"])
        side = board["players"].index("P1")
        rivals[board["room"]] = event.people[board["players"][1 - side]]
        for person in event.sit_down(board):
            person.ok("say", room=board["room"], text=f"I am {person.welcome['name']}")
        if not is_last:
            event.play_round()
    event.order("remove", name="P1")
    server.clock.advance(1)

    (first, earlier), (second, last) = rivals.items()
    assert "P1" not in str(notices(earlier, "resumed")[-1]["state"])
    assert last.state(second)["result"] == {"winner": 1 - side, "reason": "forfeit"}
    assert last.ok("record")["games"][0]["verdict"] == "won"
    for rival in earlier, last:
        assert speakers(rival) == [(event.people["P1"].welcome["player"], None)]
    server.restart()
    for room, rival in (first, earlier), (second, last):
        shown = all_about(rival.again(), room).replace(first, "").replace(second, "")
        assert "P1" not in shown.replace(event.code, "") and "v (removed), fuse" in shown
        assert f"I am {rival.welcome['name']}" in shown
