import pytest
from msgspec.structs import replace
from rich.cells import cell_len

from fowlplay_client import DuelState, IslandState
from fowlplay_client.games.duel.panel import hit_points
from fowlplay_client.games.duel.picture import DuelPicture
from fowlplay_client.games.island.picture import IslandPicture
from fowlplay_protocol.duel import ChickenState
from fowlplay_protocol.events import Fired, Hit, Moved
from fowlplay_protocol.island import AnimalState

HEN = ChickenState(
    name="Hen",
    breed="plain",
    row=0,
    col=0,
    facing="right",
    hp=10,
    max_hp=10,
    aim=[(0, 2)],
    specials_left=0,
)
RIVAL = replace(HEN, row=2, col=3, facing="up", aim=[(0, 3)])
DUEL = DuelState(
    phase="playing",
    ply=0,
    turn=0,
    chickens=[HEN, RIVAL],
    legal=[],
    clocks=None,
    result=None,
    size=4,
)


def island(size, *animals):
    cats, bridge = [(0, 1), (2, 0)], (size // 2, size - 1)
    return IslandState(
        phase="playing", size=size, cats=cats, bridge=bridge, step=0, animals=list(animals)
    )


def animal(name, row, col, fate=None):
    return AnimalState(name=name, row=row, col=col, fate=fate)


def drawn(picture, width, height):
    lines = picture.draw(width, height, mono=True).text().plain.split("\n")
    return [line.rstrip() for line in lines]


def test_without_colour_a_duel_shows_who_faces_where_and_whose_aim_is_whose():
    assert drawn(DuelPicture(DUEL, viewer=0), 15, 5) == [
        "    0  1  2  3",
        " 0 1►  ·  +  !",
        " 1  ·  ·  ·  ·",
        " 2  ·  ·  · 2▲",
        " 3  ·  ·  ·  ·",
    ]


def test_your_own_aim_is_the_plus_from_either_seat():
    assert drawn(DuelPicture(DUEL, viewer=1), 15, 5)[1] == " 0 1►  ·  !  +"


def test_a_chicken_in_the_line_of_fire_wears_the_warning():
    state = replace(DUEL, chickens=[HEN, replace(RIVAL, aim=[(0, 0)])])
    assert drawn(DuelPicture(state), 15, 5)[1].startswith(" 0 1►!")


def test_the_last_move_and_shot_stay_on_the_board():
    events = [Moved(1, (2, 1), (2, 3)), Fired(0, [(3, 0)], hit=False)]
    assert drawn(DuelPicture(DUEL, 0, events), 15, 5)[3:] == [" 2  · ∙∙∙∙∙∙2▲", " 3 >*< ·  ·  ·"]


def test_a_hit_shows_its_damage():
    assert "-3" in "".join(drawn(DuelPicture(DUEL, 0, [Hit(1, 3, 0, 7)]), 60, 20))


@pytest.mark.parametrize("facing", ["up", "right", "down", "left"])
def test_the_board_grows_with_the_room_and_always_shows_the_facing(facing):
    arrow = {"up": "▲", "right": "►", "down": "▼", "left": "◄"}[facing]
    picture = DuelPicture(replace(DUEL, size=10, chickens=[replace(HEN, facing=facing), None]))
    for height in (11, 21, 31, 41, 51):
        lines = drawn(picture, 200, height + 9)
        assert len(lines) == height
        assert f"1{arrow}" in "".join(lines)
    assert picture.draw(200, 10) is None


def test_the_last_hit_point_is_still_a_bar():
    assert hit_points(replace(HEN, hp=1, max_hp=99), "red", 10).plain == "▆▁▁▁  1/99"


def test_an_island_shows_cats_bridge_crowds_and_fates_without_colour():
    animals = animal("A", 0, 0), animal("B", 1, 1), animal("C", 1, 1), animal("D", 2, 2, "drowned")
    assert [
        line.replace("~", " ").rstrip() for line in drawn(IslandPicture(island(3, *animals)), 14, 4)
    ] == [
        "    0  1  2",
        " 0  1 CAT -",
        " 1  -  x2╪ B ╪",
        " 2 CAT - 4≈",
    ]


@pytest.mark.parametrize("size", [9, 12])
@pytest.mark.parametrize("space", [(45, 13), (45, 21), (80, 40), (125, 62)])
def test_wide_names_and_crowds_keep_an_island_aligned(size, space):
    wide = [animal("a" * n + "鶏" * 12, 4, n) for n in range(5)]
    crowd = [animal(f"Hen {n}", 5, 5) for n in range(195)]
    canvas = IslandPicture(island(size, *wide, *crowd)).draw(*space)
    assert canvas.width <= space[0] and canvas.height <= space[1]
    assert {cell_len(line) for line in canvas.text().plain.split("\n")} == {canvas.width}
