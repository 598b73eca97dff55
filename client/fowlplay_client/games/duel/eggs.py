"""Draws eggs. One in a fuse has its chicken's number, and a cord to its neighbours."""

from collections.abc import Collection
from typing import NamedTuple

from fowlplay_client.screens import palette
from fowlplay_client.screens.canvas import Box, Canvas
from fowlplay_client.screens.sprites import EGGS
from fowlplay_protocol.common import Square


class Fuse(NamedTuple):
    """How the eggs of a fuse look. Each kind has its own shapes, so it needs no colour."""

    label: str
    colour: str
    shell: tuple[str, str]  # the two sides of an egg, without colour
    cord: tuple[str, str]  # across, and down


SHARED_FUSE = Fuse("&", palette.YOLK, ("{", "}"), ("━", "┃"))


def draw_egg(canvas: Canvas, box: Box, marks: str) -> None:
    """Draws an egg that is in no fuse, with the marks of those who aim at its square."""
    if box.height == 1:
        canvas.centre(box, f"o{marks}", palette.SHELL, bold=True)
    elif canvas.mono:  # a silhouette would pass for a chicken
        middle = box.centred(box.width, 2)
        canvas.centre(middle.row(0), "_", palette.SHELL, bold=True)
        canvas.centre(middle.row(1), f"({marks or '_'})", palette.SHELL, bold=True)
    else:
        _draw_shell(canvas, box, marks, palette.SHELL)


def draw_fuse_egg(
    canvas: Canvas, box: Box, marks: str, fuse: Fuse, at: Square, joined: Collection[Square]
) -> None:
    """Draws the egg on the square `at`, with a cord to each neighbour that is in `joined`."""
    left, right = fuse.shell
    if box.height == 1:
        canvas.centre(box, f"{left}{fuse.label}{marks[:1] or right}", fuse.colour, bold=True)
        return
    (row, col), (across, down) = at, fuse.cord
    x, y = box.x + box.width // 2, box.y + box.height // 2
    for side, start in ((col - 1, box.x), (col + 1, x + 1)):
        if (row, side) in joined:
            canvas.write(start, y, across * (box.width // 2), fuse.colour)
    for line in range(box.y, box.y + box.height):
        if (row - 1 if line < y else row + 1, col) in joined:
            canvas.write(x, line, down, fuse.colour)
    if canvas.mono:
        canvas.write(x - 1, y, f"{left}{fuse.label}{right}", fuse.colour, bold=True)
    else:
        _draw_shell(canvas, box, fuse.label, fuse.colour)
    canvas.write(box.x + box.width - len(marks), box.y, marks, palette.CHALK, bold=True)


def _draw_shell(canvas: Canvas, box: Box, label: str, colour: str) -> None:
    lines = EGGS[min(box.height, max(EGGS))]
    shell = box.centred(len(lines[0]), len(lines))
    for y, line in enumerate(lines, shell.y):
        for x, part in enumerate(line, shell.x):
            canvas.write(x, y, part.replace("█", " "), colour, solid=part == "█")
    canvas.centre(shell.row(len(lines) // 2), label, colour, bold=True, solid=True)
