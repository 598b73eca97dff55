"""Junk that used to take the moves-file reader seconds, and big files that must still be read."""

import pytest

from fowlplay_client.moves_file import MAX_BYTES, MovesFileError, parse_moves

JUNK = {
    "a title on every line": "a\n" * (MAX_BYTES // 2),
    "one endless row": "a," * (MAX_BYTES // 2),
    "a letter that normalises to four words": "\ufdfa,\n" * (MAX_BYTES // 5),
    "a pile of accents": "a" + "\u0301" * 16_000 + "\u0316" * 16_000,
}


@pytest.mark.parametrize("kind", JUNK)
def test_a_mass_of_junk_is_refused_before_it_is_parsed(kind):
    with pytest.raises(MovesFileError, match=r"line \d+: this is far too much text"):
        parse_moves(JUNK[kind].encode(), ["Duck", "Mouse"], 4)


def test_the_largest_island_with_every_move_spaced_out_is_not_junk():
    names = [f"Old Hen {number}" for number in range(250)]
    text = "".join(f"{at + 1}. {name}: {'U D ' * 32}\n" for at, name in enumerate(names))
    assert parse_moves(text.encode(), names, 64) == ["UD" * 32] * 250


def test_comments_may_be_as_long_as_they_like():
    assert parse_moves(b"# a b c\n" * 5000 + b"DDDD", ["Duck"], 4) == ["DDDD"]
