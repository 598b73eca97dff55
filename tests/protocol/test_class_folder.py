"""A class folder, as teachers really get one."""

import io
import zipfile

import pytest

from fowlplay_protocol.class_folder import Entry, class_zip, read_again, read_class, read_program
from fowlplay_protocol.programs import MOST_BYTES, Program

BOT = b"def choose(state):\n    return state.legal[0]\n"
OLD = BOT + b"# an earlier try\n"
BREED = b'class Spicy(Chicken):\n    breed = "spicy"\n'


def zipped(files):
    with zipfile.ZipFile(result := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return result.getvalue()


@pytest.fixture(params=["folder", "zip"])
def make(request, tmp_path):
    def write(files):
        if request.param == "zip":
            (tmp_path / "class.zip").write_bytes(zipped(files))
            return tmp_path / "class.zip"
        for name, data in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(data)
        return tmp_path

    return write


def main_of(program):
    return program and program.files[program.main]


@pytest.mark.parametrize(
    "files",
    [
        {"wren/bot.py": BOT, "wren/breed.py": BREED},
        {"wren/BOT.PY": BOT, "wren/Breed.py.txt": BREED, "__MACOSX/wren/._bot.py": b"\0"},
        {"wren/bot (1).py": BOT, "wren/spicy.py": BREED, "wren/bot.errors.txt": b"no"},
        {"wren/project/mine.py": BOT.decode().encode("utf-16"), "wren/project/breed.py": BREED},
        {"wren.zip": zipped({"work\\bot.py": BOT, "work\\breed.py": BREED})},
        {"wren_81_assignsubmission_file_/a.zip": zipped({"bot.py": BOT, "breed.py": BREED})},
        {"wren_81_assignsubmission_file_a.py": BOT, "wren_81_assignsubmission_file_b.py": BREED},
        {"wren_LATE_81_90211_bot-2.py": BOT, "wren_LATE_81_90212_breed.py": BREED},
        {
            "Week 2_wren_attempt_2026-01-30-10-00-00_bot.py": OLD,
            "Week 2_wren_attempt_2026-01-31-09-00-00.txt": b"Name: Wren",
            "Week 2_wren_attempt_2026-01-31-09-00-00_bot.py": BOT,
            "Week 2_wren_attempt_2026-01-31-09-00-00_breed.py": BREED,
        },
        {
            "Submitted files/wren/Week 1/breed.py": BREED,
            "Submitted files/wren/Week 2/Version 9/bot.py": OLD,
            "Submitted files/wren/Week 2/Version 10/bot.py": BOT,
        },
        {"wren - bot.py": BOT, "breed - wren.py": BREED},
    ],
)
@pytest.mark.parametrize("wrapper", ["", "9b/bots/"])
def test_each_way_to_hand_in_gives_the_same_entry(make, files, wrapper):
    files = {wrapper + name: data for name, data in (files | {"ivy.py.txt": BOT}).items()}
    found = {e.name: (main_of(e.bot), main_of(e.breed), e.notes) for e in read_class(make(files))}
    assert found == {"wren": (BOT, BREED, ()), "ivy": (BOT, None, ())}


def test_a_program_has_its_own_files_and_nobody_elses(make):
    ivy, wren = read_class(
        make(
            {
                "ivy.py": b"import wren\n" + BOT,
                "_shared.py": b"",
                "wren/bot.py": BOT,
                "wren/breed.py": b"import sums\n" + BREED,
                "wren/sums.py": b"open('data/a.txt')",
                "wren/data/a.txt": b"1",
                "wren/plan.py": b"",
            }
        )
    )
    assert set(ivy.bot.files) == {"ivy.py", "_shared.py"}
    assert set(wren.bot.files) == {"bot.py", "breed.py", "sums.py", "data/a.txt", "plan.py"}
    assert set(wren.breed.files) == {"breed.py", "sums.py", "data/a.txt"}


def test_nothing_is_left_out_without_a_word(make):
    big = b"#" * (MOST_BYTES + 1)
    files = {"a.docx": b"", "b/essay.pdf": b"", "c.py": b"def chose(s): 1", "d.py": BOT + big}
    files |= {"e/x.py": BOT, "e/y.py": BOT, "f.zip": b"no"}
    files |= {"g/bot.py": BOT, "g/bot (1).py": OLD, "g/photo.png": big}
    assert [each.problem or each.notes for each in read_class(make(files))] == [
        "a.docx is not a Python file.",
        "b has no Python file, only essay.pdf.",
        "c.py has no function choose(state).",
        "d.py is larger than 256 KiB.",
        "e/x.py and e/y.py could each be the bot. Keep one, or call it bot.py.",
        "f.zip cannot be unzipped: File is not a zip file.",
        (
            "g/bot (1).py is not played, since bot.py is.",
            "g/photo.png is larger than 256 KiB. It is left out.",
        ),
    ]


def test_names_are_short_and_distinct(make):
    stems = ["Computing homework by Ivy", "Computing homework by Wren", "bot", "bot(1)", "x" * 30]
    names = [each.name for each in read_class(make({f"{stem}.py": BOT for stem in stems}))]
    assert names == ["ting homework by Ivy", "ing homework by Wren", "bot", "bot 2", "x" * 20]


def test_namesakes_stay_apart_and_a_bot_has_the_first_claim_to_its_name(make):
    files = [f"Participant_{n}_assignsubmission_file/bot.py" for n in (7, 8)]
    files += [f"Bots_{who}_attempt_2026-01-31-09-00-00_bot.py" for who in ("j_li", "k_li")]
    entries = read_class(make(dict.fromkeys([*files, "ivy.docx", "ivy.py"], BOT)))
    names = [each.name for each in entries if each.bot]
    assert names == ["j_li", "k_li", "Participant_7", "Participant_8", "ivy"]


def test_links_are_not_followed_and_an_empty_folder_is_named(tmp_path):
    (tmp_path / "marks.txt").write_text("secret")
    for name in "ivy", "wren":
        (tmp_path / "class" / name).mkdir(parents=True)
    (tmp_path / "class/wren/bot.py").write_bytes(BOT)
    (tmp_path / "class/wren/marks.txt").symlink_to(tmp_path / "marks.txt")
    (tmp_path / "class/wren/up").symlink_to(tmp_path)
    ivy, wren = read_class(tmp_path / "class")
    assert ivy.problem == "ivy has no Python file."
    assert wren.bot.files == {"bot.py": BOT}
    assert "wren/marks.txt is a link" in wren.notes[0]


def test_an_entry_is_read_again_after_its_author_mends_it(make):
    path = make({"ivy.py": BOT, "wren/bot.py": OLD})
    wren = read_class(path)[1]
    make({"ivy.py": BOT, "wren/bot.py": BOT})
    assert main_of(read_again(path, wren).bot) == BOT


def test_a_single_file_has_only_the_underscored_files_beside_it(tmp_path):
    for name in "ivy.py", "wren.py", "_weights.txt", "_ivy.errors.txt":
        (tmp_path / name).write_bytes(b"import wren\n" + BOT)
    assert set(read_program(tmp_path / "ivy.py").files) == {"ivy.py", "_weights.txt"}


def test_a_written_class_reads_back_under_safe_names(tmp_path):
    bot, breed = Program("a.py", {"a.py": BOT, "../x": b""}), Program("b.py", {"b.py": BREED})
    names = ["../up", "a/b", "a:b", "CON", "_"]
    (tmp_path / "c.zip").write_bytes(class_zip(Entry(name, bot, breed) for name in names))
    entries = read_class(tmp_path / "c.zip")
    assert {each.name for each in entries} == {"-up", "a-b", "a-b 2", "CON-", "pupil"}
    assert all(each.bot.files == {"bot.py": BOT, "breed.py": BREED} for each in entries)
