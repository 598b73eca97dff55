"""The coach's review of a replay file."""

import json

import msgspec
import pytest
from click.testing import CliRunner

from fowlplay_client.games import load_recording
from fowlplay_client.session.file_review import review_recording
from fowlplay_protocol.duel import Special
from fowlplay_server.duel.arena.command import arena
from fowlplay_server.duel.coach.command import _File, _replay, pages


@pytest.fixture
def lost(tmp_path):
    """A game in which a bot stands still until it is worn out."""
    (bot := tmp_path / "sitter.py").write_text("def choose(state): return {'kind': 'fire'}")
    flags = ["--rules", "fuse", "--games", "2", "--replays", str(tmp_path)]
    CliRunner().invoke(arena, [str(bot), "normal", *flags], catch_exceptions=False)
    return tmp_path / "1-lost.json"


@pytest.mark.long
async def test_an_arenas_replay_is_reviewed_and_so_is_one_that_lacks_its_opening(lost):
    whole = [page async for page in review_recording(load_recording(lost))]
    marks = [mark for page in whole for mark in page.marks]
    assert marks and whole[-1].summary.startswith("sitter")

    file = json.loads(lost.read_text())
    del file["updates"][:10]
    later = [mark for page in pages(json.dumps(file).encode()) for mark in page.marks]
    assert later == [mark for mark in marks if mark.ply >= 10]


def test_a_special_is_not_taken_for_the_shot_or_the_move_that_it_includes(tmp_path):
    (bot := tmp_path / "last.py").write_text("def choose(state): return state.legal[-1]")
    flags = ["--rules", "fuse", "--breeds", "all", "--games", "18", "--replays", str(tmp_path)]
    CliRunner().invoke(arena, [str(bot), str(bot), *flags], catch_exceptions=False)
    specials = 0
    for file in tmp_path.glob("*.json"):
        transcript, _ = _replay(msgspec.json.decode(file.read_bytes(), type=_File).updates)
        specials += (found := transcript.actions.count(Special()))
        assert found == file.read_text().count('{"kind":"special","seat"')
    assert specials


def test_a_duel_that_the_rules_would_not_give_is_refused(lost):
    with pytest.raises(ValueError, match="cannot be reviewed"):
        next(pages(lost.read_bytes().replace(b'"hit":false', b'"hit":true')))
