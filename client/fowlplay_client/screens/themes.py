"""Colour themes. Everything is drawn in the night palette, and a filter recolours it."""

import math
from collections.abc import Mapping
from functools import lru_cache

from rich.color import Color as RichColor
from rich.segment import Segment
from rich.style import Style
from textual.color import Color, lab_to_rgb, rgb_to_lab
from textual.filter import LineFilter

from fowlplay_client.screens.palette import BY_DAY, QR_DARK, QR_LIGHT
from fowlplay_client.session.profile import Profile, ProfileError, read_profile

THEMES = {"night": "night", "day": "day", "no colour": "mono"}
"""What the player picks, and what the profile stores. An unknown theme is shown as night."""


class Recolour(LineFilter):
    """Swaps the colours in `table`. Any other keeps its hue and trades dark for light."""

    def __init__(self, table: Mapping[str, str]) -> None:
        super().__init__()
        # What shows through a dialog comes by twice, and must not be swapped back.
        self._table = {**{colour: colour for colour in table.values()}, **table}
        self._style = lru_cache(maxsize=2048)(self._restyle)

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(text, style and self._style(style), c) for text, style, c in segments]

    def colour(self, colour: str) -> str:
        given = Color.parse(colour)
        for known, swapped in self._table.items():
            if math.dist(given.rgb, Color.parse(known).rgb) < 2:  # a theme's come slightly rounded
                return swapped
        lab = rgb_to_lab(given)
        return lab_to_rgb(lab._replace(L=104 - lab.L)).clamped.hex6.lower()

    def _restyle(self, style: Style) -> Style:
        ink, background = (
            RichColor.parse(self.colour(each.triplet.hex)) if each and each.triplet else each
            for each in (style.color, style.bgcolor)
        )
        return style + Style.from_color(ink, background)


DAYLIGHT = Recolour(BY_DAY | {QR_LIGHT: QR_LIGHT, QR_DARK: QR_DARK})


def preferences() -> Profile:
    """Returns the profile, or the defaults if it is damaged. The menu reports the damage."""
    try:
        return read_profile()
    except ProfileError:
        return Profile()
