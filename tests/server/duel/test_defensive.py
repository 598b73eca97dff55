import pytest

from fowlplay_protocol.errors import Refusal
from fowlplay_protocol.events import Healed, Hit, Turned, UsedSpecial
from fowlplay_server.duel import (
    BREEDS,
    RULE_SETS,
    Chicken,
    DefensiveChicken,
    Game,
    RubberChicken,
)
from tests.server.duel.drawing import assert_board, duel, play


def test_a_guard_absorbs_the_first_hit_and_every_fourth_after_it():
    game = duel("A> . B^", b="spring")
    guards, absorbed = [], []
    for _ in range(6):
        guards.append("guarded" in game.chicken_state(1, "B").status)
        absorbed.append(play(game, "fire")[1].absorbed)
        play(game, "fire")
    assert absorbed == guards == [1, 0, 0, 0, 1, 0]


def test_rubber_absorbs_more_than_its_family():
    lost = []
    for chicken in Chicken(), DefensiveChicken(), RubberChicken():
        chicken.hit(3)
        lost.append(chicken.max_hp - chicken.hp)
    assert lost == [3, 2, 1]


@pytest.mark.parametrize("damage", [1, 2, 3])
def test_rubber_takes_at_least_as_many_hits_as_plain_even_without_healing(damage):
    def hits_to_fell(chicken):
        while chicken.is_alive():
            chicken.hit(damage)
        return chicken.hits_taken

    rubber, plain = hits_to_fell(RubberChicken()), hits_to_fell(Chicken())
    assert rubber > plain if damage < 3 else rubber == plain


@pytest.mark.parametrize("rules", RULE_SETS)
def test_rubber_absorbs_and_heals_as_it_describes_under_all_rules(rules):
    rubber, plain = Game(RubberChicken(), rules=rules).chickens
    assert (rubber.absorbs(3), plain.absorbs(3)) == (2, 0)
    rubber.hp = 1
    assert f"heals {rubber.heal()} once" in rubber.description


def test_egg_rules_keep_the_released_numbers():
    infos = [BREEDS[name].info("eggs") for name in list(BREEDS)[:9]]
    assert [info.hp for info in infos] == [10, 6, 8, 8, 8, 8, 5, 7, 8]
    assert [info.specials for info in infos] == [0, 0, 0, 0, 4, 1, 0, 2, 0]
    assert [info.range for info in infos] == [2, 4, 2, 2, 2, 2, 2, 2, 2]


def test_rubber_reloads_after_a_shot():
    game = duel("A>", "rubber")
    play(game, "fire move")
    with pytest.raises(Refusal, match="reloading"):
        play(game, "fire")


@pytest.mark.parametrize(("hp", "amount"), [(3, 3), (RubberChicken.max_hp - 1, 1)])
def test_rubber_heals_but_not_past_full_health(hp, amount):
    game = duel("A>", "rubber")
    game.chickens[0].hp = hp
    assert play(game, "special") == [UsedSpecial(0, "heal"), Healed(0, amount, hp + amount)]


def test_a_heal_cannot_be_wasted():
    with pytest.raises(Refusal, match="full health"):
        play(duel("A>", "rubber"), "special")


def test_frozen_steps_one_square_and_slows_its_target_for_three_turns():
    game = duel("A> . B>", "frozen")
    play(game, "fire move move move move move")
    assert_board(game, ". . A> . . B>")
    play(game, "move move")
    assert_board(game, ". . . A> . . . B>")


def test_spring_hops_backwards_without_turning():
    game = duel(". . A> . B<", "spring")
    play(game, "special fire")
    assert_board(game, "A> . . . B<")
    with pytest.raises(Refusal, match="no room"):
        play(game, "special")


def test_weathercock_spins_to_face_whoever_hits_it():
    game = duel("A> . B^", b="weathercock")
    assert play(game, "fire")[-1] == Turned(1, "left")
    assert_board(game, "A> . B<")


def test_weathercock_spins_even_when_it_is_knocked_back():
    game = duel("A> . B^ . .", "kungpao", "weathercock")
    play(game, "fire")
    assert_board(game, "A> . . . B<")


def test_weathercock_has_no_way_to_face_a_shooter_that_is_out_of_line():
    game = duel("A> . .\n. . B^", "buffalo", "weathercock")
    assert isinstance(play(game, "fire")[-1], Hit)


@pytest.mark.parametrize(
    ("before", "after"),
    [(". o A>", "A> o o"), (". . A>", "A> o o"), ("o . A>", "o A> o"), ("B^ . A>", "B^ A> o")],
)
def test_spring_hops_over_an_egg_but_never_onto_one(before, after):
    game = duel(before, "spring", rules="eggs")
    play(game, "special")
    assert_board(game, after)


@pytest.mark.parametrize("board", ["o o A>", ". B^ A>", "B^ o A>"])
def test_spring_cannot_clear_two_eggs_or_the_enemy(board):
    with pytest.raises(Refusal, match="no room"):
        play(duel(board, "spring", rules="eggs"), "special")


@pytest.mark.parametrize("breed", ["rubber", "frozen", "spring", "weathercock"])
@pytest.mark.parametrize("rules", ["classic", "eggs", "fuse"])
def test_a_description_says_how_often_the_guard_is_up(breed, rules):
    chicken, blocked = BREEDS[breed](), []
    chicken.use_numbers(rules)
    for _ in range(8):
        blocked.append(chicken.absorbs(1))
        chicken.hit(0)
    every = {2: "second", 4: "fourth", 5: "fifth", 7: "seventh"}[blocked.index(1, 1)]
    assert f"every {every} hit" in chicken.description
