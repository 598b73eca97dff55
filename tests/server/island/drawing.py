"""Islands as text: `C` a cat, `B` the bridge, a lower-case initial an animal."""

from fowlplay_server.island import Island


def rows(picture):
    return [line.split() for line in picture.strip().splitlines()]


def island_from(picture, **moves):
    """The island in `picture`, with an animal for each `Name="MOVES"`."""
    grid = rows(picture)
    cells = [(cell, (r, c)) for r, row in enumerate(grid) for c, cell in enumerate(row)]
    cats = tuple(square for cell, square in cells if cell == "C")
    island = Island(len(grid), cats, steps=len(next(iter(moves.values()))))
    for name, string in moves.items():
        island.add(name, *dict(cells)[name[0].lower()], string)
    return island


def drawn(island):
    grid = rows(str(island.board))
    for walker in island.walkers:
        grid[walker.row][walker.col] = walker.name[0].lower()
    return grid


def walk(island):
    """Ticks to the end, and returns the fates by name."""
    for _ in range(island.steps):
        island.tick()
    return {walker.name: walker.fate for walker in island.walkers}
