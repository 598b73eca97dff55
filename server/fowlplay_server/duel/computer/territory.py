"""Who has more room left among the eggs."""

from fowlplay_server.duel.computer.bits import ROW, WHOLE_BOARD

# A square is worth more the more neighbours it has: a path can use a field, but not every dead end.
SQUARE_WORTH = 0.3
LINK_WORTH = 0.25


def territories(mine: int, theirs: int, eggs: int) -> tuple[float, float]:
    """For chickens on those two bits, about how many squares each can use of those it is nearer."""
    free = unclaimed = WHOLE_BOARD ^ (eggs | mine | theirs)
    my_land = contested = 0
    while mine or theirs:
        mine = (mine << 1 | mine >> 1 | mine << ROW | mine >> ROW) & unclaimed
        theirs = (theirs << 1 | theirs >> 1 | theirs << ROW | theirs >> ROW) & unclaimed
        unclaimed ^= mine | theirs
        my_land |= mine
        contested |= mine & theirs
    return _usable(my_land ^ contested), _usable(free ^ unclaimed ^ my_land)


def _usable(land: int) -> float:
    links = (land & land >> 1).bit_count() + (land & land >> ROW).bit_count()
    return SQUARE_WORTH * land.bit_count() + LINK_WORTH * links
