"""Whatever a file holds, the reader gives the right moves or refuses it."""

import re

import pytest
from hypothesis import assume, example, given
from hypothesis import strategies as st

from fowlplay_client.moves_file import MovesFileError, parse_moves

NAMES = ["Duck", "Mouse", "Mr. Pig", "Zo\u00eb", "Lulu", "Rudd", "Dud"]
SCRAPS = [*NAMES, "DDDD", "LULU", "rrul", "D", "X", "1", "a) ", "Moves", *" ,:.#(\n\n\n"]


@st.composite
def good_files(draw):
    """A file with `{}` for each string, the strings in its order, the names and their moves."""
    names = draw(st.lists(st.sampled_from(NAMES), min_size=1, max_size=5, unique=True))
    steps = draw(st.sampled_from([1, 2, 3, 4, 4, 4, 5, 16]))
    moves = [draw(st.text("UDLR", min_size=steps, max_size=steps)) for _ in names]
    order = draw(st.permutations(range(len(names))))
    row = draw(st.sampled_from(["{{}}", "{n}. {{}}", "{name}: {{}}", "{name},{{}}", "across"]))
    if row == "across":
        text = ",".join(names[i] for i in order) + "\n" + ",".join(["{}"] * len(names))
    else:
        order = order if "name" in row else sorted(order)
        between = draw(st.sampled_from(["\n", "\r\n\r\n", "; "]))
        text = between.join(row.format(n=i + 1, name=names[i]) for i in order)
    title = draw(st.sampled_from(["", "Movements for run 1\n", "Name,Moves\n", "# DDDD\n"]))
    case = draw(st.sampled_from([str.upper, str.lower]))
    return title + text, [case(moves[i]) for i in order], names, moves


@given(good_files(), st.sampled_from(["utf-8", "utf-16", "utf-16-be", "utf-32-le", "cp1252"]))
@example(("{}", ["D"], ["Duck"], ["D"]), "utf-16")
@example(("{}", ["DDDDD"], ["Duck"], ["DDDDD"]), "utf-16-be")
def test_a_good_file_gives_each_animal_its_own_moves(file, encoding):
    layout, strings, names, moves = file
    text = layout.format(*strings)
    assume(len(text) >= 5 or encoding not in ("utf-16-be", "utf-32-le"))  # too short to tell
    assert parse_moves(text.encode(encoding), names, len(moves[0])) == moves


@given(good_files(), st.data())
def test_one_wrong_missing_or_extra_letter_never_gives_a_result(file, data):
    layout, strings, names, moves = file
    which = data.draw(st.integers(0, len(strings) - 1))
    at = data.draw(st.integers(0, len(moves[0]) - 1))
    wrong = st.characters(codec="latin-1", exclude_characters="UDLRudlr")
    slip = data.draw(wrong | st.sampled_from(["", "DD", "Dx", "N"]))
    strings[which] = strings[which][:at] + slip + strings[which][at + 1 :]
    with pytest.raises(MovesFileError):
        parse_moves(layout.format(*strings).encode(), names, len(moves[0]))


@given(
    st.binary()
    | st.text().map(str.encode)
    | st.lists(st.sampled_from(SCRAPS)).map(lambda scraps: "".join(scraps).encode()),
    st.lists(st.sampled_from(NAMES) | st.text(max_size=3), max_size=3),
    st.integers(1, 4),
)
def test_any_bytes_give_good_moves_or_a_printable_refusal(data, names, steps):
    try:
        moves = parse_moves(data, names, steps)
    except MovesFileError as error:
        assert str(error).isprintable()
    else:
        assert len(moves) == len(names)
        assert all(re.fullmatch(f"[UDLR]{{{steps}}}", string) for string in moves)
