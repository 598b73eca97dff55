"""What a moves file may say, and how each mistake in one is refused."""

from pathlib import Path

import pytest

from fowlplay_client.moves_file import MovesFileError, clean_moves, parse_moves, read_moves

FIXTURES = Path(__file__).parents[1] / "fixtures" / "moves"
NAMES = ["Duck", "Mouse", "Turtle"]
MOVES = ["DDDD", "RRUL", "URRR"]
PLAIN = "DDDD\nRRUL\nURRR\n"


def parse(text, names=NAMES, steps=4):
    return parse_moves(text.encode(), names, steps)


def refusal(text, names=NAMES, steps=4):
    with pytest.raises(MovesFileError) as caught:
        parse(text, names, steps)
    return str(caught.value)


def test_every_good_sample_file_gives_the_first_run():
    results = [read_moves(path, NAMES, 4) for path in FIXTURES.glob("ok-*")]
    assert results == [MOVES] * 9


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("bad-letter", "line 2: 'X' in 'RRXL' is not a move"),
        ("bad-short", "line 2: 'RRU' is too short: it has 3 moves, and an animal needs 4"),
        ("bad-too-few", "line 2: too few .* 2 strings for 3 animals, so none for 'Turtle'"),
        ("bad-too-many", "line 4: too many .* 4 strings for 3 animals"),
    ],
)
def test_every_bad_sample_file_is_refused_with_its_line_and_cause(name, message):
    with pytest.raises(MovesFileError, match=message):
        read_moves(FIXTURES / f"{name}.txt", NAMES, 4)


@pytest.mark.parametrize(
    "text",
    [
        "DDDD;RRUL;URRR",
        "DDDD\tRRUL\u00a0URRR\u200b",
        "'DDDD' \u201cRRUL\u201d `URRR`",
        '["DDDD", "RRUL", "URRR"]',
        "D D D D\nR,R,U,L\nU-R-R-R",
        "D D D D, R R U L, U R R R",
        "# first run\nDDDD # down\n// next\nRRUL\nURRR\n#LLLL",
        "1. DDDD\n2) RRUL\n#3 URRR",
        "1. DDDD 2. RRUL 3. URRR",
        "a) DDDD\nb) RRUL\nc) URRR",
        "- DDDD\n* RRUL\n\u2022 URRR",
        "Moves: DDDD RRUL URRR",
        "Animal 1: DDDD\nAnimal 2: RRUL\nAnimal 3: URRR",
        ",moves\n0,DDDD\n1,RRUL\n2,URRR\n,\n",
        "turtle = urrr\nDUCK -> dddd\nMouse - rrul",
        "Turtle: URRR, Duck: DDDD, Mouse: RRUL",
        "Turtle\nURRR\n\nDuck:\nDDDD\n\nMouse\nRRUL",
        "URRR (Turtle)\nDDDD,Duck\nRRUL Mouse",
        'sep=;\n"Animal";"Moves"\n"Mouse";"RRUL"\n"Duck";"DDDD"\n"Turtle";"URRR"',
        "Name,Move 1,Move 2,Move 3,Move 4\nMouse,R,R,U,L\nDuck,D,D,D,D\nTurtle,U,R,R,R",
        "| Name | Moves |\n|---|---|\n| **Duck** | DDDD |\n| Turtle | URRR |\n| Mouse | RRUL |",
        '{\n "Mouse": "RRUL",\n "Duck": "DDDD",\n "Turtle": "URRR"\n}',
        'Name,Row,Col,Moves,Notes\nMouse,2,2,RRUL,"fast, shy"\nDuck,1,1,DDDD,\nTurtle,5,5,URRR,ok',
        "sep=;\nName;Row;Moves\nMouse;2;RRUL\nDuck;1;DDDD\nTurtle;5;URRR",
        "My farm,,\n,,\nName,Row,Moves\nMouse,2,RRUL\nDuck,1,DDDD\nTurtle,5,URRR",
        "Turtle,Duck,Mouse\nURRR,DDDD,RRUL",
        "Turtle;Duck;Mouse;Status\nURRR;DDDD;RRUL;checked",
        "Name,Turtle,Duck,Mouse\nMoves,URRR,DDDD,RRUL",
        "Step,Turtle,Duck,Mouse\n1,U,D,R\n2,R,D,R\n3,R,D,U\n4,R,D,L",
        "Moves for Turtle, Duck and Mouse\nURRR\nDDDD\nRRUL",
        "Duck and Mouse go walking\nMouse RRUL\nDuck DDDD\nTurtle URRR",
    ],
)
def test_layouts_that_people_write_all_give_the_same_moves(text):
    assert parse(text) == MOVES


@pytest.mark.parametrize(
    "title",
    [
        *("Movements", "Moves", "MOVES:", "Run 1", "Round 2", "Test", "Run1", "Z\u00fcge"),
        *("Old MacDonald's farm", "Full run of the island", "Moves (U/D/L/R)", "Duck's big day"),
        *("My moves\n========\nsaved 2024-05-01", "3", "Our moves", "Red team"),
    ],
)
def test_a_title_is_passed_over(title):
    assert parse(f"{title}\n{PLAIN}") == MOVES


@pytest.mark.parametrize("rest", [PLAIN, "RRUL\nURRR\n"])
@pytest.mark.parametrize(
    "first",
    [
        *("DDXD", "ddxd", "Ddxd", "DUCK", "XXXX", "WASD", "DDD", "DDDDD", "D", "DD1D", "1234"),
        *("D D X D", "1. DDXD", "1. WASD", "Moves: DDXD", "Goose: DDDD", "Goose DDXD"),
        *("Duck: north", "Duck WASD", "DDXD RRXL", "DXXD", "down down left up", "Goose: WASD"),
    ],
)
def test_a_mistyped_first_line_never_becomes_a_title(first, rest):
    assert refusal(f"{first}\n{rest}").startswith("line 1: ")


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("DDDD\nRRUL\nURRR\nThe end", "line 4: 'end' is not one of the animals"),
        ("DDDD\nMoves\nRRUL\nURRR", "line 2: 'Moves' is not one of the animals"),
        ("DDDD\nRR*UL\nURRR", "line 2: '*' in 'RR*UL' is not a move"),
        ("DDDD\nR R 1 U L\nURRR", "line 2: '1' in 'RR1UL' is not a move"),
        ("DDDDRRULURRR", "line 1: 'DDDDRRULURRR' is too long"),
        ("D D D, D R R U L, U R R R", "line 1: 'DDD' is too short"),
        ("DD\nDD\nRRUL\nURRR", "line 1: 'DD' is too short"),
        ("2. RRUL\n1. DDDD\n3. URRR", "line 2: the list is out of order"),
        ("Duck: DDDD\nMoose: RRUL\nTurtle: URRR", "line 2: 'Moose' is not one of the animals"),
        ("Duck: DDDD\nDuck: RRUL\nTurtle: URRR", "line 2: 'Duck' is named twice, first on line 1"),
        ("Duck: DDDD\nRRUL\nTurtle: URRR", "line 2: 'RRUL' has no name"),
        ("DDDD\nRRUL\nTurtle: URRR", "line 3: 'Turtle' is an animal's name, but 'DDDD' has none"),
        ("Duck: DDDD\nMouse:\nTurtle: URRR", "line 2: 'Mouse' has no moves"),
        ("Duck: DDDD\nTurtle: URRR", "line 2: too few strings of moves: none for 'Mouse'"),
        ("Duck,1,1,DDDD\nMouse,2,2,RRUL", "line 1: '1' in '1' is not a move"),
        ("Mouse,Dukc,Turtle\nRRUL,DDDD,URRR", "line 1: 'Dukc' is not one of the animals"),
        ("Goose,Hen,Pig\nRRUL,DDDD,URRR", "line 1: 'Goose' is not one of the animals"),
        ("Duck,Duck,Turtle\nRRUL,DDDD,URRR", "line 1: 'Duck' is named twice"),
        ("Duck,Mouse,Turtle\nD,R,U\nD,X,R\nD,U,R\nD,L,R", "line 3: 'X' in 'RXUL' is not a move"),
        ("Duck,Mouse,Turtle\nD,R,U\nD,,R\nD,U,R\nD,L,R", "line 3: this row needs a move for each"),
        ("Duck,Mouse,Turtle,Goose\nDDDD,RRUL,URRR,LLLL", "line 2: too many strings"),
        ("Pet,Moves\nGoose,DDDD\nHen,RRUL\nPig,URRR", "line 2: 'Goose' is not one of the"),
        ("Name,Old,New\nDuck,DDDD,LLXL\nMouse,RRUL\nTurtle,URRR", "line 2: 'X' in 'LLXL'"),
        ("Name,Moves\nDuck,north\nMouse,south\nTurtle,west", "line 2: 'Duck' has no moves"),
        ("Duck DDDD\nMouse \x1b[1mRRUL\nTurtle URRR" + " " * 200, "line 2: this is a document"),
        ("Moves", "line 1: the file ends without any moves"),
        ("# nothing yet", "The moves file has no moves"),
    ],
)
def test_a_mistake_is_refused_with_its_line_and_cause(text, start):
    assert refusal(text).startswith(start)


def test_a_short_file_says_which_line_was_taken_for_a_title():
    assert "line 1 was read as a title" in refusal("north\nRRUL\nURRR")


def test_a_heading_that_is_one_slip_from_a_string_is_no_title():
    assert refusal("RUN\nDDD\nRRU\nURR", steps=3).startswith("line 1: 'N' in 'RUN'")
    assert parse("Run 1\nDDD\nRRU\nURR", steps=3) == ["DDD", "RRU", "URR"]


def test_names_may_hold_spaces_accents_punctuation_and_each_other():
    names = ["Pig", "Mr. Pig", "Zo\u00eb", "Pig #2"]
    text = "mr. pig: RRUL\nZOE\u0308 URRR\nPig #2: LLLL\nPig: DDDD"
    assert parse(text, names) == [*MOVES, "LLLL"]


@pytest.mark.parametrize(
    ("text", "moves"),
    [
        ("Rudd: DDDD\nLulu: RRUL", ["RRUL", "DDDD"]),
        ("rudd dddd\nlulu rrul", ["RRUL", "DDDD"]),
        ("RUDD\nLULU", ["RUDD", "LULU"]),
        ("Lulu: RUDD\nRudd: LULU", ["RUDD", "LULU"]),
        ("RUDD,LULU\nDDDD,RRUL", ["RRUL", "DDDD"]),
        ("RUDD,Lulu\nLULU,Rudd", ["RUDD", "LULU"]),
    ],
)
def test_names_made_of_move_letters_are_told_from_moves(text, moves):
    assert parse(text, ["Lulu", "Rudd"]) == moves


@pytest.mark.parametrize("text", ["Lulu DDDD", "LULU: DDDD", "Lulu\nDDDD"])
def test_a_name_made_of_move_letters_does_not_fill_in_for_a_missing_string(text):
    assert "none for 'Rudd'" in refusal(text, ["Lulu", "Rudd"])


def test_a_square_grid_under_names_is_read_down_only_when_it_has_cells():
    assert parse("Hen,Pig\nU,D\nL,R", ["Hen", "Pig"], 2) == ["UL", "DR"]
    assert "across or down" in refusal("Hen, Pig\nU D\nL R", ["Hen", "Pig"], 2)


@pytest.mark.parametrize("text", ["dddd", "d d d d", "D,D,D,D", " 'DD dd' "])
def test_a_typed_string_may_be_spaced_out(text):
    assert clean_moves(text, 4) == "DDDD"


@pytest.mark.parametrize(
    ("text", "cause"), [("", "No moves"), ("ddx d", "^'x' in 'ddxd'"), ("d d d", "too short")]
)
def test_a_bad_typed_string_is_refused_without_a_line(text, cause):
    with pytest.raises(MovesFileError, match=cause):
        clean_moves(text, 4)
