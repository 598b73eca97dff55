import doctest
from pathlib import Path

from fowlplay_server.duel import BREEDS, RULE_SETS

DOCS = Path(__file__).parents[3] / "docs"


def test_the_example_runs_as_printed():
    outcome = doctest.testfile(
        str(DOCS / "program/rules.md"), module_relative=False, encoding="utf-8"
    )
    assert outcome.attempted and not outcome.failed


def test_the_breed_table_has_the_real_numbers():
    rows = (DOCS / "play/duel.md").read_text(encoding="utf-8").splitlines()
    for name, breed in BREEDS.items():
        [row] = [row for row in rows if row.startswith(f"| `{name}` |")]
        cells = []
        infos = [breed.info(rules) for rules in RULE_SETS]
        for number in "hp", "damage", "range", "stride", "specials":
            values = [str(getattr(info, number)) for info in infos]
            cells.append(values[0] if len(set(values)) == 1 else "/".join(values))
        assert f"| {' | '.join(cells)} |" in row
