import math
from itertools import product

import pytest
from textual.color import Color, rgb_to_lab

from fowlplay_client.games import GameLauncher
from fowlplay_client.screens import palette as p
from fowlplay_client.screens.settings import SettingsForm
from fowlplay_client.screens.themes import DAYLIGHT
from fowlplay_client.session.profile import read_profile
from tests.client.screens.driving import playing

# Machado, Oliveira and Fernandes (2009), at full severity. They act on linear RGB.
EYES = {
    "typical": [(1, 0, 0), (0, 1, 0), (0, 0, 1)],
    "protanopia": [
        (0.152286, 1.052583, -0.204868),
        (0.114503, 0.786281, 0.099216),
        (-0.003882, -0.048116, 1.051998),
    ],
    "deuteranopia": [
        (0.367322, 0.860646, -0.227968),
        (0.280085, 0.672501, 0.047413),
        (-0.011820, 0.042940, 0.968881),
    ],
    "tritanopia": [
        (1.255528, -0.076749, -0.178779),
        (-0.078411, 0.930809, 0.147602),
        (0.004733, 0.691367, 0.303900),
    ],
}
THEMES = {"night": str, "day": DAYLIGHT.colour}

# Distances in CIELAB, where about 2 is just noticeable.
APART = [
    (p.BLUE, p.ORANGE, 40),
    (p.BLUE_TINT, p.ORANGE_TINT, 20),
    *product([p.SHELL], [p.BLUE, p.ORANGE], [20]),
    *product([p.BLUE_TINT, p.ORANGE_TINT, p.CROSSFIRE, p.STRUCK, p.SEA], p.GRASS, [10]),
]
# Contrast ratios as in WCAG 2: 4.5 for words, 3 for shapes.
LEGIBLE = [
    *product([p.CHALK, p.MUTED, p.YOLK, p.ALARM, p.BLUE, p.ORANGE], [p.NIGHT, p.PANEL], [4.5]),
    *product([p.BLUE, p.ORANGE, p.SHELL, p.YOLK, *p.COATS], p.GRASS, [3]),
    (p.BLUE, p.BLUE_TINT, 3),
    (p.ORANGE, p.ORANGE_TINT, 3),
]


def light(colour, eye):
    channels = Color.parse(colour).normalized
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
    mixed = (sum(w * c for w, c in zip(row, linear, strict=True)) for row in EYES[eye])
    return [min(1, max(0, channel)) for channel in mixed]


def distance(one, other, eye):
    def lab(colour):
        seen = light(colour, eye)
        srgb = (12.92 * c if c <= 0.0031308 else 1.055 * c ** (1 / 2.4) - 0.055 for c in seen)
        return rgb_to_lab(Color(*(round(255 * c) for c in srgb)))

    return math.dist(lab(one), lab(other))


def contrast(one, other, eye):
    lights = light(one, eye), light(other, eye)
    dark, bright = sorted(0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05 for r, g, b in lights)
    return bright / dark


def test_the_simulation_confuses_what_colour_blind_eyes_confuse():
    red, green = "#c05a3c", "#6e8a30"
    assert distance(red, green, "typical") > 50 and distance(red, green, "deuteranopia") < 10


@pytest.mark.parametrize(("measure", "pairs"), [(distance, APART), (contrast, LEGIBLE)])
def test_the_colours_that_matter_stay_apart_for_every_eye_in_every_theme(measure, pairs):
    too_close = [
        (theme, eye, one, other, round(found, 1))
        for (theme, shown), eye, (one, other, least) in product(THEMES.items(), EYES, pairs)
        if (found := measure(shown(one), shown(other), eye)) < least
    ]
    assert not too_close


def test_by_day_an_unlisted_colour_turns_light_and_nothing_is_swapped_back():
    assert Color.parse(DAYLIGHT.colour("#302010")).brightness > 0.7
    assert all(DAYLIGHT.colour(colour) == colour for colour in p.BY_DAY.values())


def ground(player):
    return next(iter(player.app.screen._compositor.render_strips()[0])).style.bgcolor


async def test_a_theme_is_tried_at_once_and_settings_are_kept_only_if_saved(server):
    async with playing(GameLauncher(server.url, "Robin")) as player:
        await player.app.push_screen(SettingsForm())
        await player.press("left")
        await player.until(lambda: ground(player).is_default)
        await player.press("escape")
        await player.until(lambda: ground(player).name == p.NIGHT)
        await player.app.push_screen(SettingsForm())
        await player.press("right", "down", "right", "down", "right", "enter")
        await player.until(lambda: ground(player).name == p.BY_DAY[p.NIGHT])
        assert player.app.animation_level == "none"
    profile = read_profile()
    assert (profile.look, profile.animations, profile.bell) == ("day", False, False)


async def test_a_shape_marks_the_field_that_has_the_focus(server):
    async with playing(GameLauncher(server.url, "Robin")) as player:
        await player.app.push_screen(SettingsForm())
        await player.sees("█ Look")
        await player.press("down")
        await player.sees("█ Motion")
        assert "█ Look" not in player.screen
