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
SEA = "#143652"
WAVE = "#3f77a3"
PLANK = "#c99a5b"
TIMBER = "#7d5730"

THEME = Theme(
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
