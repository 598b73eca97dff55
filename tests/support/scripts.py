"""What the end-to-end tests type, and what they expect to read."""

from pathlib import Path

MOVES = Path(__file__).parent.parent / "fixtures/moves"

SAMPLE_ISLAND = ["--size", "9", "--cat", "3,5", "--cat", "4,1"]
SAMPLE_ANIMALS = ["--animal", "Duck:1,1", "--animal", "Mouse:2,2", "--animal", "Turtle:5,5"]
FIRST_RESULTS = (
    "Duck: Eaten by the cat.\n"
    "Mouse: Starved Stuck inside the board.\n"
    "Turtle: Escaped through the bridge.\n"
)
SECOND_RESULTS = (
    "Duck: Drowned outside the island.\n"
    "Mouse: Eaten by the cat.\n"
    "Turtle: Starved Stuck inside the board.\n"
)

# Seat 0 lets the far edge shorten a stride, steps back to (0,7), walks down to (9,7), and lands ten
# shots on seat 1, who stays in its corner and fires at the wall.
HUNTER = [*["move"] * 5, "left", "move", "down", *["move"] * 5, "right", *["fire"] * 10]
SITTER = ["down", *["fire"] * (len(HUNTER) - 2)]
