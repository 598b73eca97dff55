"""The colours. Each only repeats what a word or a shape already says.

The two sides are blue and orange, which stay apart under the common kinds of colour blindness.
"""

from rich.text import Text
from textual.theme import Theme

NIGHT = "#14181f"
PANEL = "#1e2530"
RULE = "#414c5e"
MUTED = "#96a1b2"
CHALK = "#f2efe6"
YOLK = "#ffd75f"
COMB = "#e5484d"
ALARM = "#ff8f80"
BLUE = "#6cc0f5"
ORANGE = "#f5a63c"
SHELL = "#cdbf9f"

GRASS = ("#27402f", "#2e4a37")
SEA = "#0e2450"
WAVE = "#3f77a3"
PLANK = "#c99a5b"
TIMBER = "#7d5730"
BEAK = "#ffd24a"
NOSE = "#f29bb0"
COATS = (CHALK, "#8fd0fa", "#f0e442", "#e3a6cb", "#7fdcc0", "#c3b8ff")

BLUE_TINT = "#27587a"
ORANGE_TINT = "#74501c"
CROSSFIRE = "#5b5566"
STRUCK = "#7d1f5a"

QR_LIGHT, QR_DARK = "#fafafa", "#050505"
"""The same in every theme, since not every scanner reads a negative."""

BY_DAY = {
    NIGHT: "#fbf8f0",
    PANEL: "#ebe6d9",
    RULE: "#aaa798",
    MUTED: "#525b69",
    CHALK: "#1d222b",
    YOLK: "#6d4c00",
    COMB: "#d92b32",
    ALARM: "#b0182b",
    BLUE: "#0b4fa8",
    ORANGE: "#9c4200",
    SHELL: "#75674a",
    GRASS[0]: "#dcebcb",
    GRASS[1]: "#d0e3bd",
    SEA: "#bfdff5",
    WAVE: "#5d9bcb",
    PLANK: "#8a5f2c",
    TIMBER: "#e2c08d",
    BEAK: "#d99a00",
    BLUE_TINT: "#a5cdf7",
    ORANGE_TINT: "#f9c57f",
    CROSSFIRE: "#cdbfdc",
    STRUCK: "#f79fba",
    **dict(zip(COATS[1:], ("#0b5c94", "#615a00", "#93306c", "#00644c", "#5540b5"), strict=True)),
}
"""Each colour's counterpart in the day theme."""

TEXTUAL_THEME = Theme(
    name="fowlplay",
    primary=YOLK,
    secondary=BLUE,
    accent=ORANGE,
    error=ALARM,
    foreground=CHALK,
    background=NIGHT,
    surface=PANEL,
    panel=RULE,
    variables={"muted": MUTED},
)


def chip(words: str, colour: str) -> Text:
    """A solid label. It is drawn in reverse, so it is still solid without colour."""
    return Text.assemble((f" {words} ", f"bold reverse {colour} on {NIGHT}"))
