from tests.support.in_memory import open_island

ANIMALS = ("Duck", 1, 1, "DDDD"), ("Mouse", 3, 5, "LLLL"), ("Turtle", 5, 5, "URRR")


def test_a_cat_shows_once_it_has_eaten_and_a_start_on_one_is_eaten_on_the_first_tick(server):
    ann = server.player()
    room = open_island(ann, ANIMALS[1:], hidden_cats=True)
    ann.act(room, "start")
    server.restart()
    server.clock.advance(10)
    updates = ann.again().history(room)
    assert [u["state"]["cats"] for u in updates] == [[]] * 4 + [[[3, 5]]] * 3 + [[[3, 5], [4, 1]]]
    assert updates[4]["events"][0] == {"kind": "fate", "name": "Mouse", "fate": "eaten"}
    mouse = updates[4]["state"]["animals"][0]
    assert (mouse["row"], mouse["col"], mouse["walked"]) == (3, 5, "")


def test_random_cats_are_hidden_from_the_host_too(server):
    made = server.player().ok("create", game="island", options={"hidden_cats": True})
    assert (made["state"]["cats"], made["mine"]) == ([], None)


def test_nothing_that_is_sent_before_the_first_tick_depends_on_where_the_cats_are(start_server):
    def heard(cats):
        ann = start_server().player()
        room = open_island(ann, ANIMALS, hidden_cats=True, cats=cats)
        for row in range(9):
            for col in range(9):
                animal = {"kind": "add_animal", "name": "Ox", "row": row, "col": col}
                ann.ask("check", room=room, action={**animal, "moves": "UUUU"})
        ann.act(room, "start")
        ann.history(room)
        return ann.received[1:]

    usual = heard([[3, 5], [4, 1]])
    assert usual == heard([[8, 8], [1, 1]])
    assert [m["type"] for m in usual].count("error") == 1  # the bridge
