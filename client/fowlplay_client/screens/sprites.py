"""The pixel art, keyed by the lines that it needs. Two rows of pixels make a line."""

from typing import NamedTuple

from fowlplay_client.screens.canvas import Sprite
from fowlplay_client.screens.palette import BEAK, CHALK, COMB, NIGHT, NOSE, PLANK, TIMBER
from fowlplay_protocol.duel import Facing

INKS = {"R": COMB, "Y": BEAK, "K": NIGHT, "W": CHALK, "P": PLANK, "T": TIMBER, "N": NOSE}
"""B, the body, is left for the caller to choose."""


class Pose(NamedTuple):
    sprite: Sprite
    breast: int  # the line whose middle three characters are all body, to write on


def _sheet(drawing: str) -> list[Sprite]:
    """Splits a drawing into the sprites that stand side by side in it."""
    return list(zip(*(line.split() for line in drawing.strip().splitlines()), strict=True))


def _poses(drawing: str, *breasts: int) -> dict[Facing, Pose]:
    right, down, up = map(Pose, _sheet(drawing), breasts)
    left = Pose([row[::-1] for row in right.sprite], right.breast)
    return {"right": right, "down": down, "up": up, "left": left}


CHICKENS = {
    2: _poses(
        """
        W.RR.  ..R..  ..R..
        WBBBY  .BYB.  .BBB.
        BBBB.  WBBBW  WBBBW
        .BBB.  .BBB.  .BBB.
        """,
        *(1, 1, 1),
    ),
    3: _poses(
        """
        ...RR..  ..RRR..  ...R...
        W..BKBY  .BKBKB.  ..BBB..
        WBBBBR.  .BBYBB.  WBBBBBW
        .BBBBB.  WBBRBBW  WBBBBBW
        ..BBB..  .BBBBB.  .BBWBB.
        ..Y.Y..  .YBBBY.  ..Y.Y..
        """,
        *(1, 2, 1),
    ),
    4: _poses(
        """
        .....RR..  ...RRR...  ....R....
        W...BBBB.  ..BBBBB..  ...BRB...
        WW..BBKBY  ..BKBKB..  ...BBB...
        WBBBBBBR.  .BBBYBBB.  .BBBBBBB.
        .BBBBBBB.  WBBBBBBBW  WBBBBBBBW
        .BBBBBB..  WBBBBBBBW  WBBBBBBBW
        ..BBBB...  ..BBBBB..  ..BWWWB..
        ..Y..Y...  ..YY.YY..  ..Y.W.Y..
        """,
        *(2, 2, 2),
    ),
}

CATS: dict[int, Sprite] = {
    3: _sheet(
        """
        B....B
        BB..BB
        BBBBBB
        BKBBKB
        BBNNBB
        .BBBB.
        """
    )[0],
    4: _sheet(
        """
        .B....B.
        .BB..BB.
        .BBBBBB.
        BBKBBKBB
        BBKBBKBB
        WBBNNBBW
        .BBBBBB.
        ........
        """
    )[0],
}

ANIMALS: dict[int, Sprite] = {
    2: _sheet(
        """
        ...BBB
        B..BKB
        BBBBB.
        BBBBB.
        """
    )[0],
    3: _sheet(
        """
        ....BBB.
        B...BKBN
        .BBBBBB.
        .BBBBB..
        .BBBBB..
        .B...B..
        """
    )[0],
}
"""Any farm animal. Its number goes on its second line."""

TITLE = _sheet(
    """
    YYYYY..YYYY..YY...YY.YY....WWWWW..WW.....WWWW..WW..WW
    YY....YY..YY.YY...YY.YY....WW..WW.WW....WW..WW.WW..WW
    YYYY..YY..YY.YY.Y.YY.YY....WW..WW.WW....WW..WW..WWWW.
    YY....YY..YY.YYYYYYY.YY....WWWWW..WW....WWWWWW...WW..
    YY....YY..YY.YYY.YYY.YY....WW.....WW....WW..WW...WW..
    YY.....YYYY..YY...YY.YYYYY.WW.....WWWWW.WW..WW...WW..
    """
)[0]

EGGS = {
    2: ("▃▆▃", "▜█▛"),
    3: (" ▂▄▂ ", "▗███▖", "▝███▘"),
    4: ("  ▄▄▄  ", " ▟███▙ ", "▐█████▌", " ▝▀▀▀▘ "),
}
"""Lines of characters: half-block pixels are too coarse for a curve this small."""
