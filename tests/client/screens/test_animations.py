import pytest
from msgspec.structs import replace
from rich.cells import cell_len

from fowlplay_client.games.duel.animation import animate_turn
from fowlplay_client.games.duel.picture import DuelPicture
from fowlplay_client.games.island.animation import animate_step
from fowlplay_client.games.island.picture import IslandPicture
from fowlplay_client.screens.animation import Animation, Animator, Tween
from fowlplay_protocol.events import Fired, Healed, Hit, Moved, Pushed
from tests.client.screens.test_pictures import DUEL, HEN, RIVAL, animal, drawn, island


def frames(before, after, space=(23, 9)):
    animation = animate_turn(before, after)
    assert animation.at(animation.seconds + 0.001) is None
    return ["\n".join(drawn(animation.at(animation.seconds * n / 30), *space)) for n in range(30)]


def turn(*events, **changes):
    return DuelPicture(DUEL), DuelPicture(replace(DUEL, ply=1, turn=1, **changes), None, events)


def columns(sign, shown):
    return [line.index(sign) for frame in shown for line in frame.split("\n") if sign in line]


def test_a_chicken_slides_to_its_square_and_leaves_its_eggs_behind_it():
    moved = {"chickens": [replace(HEN, col=2), RIVAL], "eggs": ((0, 0), (0, 1))}
    shown = frames(*turn(Moved(0, (0, 0), (0, 2)), **moved))
    places = columns("1►", shown)
    assert places == sorted(places) and set(places) == set(range(4, 15))
    assert (shown[0].count("(_)"), shown[15].count("(_)"), shown[-1].count("(_)")) == (0, 1, 2)


def test_a_shot_flies_and_only_then_strikes_and_knocks_back():
    events = Fired(0, [(0, 2)], hit=True), Hit(1, 3, 0, 7), Pushed(1, (2, 3), (3, 3))
    shown = frames(*turn(*events, chickens=[HEN, replace(RIVAL, row=3, hp=7)]))
    flight = columns("●", shown)
    assert flight == sorted(flight) and len(set(flight)) > 3
    assert "POW" in shown[len(flight)] and "POW" not in "".join(shown[: len(flight)])
    assert "2▲" in shown[0].split("\n")[6] and "2▲" in shown[-1].split("\n")[8]


@pytest.mark.parametrize(
    "event", [Moved(0, (0, 0), (0, 0)), Fired(0, [], hit=False), Healed(1, 2, 10)]
)
def test_a_blocked_move_a_shot_over_the_edge_and_a_cure_all_show(event):
    assert len(set(frames(*turn(event)))) > 1


def test_a_jump_or_a_step_back_is_not_animated():
    before, after = turn(Moved(0, (0, 0), (0, 2)))
    assert animate_turn(after, before) is None
    assert animate_turn(before, DuelPicture(replace(after.state, ply=5))) is None


@pytest.mark.parametrize(
    ("start", "end", "fate", "sign"),
    [
        ((0, 0), (0, 1), "eaten", "CHOMP"),
        ((4, 7), (4, 8), "escaped", "FREE!"),
        ((7, 8), (7, 8), "drowned", "(≈≈≈)"),
        ((5, 2), (5, 3), "starved", "..."),
    ],
)
def test_each_fate_has_its_own_sign_after_the_step_and_wide_names_stay_aligned(
    start, end, fate, sign
):
    bystanders = [animal("鶏" * 9, row, col, "starved") for row, col in [(5, 3), (0, 2), (8, 8)]]
    walker = replace(animal("鶏鶏鶏", *end, fate), walked="R")
    before = IslandPicture(island(9, animal("鶏鶏鶏", *start), *bystanders))
    after = IslandPicture(replace(island(9, walker, *bystanders), step=1))
    animation = animate_step(before, after)
    shown = [animation.at(animation.seconds * n / 12).draw(70, 28).text().plain for n in range(12)]
    assert shown[0] != shown[3] and sign not in shown[3] and sign in shown[-1]
    assert len({cell_len(line) for frame in shown for line in frame.split("\n")}) == 1


def animation(name, is_reply=False):
    return Animation([Tween(1, lambda _: name)], is_reply)


def test_an_instant_reply_waits_and_anything_else_interrupts():
    animator = Animator()
    animator.load(animation("mine"), "start", now=10)
    animator.load(animation("reply", is_reply=True), "between", now=10.01)
    shown = [animator.frame(now) for now in (10.5, 11.05, 11.5, 12.5)]
    assert shown == ["mine", "between", "reply", None]
    animator.load(animation("another", is_reply=True), "", now=11.5)  # replies never pile up
    assert animator.frame(11.5) == "another"
    animator.load(animation("mine again"), "", now=11.6)
    assert animator.frame(11.6) == "mine again"
    animator.load(None, "", now=11.7)
    assert animator.frame(11.7) is None
