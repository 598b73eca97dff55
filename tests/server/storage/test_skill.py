"""Tests openskill's ratings. They are stored, so every allowed version has to agree."""

import pytest

from fowlplay_server.storage.skill import Skill, rate

STRONG, WEAK = Skill(30, 4), Skill(25, 6)  # shown as 1750 and 1500


@pytest.mark.parametrize(
    ("skills", "verdicts", "ratings"),
    [
        ([Skill(), Skill()], ["drew", "drew"], [1500, 1500]),
        ([STRONG, WEAK], ["drew", "drew"], [1739, 1525]),
        ([STRONG, WEAK], ["won", "lost"], [1782, 1429]),
        ([STRONG, WEAK], ["lost", "won"], [1696, 1622]),
    ],
    ids=["a draw of equals", "a draw with a weaker player", "the expected win", "an upset"],
)
def test_a_result_moves_the_ratings_by_a_known_amount(skills, verdicts, ratings):
    assert [skill.rating for skill in rate(skills, verdicts)] == ratings
