"""Boards as text. A drawing is the top left of the board.

`A>` is seat 0 facing right, `B^` seat 1 facing up, `*` a square that A aims at, `o` an egg and `.`
an empty square.
"""

from fowlplay_protocol.duel import Fire, Move, Special, Turn
from fowlplay_server.duel import BREEDS, Direction, Game

ARROWS = dict(zip("^>v<", Direction, strict=True))
WORDS = {"move": Move(), "fire": Fire(), "special": Special()}


def cells(drawing):
    return {
        (row, column): cell
        for row, line in enumerate(drawing.strip().splitlines())
        for column, cell in enumerate(line.split())
        if cell != "."
    }


def duel(drawing, a="plain", b="plain", **options):
    """A is to move. A chicken that is not drawn stays on its start square."""
    game = Game(BREEDS[a](), BREEDS[b](), **options)
    for square, cell in cells(drawing).items():
        if cell == "o":
            game.board.lay(square)
            continue
        chicken = game.chickens["AB".index(cell[0])]
        chicken.square, chicken.facing = square, ARROWS[cell[1]]
    return game


def play(game, turns):
    """Plays words such as "move fire left", the sides alternating. Gives the last one's events."""
    return [game.play(WORDS.get(word) or Turn(word)) for word in turns.split()][-1]


def assert_board(game, drawing):
    expected = cells(drawing)
    seen = dict.fromkeys(game.eggs, "o")
    if "*" in expected.values():
        seen |= dict.fromkeys(game.chicken_state(0, "A").aim, "*")
    for letter, chicken in zip("AB", game.chickens, strict=True):
        if letter in drawing:
            seen[chicken.square] = letter + "^>v<"[chicken.facing - 1]
    assert seen == expected


def hit_points(game):
    return [chicken.hp for chicken in game.chickens]
